import type { Note } from '../common/notes.ts';
import { compareBytes } from '../common/text.ts';
import type { Column, ForeignKey, Keys, Replication, UniqueKey } from '../declaration/types.ts';
import { canonicalNames } from './naming.ts';
import { outsideSnapshot } from './raw.ts';
import type { RawTable } from './types.ts';

/** A declared table, with what it takes to translate references to it. */
export interface NamedTable {
  raw: RawTable;
  name: string;
  columns: Column[];
}

function findColumns({ columns }: NamedTable, sourceNames: readonly string[]): string[] | undefined {
  const names = sourceNames.map((sourceName) => columns.find((column) => column.source_name === sourceName)?.name);
  return names.length > 0 && names.every((name) => name !== undefined) ? names : undefined;
}

const distinct = (names: readonly string[]): string[] => [...new Set(names)];

/** Gives a table's keys their canonical names. `tables` has every declared table, by source name. */
export function buildKeys(table: NamedTable, tables: ReadonlyMap<string, NamedTable>, notes: Note[]): Keys {
  const { raw } = table;
  if (raw.kind === 'view') return { primary_key: [], unique_keys: [], foreign_keys: [], indexes: [] };

  const leaveOut = (reason: string, name: string): undefined =>
    void notes.push({ reason, subject: `${raw.name}.${name}` });
  const withColumns = <Key extends UniqueKey>(key: Key): Key | undefined => {
    const columns = findColumns(table, distinct(key.columns));
    return columns
      ? { ...key, columns }
      : leaveOut('A key or index is left out, because it names what is not a declared column', key.name);
  };
  const withTarget = (key: ForeignKey): ForeignKey | undefined => {
    const target = tables.get(key.referenced_table);
    const referenced_columns = target && findColumns(target, key.referenced_columns);
    if (!target || !referenced_columns) return void notes.push(outsideSnapshot(raw.name, key.name));
    if (
      distinct(key.columns).length !== referenced_columns.length ||
      distinct(referenced_columns).length !== key.columns.length
    ) {
      return leaveOut("A foreign key is left out, because its columns don't pair one to one", key.name);
    }
    return withColumns({ ...key, referenced_table: target.name, referenced_columns });
  };
  const translate = <Key extends UniqueKey>(
    keys: Key[] | null,
    resolve: (key: Key) => Key | undefined,
  ): Key[] | null => {
    if (!keys) return null;
    const names = canonicalNames(keys.map(({ name }) => name));
    const resolved = keys.flatMap((key, index) => {
      const kept = resolve(key);
      return kept ? { ...kept, name: names[index]! } : [];
    });
    return resolved.sort((a, b) => compareBytes(a.name, b.name));
  };

  return {
    primary_key: raw.primary_key?.length
      ? (withColumns({ name: 'primary key', columns: raw.primary_key })?.columns ?? null)
      : raw.primary_key,
    unique_keys: translate(raw.unique_keys, withColumns),
    foreign_keys: translate(raw.foreign_keys, withTarget),
    indexes: translate(raw.indexes, withColumns),
  };
}

export function chooseReplication({ primary_key, unique_keys }: Keys, columns: readonly Column[]): Replication {
  const isRequired = (name: string): boolean => columns.some((column) => column.name === name && !column.nullable);
  const key = primary_key?.length ? primary_key : unique_keys?.find((each) => each.columns.every(isRequired))?.columns;
  return key ? { strategy: 'upsert', key_columns: [...key] } : { strategy: 'replace_all' };
}
