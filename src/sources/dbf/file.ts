import { closeSync, fstatSync, openSync, readSync, statSync } from 'node:fs';
import { SchemasnapError } from '../../common/errors.ts';
import { reading } from '../../files/errors.ts';

export function damaged(path: string, why: string): SchemasnapError {
  return new SchemasnapError(
    'input',
    'damaged-file',
    `Can't read ${path}: ${why}. Repair the file, or get another copy of it.`,
  );
}

export const excludeAdvice = (name: string): string => ` To do without it, add --exclude "${name}".`;

/** Adds to any failure of `work` how to get past it, unless nothing would be left. */
export function excludable<T>(name: string, isAlone: boolean, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof SchemasnapError && !isAlone) error.message += excludeAdvice(name);
    throw error;
  }
}

/** Text in a file's code page, a character to a byte. That is far cheaper than a Buffer for each name. */
export type Undecoded = string;

/** Text in these formats ends at a NUL, or is padded with spaces. */
export function unpadded(bytes: Buffer, start: number = 0, limit: number = bytes.length): Undecoded {
  let end = start;
  while (end < limit && bytes[end] !== 0) end++;
  while (end > start && bytes[end - 1] === 0x20) end--;
  return bytes.toString('latin1', start, end);
}

/** A file that is read a piece at a time, at offsets that can't be trusted. */
export class BinaryFile implements Disposable {
  readonly path: string;
  readonly #descriptor: number;

  constructor(path: string) {
    // Opening a pipe would wait for a writer.
    if (!reading(path, () => statSync(path)).isFile()) throw damaged(path, 'it is not an ordinary file');
    this.path = path;
    this.#descriptor = reading(path, () => openSync(path, 'r'));
  }

  /** Asked anew each time, since a till may be adding records. */
  size(): number {
    return reading(this.path, () => fstatSync(this.#descriptor).size);
  }

  /** Exactly `length` bytes, which callers bound. `what` names them, in case the file ends first. */
  read(offset: number, length: number, what: string): Buffer {
    const bytes = Buffer.allocUnsafe(length);
    const count = reading(this.path, () => readSync(this.#descriptor, bytes, 0, length, offset));
    if (count < length) throw damaged(this.path, `it ends before ${what} does`);
    return bytes;
  }

  [Symbol.dispose](): void {
    closeSync(this.#descriptor);
  }
}
