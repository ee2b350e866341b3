import { existsSync, globSync } from 'node:fs';
import { compareBytes } from '../common/text.ts';

/** Expands `*` and `?`, which Windows shells leave to the program. A pattern that matches nothing stays as typed. */
export function expandWildcards(paths: readonly string[]): string[] {
  return paths.flatMap((path) => {
    const isPattern = /[*?]/.test(path) && !path.includes('://') && !existsSync(path);
    // A bracket is part of a name, as in `Tills [2026]\*.json`.
    const matches = isPattern ? globSync(path.replaceAll('[', '[[]')) : [];
    return matches.length > 0 ? matches.sort(compareBytes) : [path];
  });
}
