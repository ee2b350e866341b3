import { pointerKeys, valueAt } from '../../common/json-pointer.ts';
import { pointerAtOffset } from '../../common/json-text.ts';
import { quoted } from '../../common/text.ts';
import { nfc } from '../names.ts';

const CONTEXT_BYTES = 32;
const NOUNS: Record<string, string> = {
  tables: 'table',
  columns: 'column',
  unique_keys: 'unique key',
  foreign_keys: 'foreign key',
  indexes: 'index',
};

/** Where another program's bytes first depart from the right ones. */
export interface ByteDifference {
  /** Counted from 0. */
  offset: number;
  /** A JSON Pointer into the canonical document. */
  path: string;
  /** The same place, by name. */
  place: string;
  /** The text just before, which both have. */
  shared: string;
  expected: string;
  actual: string;
}

function parseOrNothing(bytes: Buffer): unknown {
  try {
    return JSON.parse(bytes.toString());
  } catch {
    return undefined;
  }
}

function describePlace(path: string, expected: unknown, actual: unknown): string {
  const keys = pointerKeys(path);
  const parts: string[] = [];
  for (let depth = 0; depth < keys.length; depth++) {
    const namePath = `/${keys.slice(0, depth + 2).join('/')}/name`;
    const [name, theirs] = [valueAt(expected, namePath), valueAt(actual, namePath)];
    const noun = NOUNS[keys[depth]!];
    if (!noun || typeof name !== 'string') return [...parts, keys.slice(depth).join('.')].join(', ');
    parts.push(`${noun} ${quoted(name)}`);
    if (typeof theirs === 'string' && nfc(theirs) !== nfc(name))
      return `${parts.join(', ')}, where the producer has ${quoted(theirs)}`;
    depth++;
  }
  return parts.join(', ') || 'the start';
}

export function firstDifference(expected: Buffer, actual: Buffer): ByteDifference | undefined {
  if (expected.equals(actual)) return undefined;
  let offset = 0;
  while (expected[offset] === actual[offset]) offset++;

  // Excerpts begin and end on whole characters.
  const whole = (bytes: Buffer, at: number): number =>
    [at, at - 1, at - 2, at - 3].find((each) => each >= 0 && bytes[each]! >> 6 !== 0b10) ?? Math.max(at, 0);
  const start = whole(expected, offset);
  const excerpt = (bytes: Buffer): string => bytes.toString('utf8', start, whole(bytes, start + CONTEXT_BYTES));
  const isAtEnd = offset >= expected.length - 1;
  const path = isAtEnd ? '' : pointerAtOffset(expected.toString(), expected.toString('utf8', 0, start).length);
  return {
    offset,
    path,
    place: isAtEnd ? 'the end' : describePlace(path, parseOrNothing(expected), parseOrNothing(actual)),
    shared: expected.toString('utf8', whole(expected, start - CONTEXT_BYTES), start),
    expected: excerpt(expected),
    actual: excerpt(actual),
  };
}
