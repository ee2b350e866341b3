import { SchemasnapError } from '../../common/errors.ts';
import type { Note } from '../../common/notes.ts';
import { quoted } from '../../common/text.ts';
import { keylessTable } from '../raw.ts';
import { listNames } from '../selection.ts';
import type { RawColumn, RawSchema, ReadOptions, TypeFacts } from '../types.ts';
import { chooseSchema } from './access.ts';
import { addKeys, type TableEntry } from './keys.ts';
import {
  ACCESS_QUERIES,
  catalogQueries,
  SERVER,
  settings,
  USER_DATABASES,
  type AccessRows,
  type CatalogRows,
  type ColumnRow,
  type RunBatch,
  type ServerRow,
  type TableRow,
  type TypeRow,
} from './queries.ts';
import { mapType } from './types.ts';

const SQL_SERVER_2005 = 9;
/** A wait for a lock gives up before the request does, so that the error names the cause. */
const LOCK_SHARE_OF_TIMEOUT = 0.8;

/** Gives the server's major version, once it is clear that this is a server and a database worth reading. */
async function probe(run: RunBatch, namesDatabase: boolean): Promise<number> {
  const [[server]] = (await run(SERVER)) as [[ServerRow]];
  const majorVersion = Number.parseInt(server.product_version);
  if (majorVersion < SQL_SERVER_2005) {
    throw new SchemasnapError(
      'input',
      'server-too-old',
      'This server is older than SQL Server 2005. Restore a backup of the database on 2005 or 2008, and read that.',
    );
  }
  if (!namesDatabase && server.database_name === 'master') {
    const [databases] = (await run(USER_DATABASES)) as [{ name: string }[]];
    const choices = databases.length > 0 ? ` This server has: ${listNames(databases.map(({ name }) => name))}.` : '';
    throw new SchemasnapError(
      'input',
      'database-not-found',
      `The connection string names no database. Add Database=NAME, or /NAME in a URL.${choices}`,
    );
  }
  return majorVersion;
}

/** An alias stands for its base type. A login that doesn't see the alias in `sys.types` then gets the same answer. */
function typeResolver(types: readonly TypeRow[]): (column: ColumnRow) => TypeFacts | undefined {
  const isAlias = (type: TypeRow): boolean =>
    type.name === 'sysname' || (type.is_user_defined && !type.is_assembly_type);
  const names = new Map(types.filter((type) => !isAlias(type)).map((type) => [type.user_type_id, type.name]));
  return (column) => {
    const name = names.get(column.user_type_id) ?? names.get(column.system_type_id);
    return name === undefined ? undefined : mapType(name, column);
  };
}

/** A CLR type has no base type to stand for it. */
function unseenType(table: string, column: string, isNeeded: boolean, notes: Note[]): TypeFacts {
  const subject = `${table}.${column}`;
  if (isNeeded) {
    throw new SchemasnapError(
      'denied',
      'partial-access',
      `This login can't see the type of ${quoted(subject)}. Have an administrator grant it VIEW DEFINITION on the database, or go on without the type's name, with --partial.`,
    );
  }
  notes.push({ reason: "A type's name is unknown, because the login can't see it", subject });
  return { type: 'string', source_type: 'unknown' };
}

function toEntries(rows: readonly TableRow[], notes: Note[]): Map<number, TableEntry> {
  const entries = new Map<number, TableEntry>();
  for (const { object_id, name, type, is_ms_shipped, tool_marks } of rows) {
    if (is_ms_shipped || tool_marks > 0 || name === 'dtproperties') {
      notes.push({ reason: "Left out, because it belongs to SQL Server or Microsoft's tools", subject: name });
      continue;
    }
    entries.set(object_id, { table: keylessTable(name, type === 'V ' ? 'view' : 'table', []), columns: new Map() });
  }
  return entries;
}

function addColumns(
  [types, , columns, defaults, comments]: CatalogRows,
  entries: ReadonlyMap<number, TableEntry>,
  options: ReadOptions,
  notes: Note[],
): void {
  const resolve = typeResolver(types);
  let selected: ReadonlySet<string> | undefined;
  const isNeeded = ({ table }: TableEntry): boolean =>
    !options.partial &&
    (selected ??= options.select(Array.from(entries.values(), (entry) => entry.table.name))).has(table.name);
  for (const row of columns) {
    const entry = entries.get(row.object_id);
    if (!entry) continue;
    const { name, is_nullable: nullable, is_computed: generated } = row;
    const facts = resolve(row) ?? unseenType(entry.table.name, name, isNeeded(entry), notes);
    const column: RawColumn = { name, facts, nullable, generated };
    entry.columns.set(row.column_id, column);
    if (!row.is_hidden) entry.table.columns.push(column);
    else notes.push({ reason: 'A column is left out, because it is hidden', subject: `${entry.table.name}.${name}` });
  }
  for (const [field, details] of [
    ['defaultExpression', defaults],
    ['comment', comments],
  ] as const) {
    for (const { object_id, column_id, detail } of details) {
      const column = entries.get(object_id)?.columns.get(column_id);
      if (column && detail !== null) column[field] = detail;
    }
  }
}

/** Reads one schema in three round trips, however many tables it has. */
export async function readCatalog(run: RunBatch, namesDatabase: boolean, options: ReadOptions): Promise<RawSchema> {
  const majorVersion = await probe(run, namesDatabase);
  const lockMilliseconds = Math.ceil(options.timeoutSeconds * LOCK_SHARE_OF_TIMEOUT * 1000);
  const runAll = (queries: readonly string[]): Promise<unknown> =>
    run([settings(lockMilliseconds), ...queries].join(';\n'));

  const notes: Note[] = [];
  const schema = chooseSchema((await runAll(ACCESS_QUERIES)) as AccessRows, options, notes);
  const rows = (await runAll(catalogQueries(schema.schema_id, majorVersion))) as CatalogRows;
  const [, tables, , , , indexes, foreignKeys] = rows;

  const entries = toEntries(tables, notes);
  addColumns(rows, entries, options, notes);
  addKeys(indexes, foreignKeys, { entries, keepSystemNames: options.keepSystemNames, notes });
  return {
    dialect: 'mssql',
    databaseSchema: schema.name,
    tables: Array.from(entries.values(), ({ table }) => table),
    notes,
  };
}
