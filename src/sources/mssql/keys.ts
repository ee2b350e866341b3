import type { Note } from '../../common/notes.ts';
import { compareBytes } from '../../common/text.ts';
import { leftOutIndex, outsideSnapshot } from '../raw.ts';
import type { RawColumn, RawTable } from '../types.ts';
import type { ForeignKeyRow, IndexRow } from './queries.ts';

/** A table with its columns by id, hidden ones too. */
export interface TableEntry {
  table: RawTable;
  columns: Map<number, RawColumn>;
}

export interface KeyContext {
  entries: ReadonlyMap<number, TableEntry>;
  keepSystemNames?: boolean;
  notes: Note[];
}

/** An id is unknown only if the table was altered between two queries. Such a key is left out later, with a note. */
const columnNames = ({ columns }: TableEntry, ids: readonly (number | null)[]): string[] =>
  ids.map((id) => columns.get(id!)?.name ?? '');

/** A generated name ends in digits that differ between installations. */
function stableName(
  { name, is_system_named }: IndexRow | ForeignKeyRow,
  words: readonly string[],
  { keepSystemNames }: KeyContext,
): string {
  return is_system_named && !keepSystemNames ? words.join('_') : name;
}

function addIndex(rows: readonly IndexRow[], context: KeyContext): void {
  const index = rows[0]!;
  const entry = context.entries.get(index.object_id);
  if (!entry) return;
  const { table } = entry;
  const columns = columnNames(
    entry,
    rows.map(({ column_id }) => column_id),
  );
  const name = stableName(index, ['uq', table.name, ...columns], context);
  const leaveOut = (why: string): void => void context.notes.push(leftOutIndex(table.name, index.name, why));

  if (table.kind === 'view') leaveOut('it is on a view');
  else if (index.is_hypothetical) leaveOut('it is hypothetical');
  else if (index.is_disabled) leaveOut('it is disabled');
  else if (index.column_id === null) leaveOut('it is an XML, spatial or columnstore index, which has no key columns');
  else if (index.is_primary_key) table.primary_key = columns;
  else if (index.is_unique_constraint) table.unique_keys!.push({ name, columns });
  else table.indexes!.push({ name, columns, unique: index.is_unique && !index.has_filter });
}

function addForeignKey(rows: readonly ForeignKeyRow[], context: KeyContext): void {
  const key = rows[0]!;
  const [entry, target] = [key.parent_object_id, key.referenced_object_id].map((id) => context.entries.get(id));
  if (!entry) return;
  const { table } = entry;
  if (!target) return void context.notes.push(outsideSnapshot(table.name, key.name));
  const columns = columnNames(
    entry,
    rows.map(({ parent_column_id }) => parent_column_id),
  );
  table.foreign_keys!.push({
    name: stableName(key, ['fk', table.name, ...columns], context),
    columns,
    referenced_table: target.table.name,
    referenced_columns: columnNames(
      target,
      rows.map(({ referenced_column_id }) => referenced_column_id),
    ),
  });
}

const byContent = (a: object, b: object): number => compareBytes(JSON.stringify(a), JSON.stringify(b));

export function addKeys(
  indexes: readonly IndexRow[],
  foreignKeys: readonly ForeignKeyRow[],
  context: KeyContext,
): void {
  for (const rows of Map.groupBy(indexes, (row) => `${row.object_id}.${row.index_id}`).values())
    addIndex(rows, context);
  for (const rows of Map.groupBy(foreignKeys, (row) => row.object_id).values()) addForeignKey(rows, context);
  // Two keys may now share a name. Their order decides which gets a suffix, so it must not be the order of creation.
  for (const { table } of context.entries.values()) {
    table.unique_keys!.sort(byContent);
    table.foreign_keys!.sort(byContent);
  }
}
