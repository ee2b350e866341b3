import type { Note } from '../../common/notes.ts';
import { keylessTable, leftOutIndex, outsideSnapshot } from '../raw.ts';
import type { RawSchema, RawTable, ReadOptions } from '../types.ts';
import { columnsByTable } from './columns.ts';
import { checkComplete, explainViews } from './completeness.ts';
import type { CatalogRows, ForeignKeyRow, IndexRow } from './queries.ts';

type PartRow = [table: string, name: string, position: number, ...rest: unknown[]];

/** The rows of each key, in the key's order. */
function groupByKey<Row extends PartRow>(rows: Row[]): Iterable<Row[]> {
  return Map.groupBy(
    rows.toSorted((a, b) => a[2] - b[2]),
    ([table, name]) => `${table}\0${name}`,
  ).values();
}

function addIndex(table: RawTable, parts: IndexRow[], notes: Note[]): void {
  const [, name, , , nonUnique] = parts[0]!;
  const columns = parts.map(([, , , column]) => column);
  const leaveOut = (why: string): void => void notes.push(leftOutIndex(table.name, name, why));
  if (!columns.every((column) => column !== null)) leaveOut('it has an expression');
  else if (name === 'PRIMARY') table.primary_key = columns;
  else if (!Number(nonUnique)) table.unique_keys!.push({ name, columns });
  else if (parts.some(([, , , , , comment]) => comment === 'disabled')) leaveOut('it is disabled');
  else table.indexes!.push({ name, columns, unique: false });
}

/** A foreign key may keep a column's name as it was typed, in any letter case. */
function ownSpelling({ columns }: RawTable, typed: string): string {
  const column =
    columns.find(({ name }) => name === typed) ??
    columns.find(({ name }) => name.toLowerCase() === typed.toLowerCase());
  return column?.name ?? typed;
}

function addForeignKey(table: RawTable, target: RawTable | undefined, parts: ForeignKeyRow[], notes: Note[]): void {
  const [, name, , , , , sameDatabase] = parts[0]!;
  if (!target || !Number(sameDatabase)) {
    notes.push(outsideSnapshot(table.name, name));
    return;
  }
  table.foreign_keys!.push({
    name,
    columns: parts.map(([, , , column]) => ownSpelling(table, column)),
    referenced_table: target.name,
    referenced_columns: parts.map(([, , , , , column]) => ownSpelling(target, column)),
  });
}

/** Joins the results of `CATALOG`. */
export function toSchema(rows: CatalogRows, { select, partial }: Pick<ReadOptions, 'select' | 'partial'>): RawSchema {
  const [[[version, foldsNames]], tableRows, indexRows, indexWarnings, keyRows, keyWarnings, columnRows, warnings] =
    rows;
  const notes: Note[] = [];
  const columns = columnsByTable(columnRows, version);
  // Where the server ignores the case of table names, as on Windows, InnoDB reports them in lower case.
  const keyOf = (table: string): string => (Number(foldsNames) ? table.toLowerCase() : table);

  const selected = select(tableRows.flatMap(([name, type]) => (type === 'SEQUENCE' ? [] : name)));
  const tables = new Map<string, RawTable>();
  for (const [name, type] of tableRows) {
    if (type === 'SEQUENCE') notes.push({ reason: 'Left out, because it is a sequence', subject: name });
    else tables.set(keyOf(name), keylessTable(name, type.endsWith('VIEW') ? 'view' : 'table', columns.get(name) ?? []));
  }
  checkComplete([...tables.values()], { keys: [...indexWarnings, ...keyWarnings], columns: warnings }, selected);
  const emptyViews = [...tables.values()].filter((table) => table.columns.length === 0 && selected.has(table.name));
  notes.push(...explainViews(emptyViews, warnings, partial));

  for (const parts of groupByKey(indexRows)) {
    const table = tables.get(keyOf(parts[0]![0]));
    if (table) addIndex(table, parts, notes);
  }
  for (const parts of groupByKey(keyRows)) {
    const [name, , , , targetName] = parts[0]!;
    const table = tables.get(keyOf(name));
    if (table) addForeignKey(table, tables.get(keyOf(targetName)), parts, notes);
  }
  return { dialect: 'mysql', databaseSchema: '', tables: [...tables.values()], notes };
}
