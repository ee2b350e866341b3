import { SchemasnapError } from './errors.ts';
import { atPosition, findSyntaxFault, type Position } from './json-text.ts';
import { grouped } from './text.ts';

// Parsed, a few bytes of punctuation take tens of bytes of heap, so size alone doesn't bound memory.
const PUNCTUATION_LIMITS = [
  { mark: '{', limit: 3_000_000, what: 'objects' },
  { mark: '[', limit: 1_000_000, what: 'arrays' },
  { mark: ',', limit: 24_000_000, what: 'values' },
  { mark: '\\', limit: 12_000_000, what: 'escapes' },
];

const MAX_FIELD_NAMES = 10_000;
const SAMPLE = { above: 24 * 2 ** 20, every: 65_536, length: 1024 };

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
  // An object, an array, a further value and an escape each take two characters at least.
  if (text.length <= 2 * limit) return false;
  let count = 0;
  for (let at = text.indexOf(mark); at !== -1 && count <= limit; at = text.indexOf(mark, at + 1)) count++;
  return count > limit;
}

/** V8 makes a class for each new field name. Names that are numerous enough to matter show in a sample. */
function hasEndlessNames(text: string): boolean {
  if (text.length <= SAMPLE.above) return false;
  const names = new Set<string>();
  for (let at = 0; at < text.length; at += SAMPLE.every) {
    for (const name of text.slice(at, at + SAMPLE.length).match(/"[^"\\]*"\s*:/g) ?? []) names.add(name);
  }
  return names.size > MAX_FIELD_NAMES;
}

function tooMany(limit: number, what: string): SchemasnapError {
  return new SchemasnapError(
    'input',
    'too-large',
    `It holds more than ${grouped(limit)} ${what}, which is past the limit. Check that it is the right file.`,
  );
}

/** `JSON.parse` with bounded memory, and errors that give the place but never quote the text. */
export function parseJson(text: string): unknown {
  for (const { mark, limit, what } of PUNCTUATION_LIMITS) {
    if (occursMoreThan(text, mark, limit)) throw tooMany(limit, `JSON ${what}`);
  }
  if (hasEndlessNames(text)) throw tooMany(MAX_FIELD_NAMES, 'different field names');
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
