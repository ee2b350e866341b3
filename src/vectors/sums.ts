import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { SchemasnapError } from '../common/errors.ts';
import { readText } from '../files/read.ts';
import { writeFileAtomically } from '../files/write.ts';

const ENTRY = /^([0-9a-f]{64})\s+\*?(?:\.[/\\])?(.+)$/is;

const sumsPath = (folder: string): string => join(folder, 'SHA256SUMS');

async function readLines(path: string): Promise<string[]> {
  const text = existsSync(path) ? (await readText(path)).trimEnd() : '';
  return text === '' ? [] : text.split(/\r\n?|\n/).map((line) => line.trim());
}

/** The digests in a folder's SHA256SUMS, by file name. */
export async function readSums(folder: string): Promise<Map<string, string>> {
  const path = sumsPath(folder);
  const sums = new Map<string, string>();
  for (const [index, line] of (await readLines(path)).entries()) {
    if (line === '' || line.startsWith('#')) continue;
    const fault = (advice: string): SchemasnapError =>
      new SchemasnapError('input', 'invalid-sums', `${path}: line ${index + 1}: ${advice}`);
    const [, digest, name] = ENTRY.exec(line) ?? [];
    if (!digest || !name) throw fault('Each line is a digest, two spaces and a file name. Correct or remove this one.');
    if (sums.getOrInsert(name, digest.toLowerCase()) !== digest.toLowerCase())
      throw fault('An earlier line gives this file another digest. Keep one.');
  }
  return sums;
}

/** Sets one file's line, and keeps the other lines and the comments. */
export async function writeSum(folder: string, name: string, digest: string): Promise<void> {
  const path = sumsPath(folder);
  const [lines, entry] = [await readLines(path), `${digest}  ${name}`];
  const updated = lines.map((line) => (ENTRY.exec(line)?.[2] === name ? entry : line));
  if (!updated.includes(entry)) updated.push(entry);
  await writeFileAtomically(path, `${updated.join('\n')}\n`);
}
