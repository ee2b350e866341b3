import type { Note } from '../../common/notes.ts';
import { OUTSIDE_SNAPSHOT } from '../keys.ts';
import type { RawColumn, RawSchema, RawTable, ReadOptions, TypeFacts } from '../types.ts';
import { checkComplete } from './completeness.ts';
import type { CatalogRows, ColumnRow, ForeignKeyRow, IndexRow } from './queries.ts';
import { mapType, reportsDefaultsAsSql, spellDefault } from './types.ts';

type PartRow = [table: string, name: string, position: number, ...rest: unknown[]];

const COMPUTED = /\b(VIRTUAL|STORED|PERSISTENT)\b/;

/** MariaDB qualifies a sequence with its database, whose name must not reach a declaration. */
const SEQUENCE_DATABASE = /\b((?:next|last|set)val\()`(?:[^`]|``)+`\./g;

const byPosition = (a: PartRow, b: PartRow): number => a[2] - b[2];

/** The rows of each key, in the key's order. */
function groupByKey<Row extends PartRow>(rows: Row[]): Iterable<Row[]> {
  return Map.groupBy(rows.toSorted(byPosition), ([table, name]) => `${table}\0${name}`).values();
}

function columnReader(serverVersion: string): (row: ColumnRow) => RawColumn {
  const hasSqlDefaults = reportsDefaultsAsSql(serverVersion);
  const types = new Map<string, TypeFacts>();
  return ([, name, , type, nullable, value, extra, comment]) => {
    const facts = types.getOrInsertComputed(type, mapType);
    const column: RawColumn = { name, facts, nullable: nullable === 'YES' };
    if (extra && COMPUTED.test(extra)) column.generated = true;
    if (value !== null && !hasSqlDefaults) column.defaultExpression = spellDefault(value, facts, extra ?? '');
    else if (value !== null && value !== 'NULL') column.defaultExpression = value.replaceAll(SEQUENCE_DATABASE, '$1');
    if (comment) column.comment = comment;
    return column;
  };
}

function addIndex(table: RawTable, parts: IndexRow[], notes: Note[]): void {
  const [, name, , , nonUnique] = parts[0]!;
  const columns = parts.map(([, , , column]) => column);
  const leaveOut = (why: string): void =>
    void notes.push({ reason: `An index is left out, because ${why}`, subject: `${table.name}.${name}` });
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
    notes.push({ reason: OUTSIDE_SNAPSHOT, subject: `${table.name}.${name}` });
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
export function toSchema(rows: CatalogRows, select: ReadOptions['select']): RawSchema {
  const [[[version, foldsNames]], tableRows, indexRows, indexWarnings, keyRows, keyWarnings, columnRows, warnings] =
    rows;
  const notes: Note[] = [];
  const toColumn = columnReader(version);
  const columnsByTable = Map.groupBy(columnRows, ([table]) => table);
  // Where the server ignores the case of table names, as on Windows, InnoDB reports them in lower case.
  const keyOf = (table: string): string => (Number(foldsNames) ? table.toLowerCase() : table);

  const selected = select(tableRows.flatMap(([name, type]) => (type === 'SEQUENCE' ? [] : name)));
  const tables = new Map<string, RawTable>();
  for (const [name, type] of tableRows) {
    const kind = type.endsWith('VIEW') ? 'view' : 'table';
    const columns = (columnsByTable.get(name) ?? []).sort(byPosition).map(toColumn);
    if (type === 'SEQUENCE') notes.push({ reason: 'Left out, because it is a sequence', subject: name });
    else {
      if (kind === 'view' && columns.length === 0 && selected.has(name))
        notes.push({ reason: 'The view is broken: it names a table, column or function that is gone', subject: name });
      tables.set(keyOf(name), { name, kind, columns, primary_key: [], unique_keys: [], foreign_keys: [], indexes: [] });
    }
  }
  checkComplete([...tables.values()], { keys: [...indexWarnings, ...keyWarnings], columns: warnings }, selected);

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
