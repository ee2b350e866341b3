import type { Note } from '../../common/notes.ts';
import { keylessTable, leftOutIndex, outsideSnapshot } from '../raw.ts';
import { schemaNotFound } from '../selection.ts';
import type { RawColumn, RawSchema, RawTable, TypeFacts } from '../types.ts';
import {
  catalogQueries,
  SETTINGS,
  type CatalogRows,
  type DetailRow,
  type DomainRow,
  type IndexRow,
  type TableRow,
} from './queries.ts';
import { mapType } from './types.ts';

/** Runs several statements in one round trip and one transaction, and gives each one's result. */
export type RunScript = (sql: string) => Promise<{ rows: unknown[] }[]>;

interface ResolvedType {
  facts: TypeFacts;
  required: boolean;
}

const LEFT_OUT = {
  partition: 'Left out, because it is a partition of another table',
  extension: 'Left out, because it belongs to an extension',
};

/** A domain has the type, bounds and NOT NULL of its whole chain. */
function typeResolver(domainRows: readonly DomainRow[]): (name: string) => ResolvedType {
  const domains = new Map(domainRows.map((domain) => [domain.name, domain]));
  const resolved = new Map<string, ResolvedType>();
  const compute = (name: string): ResolvedType => {
    const domain = domains.get(name);
    if (!domain) return { facts: mapType(name), required: false };
    const { facts, required } = compute(domain.base);
    return { facts: { ...facts, source_type: name, isAlias: true }, required: required || domain.required };
  };
  return (name) => resolved.getOrInsertComputed(name, compute);
}

function toColumns(
  { names, types, states }: TableRow,
  details: readonly DetailRow[],
  resolve: (name: string) => ResolvedType,
): RawColumn[] {
  const typeNames = types?.includes('"') ? types.match(/(?:[^\n"]|"[^"]*")+/g) : types?.split('\n');
  const columns: RawColumn[] = [];
  names?.forEach((name, index) => {
    if (states![index] === 'd') return;
    const { facts, required } = resolve(typeNames![index]!);
    columns.push({ name, facts, nullable: states![index] === 'n' && !required });
  });
  const byName = new Map(details.length > 0 ? columns.map((column) => [column.name, column]) : []);
  for (const { column: name, kind, text } of details) {
    const column = byName.get(name);
    if (!column) continue;
    if (kind === 'generated') column.generated = true;
    else if (kind === 'unchecked') column.nullable = true;
    else column[kind === 'default' ? 'defaultExpression' : 'comment'] = text ?? undefined;
  }
  return columns;
}

function addIndex(
  table: RawTable,
  { name, constraint, unique, valid }: IndexRow,
  columns: string[] | undefined,
  notes: Note[],
): void {
  const leaveOut = (why: string): void => void notes.push(leftOutIndex(table.name, name, why));
  if (table.kind === 'view') leaveOut('it is on a view');
  else if (!columns) leaveOut('it has an expression');
  else if (constraint === 'p') table.primary_key = columns;
  else if (constraint === 'u') table.unique_keys!.push({ name, columns });
  else if (valid) table.indexes!.push({ name, columns, unique });
  else leaveOut('it is invalid');
}

/** Reads one schema through any PostgreSQL connection, a server's or the embedded one's. */
export async function readCatalog(run: RunScript, schema: string = 'public'): Promise<RawSchema> {
  const queries = catalogQueries(schema);
  const results = await run([SETTINGS, ...queries].join(';\n'));
  const [schemas, domains, tableRows, details, indexes, foreignKeys] = results
    .slice(-queries.length)
    .map(({ rows }) => rows) as CatalogRows;

  const notes: Note[] = [];
  const resolve = typeResolver(domains);
  const detailsByTable = Map.groupBy(details, ({ table }) => table);
  const tables = new Map<string, RawTable>();
  for (const row of tableRows) {
    if (row.left_out) {
      notes.push({ reason: LEFT_OUT[row.left_out], subject: row.name });
      continue;
    }
    const kind = row.relkind === 'v' || row.relkind === 'm' ? 'view' : 'table';
    const columns = toColumns(row, detailsByTable.get(row.name) ?? [], resolve);
    tables.set(row.name, keylessTable(row.name, kind, columns));
  }
  if (tables.size === 0)
    throw schemaNotFound(
      schema,
      schemas.map(({ name }) => name),
    );

  const namesByTable = new Map(tableRows.map(({ name, names }) => [name, names]));
  const columnsOf = (table: string, numbers: number[]): string[] | undefined => {
    const names = numbers.map((number) => namesByTable.get(table)?.[number - 1]);
    return names.every((name) => name !== undefined) ? names : undefined;
  };
  for (const row of indexes) {
    const table = tables.get(row.table);
    if (table) addIndex(table, row, columnsOf(row.table, row.columns), notes);
  }
  for (const { table, name, referenced_table, ...row } of foreignKeys) {
    const columns = columnsOf(table, row.columns)!;
    const referenced_columns = row.same_schema && columnsOf(referenced_table, row.referenced_columns);
    if (referenced_columns)
      tables.get(table)?.foreign_keys!.push({ name, columns, referenced_table, referenced_columns });
    else notes.push(outsideSnapshot(table, name));
  }
  return { dialect: 'postgresql', databaseSchema: schema, tables: [...tables.values()], notes };
}
