import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { redact } from '../common/redact.ts';
import { compareBytes } from '../common/text.ts';
import { fileFailure } from '../files/errors.ts';
import { expandWildcards } from '../files/wildcards.ts';
import type { Fleet, Unreadable } from './types.ts';

const DECLARATION_NAME = /\.json(\.gz)?$/i;

/** The files that are named, and the declarations under the folders that are. Each comes once, however it is reached. */
export function findFiles(paths: readonly string[]): Pick<Fleet, 'unreadable' | 'skipped'> & { files: string[] } {
  const files: string[] = [];
  const unreadable: Unreadable[] = [];
  const others = new Map<string, string>();
  const seen = new Set<string>();
  const isNew = (place: string): boolean => seen.size < seen.add(place).size;

  const visit = (path: string, isNamed: boolean): void => {
    const isWanted = isNamed || DECLARATION_NAME.test(path);
    try {
      const stats = statSync(path, { throwIfNoEntry: isWanted });
      if (stats?.isDirectory()) {
        if (!isNew(realpathSync.native(path))) return;
        // Hidden entries are other programs' own, such as .git and the ._ files of a Mac's archive.
        const names = readdirSync(path).filter((name) => !name.startsWith('.'));
        for (const name of names.sort(compareBytes)) visit(join(path, name), false);
      } else if (stats?.isFile()) {
        const place = realpathSync.native(path);
        if (!isWanted) others.set(place, path);
        else if (isNew(place)) files.push(path);
      } else if (isNamed) files.push(path);
    } catch (error) {
      unreadable.push({ file: redact(path), message: fileFailure(error, path, 'read').message });
    }
  };

  for (const path of new Set(expandWildcards(paths))) {
    if (path === '-') files.push(path);
    else visit(path, true);
  }
  const skipped = [...others].flatMap(([place, path]) => (seen.has(place) ? [] : path));
  return { files, unreadable, skipped };
}
