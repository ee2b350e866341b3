import { randomUUID } from 'node:crypto';
import { isRecord, parseJson } from '../common/json.ts';

const MARKER = randomUUID();

/**
 * Parses all of a declaration but its tables, which it gives as text. Where the tables lie is a guess, so a marker takes
 * their place. If it comes back as the value of `tables`, and their text is JSON too, the two parts make up the document.
 */
export function splitOffTables(text: string): { envelope: object; tablesText: string } | undefined {
  const opening = /"tables"\s*:\s*(?=\[)/.exec(text);
  if (!opening) return undefined;
  const [start, end] = [opening.index + opening[0].length, text.lastIndexOf(']') + 1];
  if (end <= start) return undefined;
  const envelope = parseJson(`${text.slice(0, start)}"${MARKER}"${text.slice(end)}`);
  return isRecord(envelope) && envelope.tables === MARKER
    ? { envelope, tablesText: text.slice(start, end) }
    : undefined;
}
