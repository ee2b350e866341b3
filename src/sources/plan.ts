// What a database can't tell about itself. A scheme decides it or, in a diff, the other side lends it.
import { quoted } from '../common/text.ts';
import { nfc } from '../declaration/names.ts';
import type { Column, Replication, Shape, Table } from '../declaration/types.ts';
import { checkNewNames, foldCase, matchEntries } from './scheme.ts';
import type { RawColumn, RawTable, Scheme, SchemeTable } from './types.ts';

export interface ColumnPlan {
  name?: string;
  /** Replaces the type that the dialect gives. */
  retype?: Pick<Column, 'type' | 'max_length' | 'precision' | 'scale'>;
  withhold?: boolean;
}

export interface TablePlan {
  name?: string;
  /** In the order of the table's columns. */
  columns?: (ColumnPlan | undefined)[];
  replication?: Replication;
}

const sourceNamesOf = (items: readonly { name: string }[]): string[] => items.map(({ name }) => name);
const optionalName = (name?: string): string | undefined => (name === undefined ? undefined : nfc(name));

function planFromEntry(table: RawTable, { name, columns = {}, replication }: SchemeTable): TablePlan {
  const entries = matchEntries(columns, sourceNamesOf(table.columns), `a column of ${quoted(table.name)}`);
  const plans = entries.map((entry, index): ColumnPlan | undefined => {
    if (entry === undefined) return undefined;
    if (entry === null) return { withhold: true };
    if (typeof entry === 'string') return { name: nfc(entry) };
    const { facts } = table.columns[index]!;
    // A length still holds between text and bytes. No other bound means anything for another type.
    const max_length = entry.type === 'string' || entry.type === 'bytes' ? facts.max_length : undefined;
    return {
      name: optionalName(entry.name),
      retype: entry.type && entry.type !== facts.type ? { type: entry.type, max_length } : undefined,
    };
  });
  checkNewNames(plans.map((plan) => plan?.name));
  return { name: optionalName(name), columns: plans, replication };
}

/** A plan for each table, or `undefined` for one that the scheme leaves out. */
export function planFromScheme(tables: readonly RawTable[], scheme: Scheme): (TablePlan | undefined)[] {
  const entries = matchEntries(scheme.tables, sourceNamesOf(tables), 'a table of the source');
  const plans = entries.map((entry, index) => entry && planFromEntry(tables[index]!, entry));
  checkNewNames(plans.map((plan) => plan?.name));
  return plans;
}

/** For each source name, the declared item that has it: exactly or, failing that, in another letter case. */
function matchBySourceName<T extends { source_name: string }>(
  sourceNames: readonly string[],
  declared: readonly T[],
): (T | undefined)[] {
  const exact = Map.groupBy(declared, (item) => item.source_name);
  const matched = sourceNames.map((name) => exact.get(name)?.shift());
  const rest = Map.groupBy([...exact.values()].flat(), (item) => foldCase(item.source_name));
  return matched.map((item, index) => item ?? rest.get(foldCase(sourceNames[index]!))?.shift());
}

function borrowColumn({ facts }: RawColumn, lender: Column): ColumnPlan {
  const isRetyped = lender.source_type === facts.source_type && lender.type !== facts.type && !facts.isAlias;
  return { name: nfc(lender.name), retype: isRetyped ? lender : undefined, withhold: false };
}

function borrowTable(table: RawTable, lender: Table): TablePlan {
  const lenders = matchBySourceName(sourceNamesOf(table.columns), lender.columns);
  const columns = lenders.map((column, index) => column && borrowColumn(table.columns[index]!, column));
  const { key_columns, replace_key } = lender.replication;
  const needed = [...(key_columns ?? []), ...(replace_key ? [replace_key] : [])];
  const hasItsColumns = needed.every((name) => columns.some((plan) => plan?.name === nfc(name)));
  return { name: nfc(lender.name), columns, replication: hasItsColumns ? lender.replication : undefined };
}

export function planFromLender(tables: readonly RawTable[], lender: Shape): TablePlan[] {
  return matchBySourceName(sourceNamesOf(tables), lender.tables).map((table, index) =>
    table ? borrowTable(tables[index]!, table) : {},
  );
}
