// initdb takes longer than all the rest, so the build runs it once and saves its folder in the package.
import { existsSync, readFileSync } from 'node:fs';
import { findPackageJSON } from 'node:module';
import { zstdDecompressSync } from 'node:zlib';

export const INITDB_OPTIONS = ['--wal-segsize=1'];

/** A folder fits only the release of PGlite that made it, and npm may install a later one. */
export function savedFolderName(): string {
  const manifest = readFileSync(findPackageJSON('@electric-sql/pglite', import.meta.url)!, 'utf8');
  return `pglite-${(JSON.parse(manifest) as { version: string }).version}.tar.zst`;
}

export function savedFolder(): Blob | undefined {
  const url = new URL(`dist/${savedFolderName()}`, import.meta.resolve('schemasnap/package.json'));
  return existsSync(url) ? new Blob([zstdDecompressSync(readFileSync(url), { chunkSize: 2 ** 20 })]) : undefined;
}
