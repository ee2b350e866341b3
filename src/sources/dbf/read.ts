import { SchemasnapError } from '../../common/errors.ts';
import type { Note } from '../../common/notes.ts';
import type { RawSchema, ReadOptions } from '../types.ts';
import { readCatalog } from './catalog.ts';
import { checkEncoding } from './encoding.ts';
import { Folders } from './folders.ts';
import { Inventory } from './inventory.ts';

/** Reads a folder, a `.dbc` or a `.dbf`. */
export async function read(location: string, options: ReadOptions): Promise<RawSchema> {
  if (options.encoding !== undefined) checkEncoding(options.encoding);
  const notes: Note[] = [];
  const folders = new Folders();
  const entries = new Inventory(location, folders, options, notes).entries();
  if (entries.length === 0) {
    const message = `${location} has no DBF tables. Name the folder that holds the .dbf files: those below it are not searched.`;
    throw new SchemasnapError('input', 'no-tables', message);
  }
  // Files have no schema, and a folder's name is not part of their shape.
  return { dialect: 'dbf', databaseSchema: '', tables: readCatalog(entries, folders, options, notes), notes };
}
