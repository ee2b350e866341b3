import { createRequire } from 'node:module';
import type * as Iconv from 'iconv-lite';
import { SchemasnapError } from '../../common/errors.ts';
import { quoted } from '../../common/text.ts';
import { damaged, type Undecoded } from './file.ts';

/** The language driver bytes that state each code page. */
const DRIVERS: Record<string, number[]> = {
  cp437: [0x01, 0x09, 0x0b, 0x0d, 0x0f, 0x11, 0x15, 0x18, 0x19, 0x1b],
  cp737: [0x6a],
  cp850: [0x02, 0x0a, 0x0e, 0x10, 0x12, 0x14, 0x16, 0x1a, 0x1d, 0x25, 0x37],
  cp852: [0x1f, 0x22, 0x23, 0x40, 0x64],
  cp857: [0x6b],
  cp860: [0x24],
  cp861: [0x67],
  cp863: [0x1c],
  cp865: [0x08, 0x17, 0x66],
  cp866: [0x26, 0x65],
  cp874: [0x50, 0x7c],
  cp932: [0x13, 0x7b],
  cp936: [0x4d, 0x7a],
  cp949: [0x4e, 0x79],
  cp950: [0x4f, 0x78],
  cp1250: [0xc8],
  cp1251: [0xc9],
  cp1252: [0x03, 0x57, 0x58, 0x59],
  cp1253: [0xcb],
  cp1254: [0xca],
  cp1255: [0x7d],
  cp1256: [0x7e],
  cp1257: [0xcc],
  macroman: [0x04],
  maccyrillic: [0x96],
  maccenteuro: [0x97],
  macgreek: [0x98],
};

const CODE_PAGES = new Map(
  Object.entries(DRIVERS).flatMap(([codePage, drivers]) => drivers.map((driver) => [driver, codePage] as const)),
);
const EXAMPLES = 'such as cp850 (DOS) or cp1252 (Windows)';

export interface Decoder {
  /** Fails, since a name that was guessed would change the hash. */
  name(bytes: Undecoded): string;
  text(bytes: Undecoded): string | undefined;
}

/** The code page of a language driver. dBase 7 names its driver: `DB850ES1`, `DBWINUS0`. */
export function codePageOf(driver: number, driverName: string): string | undefined {
  const named = driverName.startsWith('DBWIN') ? 'cp1252' : `cp${/^DB(\d+)/.exec(driverName)?.[1]}`;
  return named in DRIVERS ? named : CODE_PAGES.get(driver);
}

// Most databases are all ASCII, and never load the library.
const require = createRequire(import.meta.url);
let iconv: typeof Iconv | undefined;

function decode(bytes: Undecoded, encoding: string): string | undefined {
  iconv ??= require('iconv-lite') as typeof Iconv;
  try {
    return iconv.decode(Buffer.from(bytes, 'latin1'), encoding, { fatal: true });
  } catch {
    return undefined;
  }
}

/** A code page must exist and extend ASCII, as UTF-16 doesn't. */
export function checkEncoding(encoding: string): void {
  if (decode('Name_1', encoding) === 'Name_1') return;
  const message = `${quoted(encoding)} is not a code page that a DBF file can have. Give --encoding one ${EXAMPLES}.`;
  throw new SchemasnapError('input', 'unknown-encoding', message);
}

/** Decodes a file's text by the code page that its header states or, failing that, by the one that the user gave. */
export function decoderFor(path: string, stated: string | undefined, given: string | undefined): Decoder {
  const encoding = stated ?? given;
  const text = (bytes: Undecoded): string | undefined => {
    if (!/[^\0-\x7f]/.test(bytes)) return bytes;
    return encoding === undefined ? undefined : decode(bytes, encoding);
  };
  const fail = (): never => {
    if (stated) throw damaged(path, `a name in it is not valid ${stated}, the code page that its header states`);
    const message = `Can't read ${path}: it states no code page that schemasnap knows, and a name in it is not ${given === undefined ? 'ASCII' : `valid ${given}`}. Give its code page with --encoding, ${EXAMPLES}.`;
    throw new SchemasnapError('input', 'encoding-needed', message);
  };
  return { text, name: (bytes) => text(bytes) ?? fail() };
}
