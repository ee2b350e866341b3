import { SchemasnapError } from './errors.ts';
import { atPosition, findSyntaxFault, type Position } from './json-text.ts';
import { grouped } from './text.ts';

// Parsed, a few bytes of punctuation take tens of bytes of heap, so size alone doesn't bound memory.
const PUNCTUATION_LIMITS = [
  { mark: '{', limit: 3_000_000, what: 'objects' },
  { mark: '[', limit: 1_000_000, what: 'arrays' },
  { mark: ',', limit: 24_000_000, what: 'values' },
];

export class JsonSyntaxError extends SchemasnapError {
  readonly position: Position;
  /** The message without the position. */
  readonly advice: string;

  constructor(code: string, advice: string, position: Position) {
    super('input', code, atPosition(position) + advice);
    this.position = position;
    this.advice = advice;
  }
}

function occursMoreThan(text: string, mark: string, limit: number): boolean {
  if (text.length <= limit) return false;
  let count = 0;
  for (let at = text.indexOf(mark); at !== -1 && count <= limit; at = text.indexOf(mark, at + 1)) count++;
  return count > limit;
}

/** `JSON.parse` with bounded memory, and errors that give the place but never quote the text. */
export function parseJson(text: string): unknown {
  for (const { mark, limit, what } of PUNCTUATION_LIMITS) {
    if (occursMoreThan(text, mark, limit)) {
      throw new SchemasnapError(
        'input',
        'too-large',
        `It holds more than ${grouped(limit)} JSON ${what}, which is past the limit. Check that it is the right file.`,
      );
    }
  }
  try {
    return JSON.parse(text);
  } catch {
    const { code, advice, position } = findSyntaxFault(text);
    throw new JsonSyntaxError(code, advice, position);
  }
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
