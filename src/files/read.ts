import { createReadStream, readFileSync, statSync } from 'node:fs';
import { decodeText } from '../common/decode.ts';
import { about, errorCode, SchemasnapError } from '../common/errors.ts';
import { redact } from '../common/redact.ts';
import { readWithin } from '../common/streams.ts';
import { fileFailure } from './errors.ts';

const MAX_INPUT_BYTES = 256 * 2 ** 20;

export const isGzipName = (path: string): boolean => /\.gz$/i.test(path);

function tooLarge(path: string): SchemasnapError {
  return new SchemasnapError('input', 'too-large', `${redact(path)}: It is larger than the limit of 256 MiB.`);
}

function readStream(stream: AsyncIterable<Buffer>, path: string): Promise<Buffer> {
  return readWithin(stream, MAX_INPUT_BYTES, () => tooLarge(path));
}

async function readStored(path: string): Promise<Buffer> {
  if (path === '-') return readStream(process.stdin, path);
  const stats = statSync(path);
  if (!stats.isFile()) return readStream(createReadStream(path), path);
  if (stats.size > MAX_INPUT_BYTES) throw tooLarge(path);
  return readFileSync(path);
}

/** A file's bytes, decompressed if it is named `.gz`. `-` is standard input. */
export async function readBytes(path: string): Promise<Buffer> {
  try {
    const bytes = await readStored(path);
    if (!isGzipName(path)) return bytes;
    const { gunzipSync } = await import('node:zlib');
    return gunzipSync(bytes, { maxOutputLength: MAX_INPUT_BYTES });
  } catch (error) {
    throw errorCode(error) === 'ERR_BUFFER_TOO_LARGE' ? tooLarge(path) : fileFailure(error, path, 'read');
  }
}

/** A text file as any common tool saves it: UTF-8 or UTF-16, with or without a byte order mark. */
export async function readText(path: string): Promise<string> {
  const bytes = await readBytes(path);
  return about(path, () => decodeText(bytes));
}
