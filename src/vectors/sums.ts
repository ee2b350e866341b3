import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { SchemasnapError } from '../common/errors.ts';
import { readText } from '../files/read.ts';
import { writeFileAtomically } from '../files/write.ts';

const sumsPath = (folder: string): string => join(folder, 'SHA256SUMS');

/** The digests in a folder's SHA256SUMS, by file name. */
export async function readSums(folder: string): Promise<Map<string, string>> {
  const path = sumsPath(folder);
  const lines = existsSync(path) ? (await readText(path)).split(/\r\n?|\n/) : [];
  const sums = new Map<string, string>();
  for (const [index, line] of lines.map((each) => each.trim()).entries()) {
    if (line === '' || line.startsWith('#')) continue;
    const fault = (advice: string): SchemasnapError =>
      new SchemasnapError('input', 'invalid-sums', `${path}: line ${index + 1}: ${advice}`);
    const [, digest, name] = /^([0-9a-f]{64})\s+\*?(?:\.[/\\])?(.+)$/i.exec(line) ?? [];
    if (!digest || !name) throw fault('Each line is a digest, two spaces and a file name. Correct or remove this one.');
    if (sums.getOrInsert(name, digest.toLowerCase()) !== digest.toLowerCase())
      throw fault('An earlier line gives this file another digest. Keep one.');
  }
  return sums;
}

export function writeSums(folder: string, sums: ReadonlyMap<string, string>): Promise<void> {
  return writeFileAtomically(
    sumsPath(folder),
    Array.from(sums, ([name, digest]) => `${digest}  ${name}\n`),
  );
}
