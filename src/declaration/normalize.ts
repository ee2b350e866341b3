// The first half of canonicalization: names composed, and everything in its one order.
import { SchemasnapError } from '../common/errors.ts';
import { compareBytes, quoted } from '../common/text.ts';
import type { Layout } from './layout.ts';
import { fold, nfc } from './names.ts';
import type { Column, Shape, Source, Table, UniqueKey } from './types.ts';

let collator: Intl.Collator | undefined;

function nameOrder(layout: Layout): (a: string, b: string) => number {
  if (layout.includes('unsorted')) return () => 0;
  if (layout.includes('utf16-sort')) return (a, b) => (a < b ? -1 : a > b ? 1 : 0);
  if (layout.includes('culture-sort')) return (collator ??= new Intl.Collator('en')).compare;
  return compareBytes;
}

const spelling = (layout: Layout): ((name: string) => string) => (layout.includes('no-nfc') ? (name) => name : nfc);

function undefinedOrder(what: string, table?: Table): SchemasnapError {
  const where = table ? ` in table ${quoted(table.name)}` : '';
  return new SchemasnapError(
    'rejected',
    'undefined-order',
    `${what} is declared twice${where}, so the order, and with it the digest, is undefined. Remove or change one; "schemasnap validate" lists every repeat.`,
  );
}

function refuseRepeatedNames(items: readonly { name: string }[], noun: string, table?: Table): void {
  if (items.length < 2) return;
  const seen = new Set<string>();
  for (const { name } of items) {
    if (seen.size === seen.add(name).size) throw undefinedOrder(`The ${noun} ${quoted(name)}`, table);
  }
}

/** Nearly every table is, and copying 100,000 columns would be a tenth of a run. */
function isNormal(columns: readonly Column[]): boolean {
  const names = new Set<string>();
  let previous = -Infinity;
  for (const { name, ordinal } of columns) {
    if (ordinal <= previous || nfc(name) !== name) return false;
    names.add(name);
    previous = ordinal;
  }
  return names.size === columns.length;
}

function normalizeColumns(table: Table, layout: Layout): Column[] {
  if (isNormal(table.columns)) return table.columns;
  const spell = spelling(layout);
  const columns = table.columns.map((column) => ({ ...column, name: spell(column.name) }));
  refuseRepeatedNames(columns, 'column', table);
  const sorted = columns.toSorted((a, b) => a.ordinal - b.ordinal);
  const repeat = sorted.find((column, index) => sorted[index - 1]?.ordinal === column.ordinal);
  if (repeat) throw undefinedOrder(`Ordinal ${repeat.ordinal}`, table);
  return layout.includes('unsorted') ? columns : sorted;
}

export function normalizeTable(table: Table, layout: Layout = []): Table {
  const spell = spelling(layout);
  const compare = nameOrder(layout);
  const normalizeKeys = <Key extends UniqueKey>(keys: Key[] | null | undefined, noun: string): Key[] | null => {
    if (!keys) return null;
    const spelled = keys.map((key) => ({ ...key, name: spell(key.name), columns: key.columns.map(spell) }));
    refuseRepeatedNames(spelled, noun, table);
    return spelled.sort((a, b) => compare(a.name, b.name));
  };
  const { strategy, key_columns, replace_key } = table.replication;
  return {
    ...table,
    name: spell(table.name),
    columns: normalizeColumns(table, layout),
    primary_key: table.primary_key?.map(spell) ?? null,
    unique_keys: normalizeKeys(table.unique_keys, 'unique key'),
    foreign_keys:
      normalizeKeys(table.foreign_keys, 'foreign key')?.map((key) => ({
        ...key,
        referenced_table: spell(key.referenced_table),
        referenced_columns: key.referenced_columns.map(spell),
      })) ?? null,
    indexes: normalizeKeys(table.indexes, 'index'),
    replication: {
      strategy,
      key_columns: key_columns?.length ? key_columns.map(spell) : undefined,
      replace_key: replace_key ? spell(replace_key) : undefined,
    },
  };
}

/** The same table objects, in the order in which they are hashed. */
export function orderTables(tables: readonly Table[], layout: Layout = []): Table[] {
  const spell = spelling(layout);
  const compare = nameOrder(layout);
  const named = tables.map((table) => ({ name: spell(table.name), table }));
  refuseRepeatedNames(named, 'table');
  return named.sort((a, b) => compare(a.name, b.name)).map(({ table }) => table);
}

export function normalizeSource(source: Source, layout: Layout = []): Record<keyof Source, string> {
  const tidy = layout.includes('no-fold') ? (text?: string | null): string => text ?? '' : fold;
  return {
    dialect: tidy(source.dialect),
    product: tidy(source.product),
    product_version: tidy(source.product_version),
    database_schema: source.database_schema ?? '',
  };
}

/** A shape whose names can be compared as they are. Unhashed metadata stays. */
export function normalize<T extends Shape>(shape: T): T {
  return {
    ...shape,
    source: normalizeSource(shape.source),
    tables: orderTables(shape.tables).map((table) => normalizeTable(table)),
  };
}
