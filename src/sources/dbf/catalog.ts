import type { Note } from '../../common/notes.ts';
import { unreadTable } from '../choose.ts';
import type { RawTable, ReadOptions } from '../types.ts';
import { excludable } from './file.ts';
import type { Folders } from './folders.ts';
import { readTableHeader } from './header.ts';
import type { Entry } from './inventory.ts';
import { keysFromRelations, keysFromTags } from './keys.ts';
import { sourceNames } from './names.ts';
import { openTable } from './table.ts';

/** Reads the tables that are selected. The others keep their names, so that selection and naming see them all. */
export function readCatalog(
  entries: readonly Entry[],
  folders: Folders,
  options: ReadOptions,
  notes: Note[],
): RawTable[] {
  const names = sourceNames(entries);
  const selected = options.select(names);
  const tables = entries.map(({ path, listing, header, failure }, index) => {
    const name = names[index]!;
    if (!selected.has(name)) return undefined;
    options.onProgress?.(`Reading ${name} (${index + 1} of ${entries.length})`);
    return excludable(name, entries.length === 1, () => {
      if (failure) throw failure;
      return openTable(name, header ?? readTableHeader(path, options.encoding), listing, folders, notes);
    });
  });

  const listed = new Map(tables.flatMap((table) => (table?.listing ? [[table.listing.table, table]] : [])));
  return tables.map((table, index): RawTable => {
    const name = names[index]!;
    if (!table) return unreadTable(name);
    const keys = { ...keysFromTags(table, notes), foreign_keys: keysFromRelations(table, listed, notes) };
    return { name, kind: 'table', columns: table.columns, ...keys };
  });
}
