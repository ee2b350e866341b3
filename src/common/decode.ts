import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { SchemasnapError } from './errors.ts';

/** UTF-8, or whichever Unicode encoding a byte order mark names. */
export function decodeText(bytes: Uint8Array): string {
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new SchemasnapError(
      'input',
      'invalid-encoding',
      'The text is not valid UTF-8. If it was saved in a Windows ANSI code page, save it again as UTF-8. If it is compressed, unpack it or name it .gz.',
    );
  }
}

export function hasByteOrderMark(bytes: Uint8Array): boolean {
  return getBOMEncoding(bytes) !== null;
}
