import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { about } from '../common/errors.ts';
import { compareBytes } from '../common/text.ts';
import { parseDeclaration } from '../declaration/parse.ts';
import type { Declaration } from '../declaration/types.ts';
import { reading } from '../files/errors.ts';
import { readBytes, readText } from '../files/read.ts';

export interface Vector {
  text: string;
  declaration: Declaration;
  digest: string;
  /** The exact bytes, if they are pinned. */
  bytes?: Buffer;
}

const SUFFIXES = ['.canonical', '.json'];

/** Every vector that a folder holds or mentions, so that one whose declaration went missing is noticed. */
export function vectorNames(folder: string, sums: ReadonlyMap<string, string>): string[] {
  const files = [...reading(folder, () => readdirSync(folder)), ...sums.keys()];
  const names = files.flatMap((file) =>
    SUFFIXES.flatMap((suffix) => (file.endsWith(suffix) ? file.slice(0, -suffix.length) : [])),
  );
  return [...new Set(names)].sort(compareBytes);
}

export async function readVector(folder: string, name: string, sums: ReadonlyMap<string, string>): Promise<Vector> {
  const [file, canonicalFile] = [join(folder, `${name}.json`), join(folder, `${name}.canonical`)];
  const text = await readText(file);
  const declaration = about(file, () => parseDeclaration(text));
  const digest = [...SUFFIXES, ''].map((suffix) => sums.get(name + suffix)).find(Boolean) ?? declaration.schema_hash;
  return { text, declaration, digest, bytes: existsSync(canonicalFile) ? await readBytes(canonicalFile) : undefined };
}
