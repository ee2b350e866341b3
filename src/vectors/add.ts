import { existsSync, mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { about, SchemasnapError } from '../common/errors.ts';
import { canonicalize, sha256 } from '../declaration/canonical.ts';
import type { Layout } from '../declaration/layout.ts';
import { parseDeclaration } from '../declaration/parse.ts';
import { fileFailure } from '../files/errors.ts';
import { readBytes, readText } from '../files/read.ts';
import { writeFileAtomically } from '../files/write.ts';
import { readSums, writeSum } from './sums.ts';

export interface AddOptions {
  /** The file's own name, by default. */
  name?: string;
  /** Replace a different vector of that name. */
  force?: boolean;
  layout?: Layout;
}

export interface AddedVector {
  name: string;
  file: string;
  schema_hash: string;
  /** What the declaration itself says, which SHA256SUMS outranks. */
  claimed: string;
}

/** Pins a declaration: a copy of it, its canonical bytes, and their line in SHA256SUMS. */
export async function addVector(
  source: string,
  folder: string,
  { force, layout, ...options }: AddOptions = {},
): Promise<AddedVector> {
  const name = options.name ?? basename(source).replace(/(\.json)?(\.gz)?$/i, '');
  if (!/^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_. ()+-]*$/u.test(name)) {
    throw new SchemasnapError('input', 'usage', 'Give the vector a --name of letters, digits, dots and dashes.');
  }
  const text = await readText(source);
  const declaration = about(source, () => parseDeclaration(text));
  const bytes = about(source, () => canonicalize(declaration, layout));
  const digest = sha256([bytes]);

  const [file, canonicalFile] = [join(folder, `${name}.json`), join(folder, `${name}.canonical`)];
  const sums = await readSums(folder);
  const wouldReplace =
    (sums.get(basename(canonicalFile)) ?? digest) !== digest ||
    (existsSync(file) && (await readText(file)) !== text) ||
    (existsSync(canonicalFile) && !bytes.equals(await readBytes(canonicalFile)));
  if (wouldReplace && !force) {
    throw new SchemasnapError(
      'input',
      'vector-exists',
      `${folder} has another vector named ${name}. Choose a --name, or replace it with --force.`,
    );
  }

  try {
    mkdirSync(folder, { recursive: true });
  } catch (error) {
    throw fileFailure(error, folder, 'write');
  }
  await writeFileAtomically(file, text);
  await writeFileAtomically(canonicalFile, bytes);
  await writeSum(folder, basename(canonicalFile), digest);
  return { name, file, schema_hash: digest, claimed: declaration.schema_hash };
}
