// Source names for tables that files name: distinct, and giving one hash in any letter case.
import { basename } from 'node:path';
import { exceedsBytes } from '../../common/text.ts';
import { LIMITS } from '../../declaration/limits.ts';
import { canonicalSpelling } from '../../declaration/names.ts';
import { foldCase } from '../scheme.ts';
import { stemOf } from './folders.ts';
import type { Entry } from './inventory.ts';

/** Where names repeat, a free table goes by its file's, and tables of two containers by `container!table`. */
function distinctName({ name, path, listing }: Entry, namesakes: readonly Entry[]): string {
  if (namesakes.length === 1) return name;
  if (!listing) return basename(path);
  const isOnlyListed = namesakes.filter((each) => each.listing).length === 1;
  return isOnlyListed ? name : `${foldCase(stemOf(listing.container.path))}!${name}`;
}

export function sourceNames(entries: readonly Entry[]): string[] {
  const namesakes = Map.groupBy(entries, ({ name }) => foldCase(name));
  const names = entries.map((entry) => distinctName(entry, namesakes.get(foldCase(entry.name))!));

  // A canonical name that collides or is too long gets a suffix, which depends on how the source name is spelled.
  const rivals = Map.groupBy(names, canonicalSpelling);
  return names.map((name, index) => {
    const canonical = canonicalSpelling(name);
    const getsSuffix = rivals.get(canonical)!.length > 1 || exceedsBytes(canonical, LIMITS.nameBytes);
    return getsSuffix && !entries[index]!.listing ? foldCase(name) : name;
  });
}
