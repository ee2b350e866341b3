import { fstatSync, writeFileSync } from 'node:fs';
import { isatty } from 'node:tty';
import { errorCode } from '../common/errors.ts';
import type { Note } from '../common/notes.ts';
import { unicodeEscape } from '../common/text.ts';
import { fileFailure } from '../files/errors.ts';
import { piecesOf, writeFileAtomically, type Content } from '../files/write.ts';
import { renderNotes } from '../render/terminal/notes.ts';
import { clearProgress } from './progress.ts';

const STDOUT = 1;

/** JSON leaves these characters raw, but a terminal acts on them. */
const inert = (json: string): string => json.replace(/[\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, unicodeEscape);

function writeToStream(piece: string | Uint8Array): Promise<void> {
  return new Promise((resolve, reject) => process.stdout.write(piece, (error) => (error ? reject(error) : resolve())));
}

/** Whether `-o` sends the data to a file, and not to standard output. */
export const namesFile = (path?: string): path is string => path !== undefined && path !== '-';

/** Writes data to standard output or, given a path other than `-`, atomically to that file. */
export async function print(content: Content, path?: string): Promise<void> {
  clearProgress();
  if (namesFile(path)) return writeFileAtomically(path, content);
  // Node's stream for a redirected file overlooks a short write, as on a disk that fills.
  const isTerminal = isatty(STDOUT);
  const stats = fstatSync(STDOUT);
  const isStream = isTerminal || stats.isFIFO() || stats.isSocket();
  try {
    for (const piece of piecesOf(content)) {
      if (isStream) await writeToStream(isTerminal ? inert(Buffer.from(piece).toString()) : piece);
      else writeFileSync(STDOUT, piece);
    }
  } catch (error) {
    if (errorCode(error) !== 'EPIPE') throw fileFailure(error, 'standard output', 'write');
  }
}

export function printJson(value: unknown, path?: string): Promise<void> {
  return print(`${inert(JSON.stringify(value, null, 2))}\n`, path);
}

/** Writes a line for people to standard error. Users' text in it must already be `visible`. */
export function tell(message: string): void {
  clearProgress();
  if (process.stderr.listenerCount('error') === 0) process.stderr.on('error', () => {});
  process.stderr.write(`${message}\n`);
}

/** `label` tells several sources apart. */
export function tellNotes(notes: readonly Note[], label?: string): void {
  if (notes.length > 0) tell(renderNotes(notes, label));
}
