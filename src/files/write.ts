import {
  closeSync,
  fchmodSync,
  fsyncSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { fileFailure } from './errors.ts';
import { isGzipName } from './read.ts';

/** Text or bytes, whole or in pieces. */
export type Content = string | Uint8Array | Iterable<string>;

const INTERRUPTS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export function piecesOf(content: Content): Iterable<string | Uint8Array> {
  return typeof content === 'string' || content instanceof Uint8Array ? [content] : content;
}

function writeAll(path: string, flags: string, content: Content, mode?: number): void {
  const descriptor = openSync(path, flags, mode);
  try {
    if (mode !== undefined) fchmodSync(descriptor, mode);
    for (const piece of piecesOf(content)) writeFileSync(descriptor, piece);
    if (flags === 'wx') fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function replaceFile(path: string, content: Content, mode?: number): void {
  const existing = statSync(path, { throwIfNoEntry: false });
  // A device or a pipe can only be written to, not replaced.
  if (existing && !existing.isFile()) return writeAll(path, 'w', content);

  const target = existing ? realpathSync(path) : path;
  const temporary = `${target}.${process.pid}-${Date.now()}.tmp`;
  try {
    writeAll(temporary, 'wx', content, mode ?? existing?.mode);
    renameSync(temporary, target);
  } finally {
    rmSync(temporary, { force: true });
  }
}

/** Replaces a file whole or not at all, compressed if it is named `.gz`. */
export async function writeFileAtomically(path: string, content: Content, mode?: number): Promise<void> {
  if (isGzipName(path)) {
    const { gzipSync } = await import('node:zlib');
    content = gzipSync(Buffer.concat(Array.from(piecesOf(content), (piece) => Buffer.from(piece))));
  }
  // With a listener, Ctrl-C can't end the process while the temporary file exists.
  let interrupt: NodeJS.Signals | undefined;
  const hold = (signal: NodeJS.Signals): void => void (interrupt = signal);
  for (const signal of INTERRUPTS) process.on(signal, hold);
  try {
    replaceFile(path, content, mode);
  } catch (error) {
    throw fileFailure(error, path, 'write');
  } finally {
    // Signals arrive in the event loop's poll phase, and only the second turn is sure to follow one.
    await setImmediate();
    await setImmediate();
    for (const signal of INTERRUPTS) process.off(signal, hold);
    if (interrupt && process.listenerCount(interrupt) === 0) process.kill(process.pid, interrupt);
  }
}
