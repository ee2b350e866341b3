// What the readers of all dialects build and report alike.
import type { Note } from '../common/notes.ts';
import type { RawColumn, RawTable } from './types.ts';

/** A table whose keys are still to be added. */
export function keylessTable(name: string, kind: RawTable['kind'], columns: RawColumn[]): RawTable {
  return { name, kind, columns, primary_key: [], unique_keys: [], foreign_keys: [], indexes: [] };
}

export function leftOutIndex(table: string, index: string, why: string): Note {
  return { reason: `An index is left out, because ${why}`, subject: `${table}.${index}` };
}

export function outsideSnapshot(table: string, foreignKey: string): Note {
  return {
    reason: 'A foreign key is left out, because its target is outside the snapshot',
    subject: `${table}.${foreignKey}`,
  };
}
