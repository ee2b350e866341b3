// What a database can't tell about itself. A scheme decides it or, in a diff, the other side lends it.
import { quoted } from '../common/text.ts';
import { canonicalSpelling, nfc } from '../declaration/names.ts';
import type { CanonicalType, Column, Replication } from '../declaration/types.ts';
import { checkNewNames, matchEntries } from './scheme.ts';
import { tableFilter } from './selection.ts';
import type { RawTable, Scheme, SchemeTable, SourceOptions, TypeFacts } from './types.ts';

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

function retyped(facts: TypeFacts, type: CanonicalType): ColumnPlan['retype'] {
  if (type === facts.type) return facts;
  // A length still holds between text and bytes. No other bound means anything for another type.
  return { type, max_length: type === 'string' || type === 'bytes' ? facts.max_length : undefined };
}

function planFromEntry(table: RawTable, { name, columns = {}, replication }: SchemeTable): TablePlan {
  // A table that was not read has no columns to match.
  if (table.columns.length === 0) return { name: optionalName(name) };
  const sourceNames = sourceNamesOf(table.columns);
  const entries = matchEntries(columns, sourceNames, `a column of ${quoted(table.name)}`);
  const plans = entries.map((entry, index): ColumnPlan | undefined => {
    if (entry === undefined) return undefined;
    if (entry === null) return { withhold: true };
    if (typeof entry === 'string') return { name: nfc(entry) };
    return { name: optionalName(entry.name), retype: entry.type && retyped(table.columns[index]!.facts, entry.type) };
  });
  checkNewNames(
    sourceNames.flatMap((sourceName, index) => (plans[index]?.withhold ? [] : [[sourceName, plans[index]?.name]])),
    ` of ${quoted(table.name)}`,
  );
  return { name: optionalName(name), columns: plans, replication };
}

/** A plan for each table, or `undefined` for one that the scheme leaves out. */
export function planFromScheme(
  tables: readonly RawTable[],
  scheme: Scheme,
  exclude: SourceOptions['exclude'],
): (TablePlan | undefined)[] {
  // A table may be excluded because it is damaged or missing, so its entry needn't match.
  const isKept = tableFilter({ exclude });
  const kept = Object.entries(scheme.tables).filter(([key]) => isKept(key, canonicalSpelling(key)));
  const entries = matchEntries(Object.fromEntries(kept), sourceNamesOf(tables), 'a table of the source');
  const plans = entries.map((entry, index) => entry && planFromEntry(tables[index]!, entry));
  checkNewNames(plans.flatMap((plan, index) => (plan ? [[tables[index]!.name, plan.name]] : [])));
  return plans;
}
