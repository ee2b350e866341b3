// In a diff, the other side lends a database what neither it nor a scheme tells.
import { canonicalSpelling, nfc } from '../declaration/names.ts';
import type { Column, Replication, Shape, Table } from '../declaration/types.ts';
import type { ColumnPlan, TablePlan } from './plan.ts';
import { foldCase } from './scheme.ts';
import type { RawColumn, RawTable } from './types.ts';

type Declared = Pick<Column, 'name' | 'source_name'>;

/** For each item, the declared one with its source name: exactly, in another letter case, or else as a diff pairs them. */
function match<T extends Declared>(items: readonly { name: string }[], declared: readonly T[]): (T | undefined)[] {
  const matched: (T | undefined)[] = items.map(() => undefined);
  let rest = declared;
  const pass = (keyOfDeclared: (each: T) => string, keyOfName: (name: string) => string): void => {
    if (rest.length === 0) return;
    const groups = Map.groupBy(rest, keyOfDeclared);
    items.forEach(({ name }, index) => (matched[index] ??= groups.get(keyOfName(name))?.shift()));
    rest = [...groups.values()].flat();
  };
  pass(({ source_name }) => source_name, String);
  pass(({ source_name }) => foldCase(source_name), foldCase);
  pass(({ name }) => nfc(name), canonicalSpelling);
  return matched;
}

function columnsOf({ key_columns, replace_key }: Partial<Replication> = {}): string[] {
  return [...(key_columns ?? []), ...(replace_key ? [replace_key] : [])].map(nfc);
}

/** A name that the scheme gives wins, and is lent to nothing else. */
function namer(
  plans: readonly ({ name?: string } | undefined)[],
): (own: string | undefined, lender: Declared) => string | undefined {
  const given = new Set(plans.map((plan) => plan?.name));
  return (own, { name }) => own ?? (given.has(nfc(name)) ? undefined : nfc(name));
}

/** An alias may stand for another type by now, so its name proves nothing. */
function lendsType({ facts }: RawColumn, lender: Column): boolean {
  return lender.source_type === facts.source_type && lender.type !== facts.type && !facts.isAlias;
}

function borrowColumns(table: RawTable, plan: TablePlan, lender: Table): (ColumnPlan | undefined)[] {
  const plans = plan.columns ?? [];
  const nameOf = namer(plans);
  // The scheme's replication names these, so they can't take another name.
  const keys = columnsOf(plan.replication);
  return match(table.columns, lender.columns).map((column, index): ColumnPlan | undefined => {
    const [raw, own] = [table.columns[index]!, plans[index]];
    if (!column) return own;
    return {
      name: nameOf(own?.name ?? keys.find((key) => key === canonicalSpelling(raw.name)), column),
      retype: own?.retype ?? (lendsType(raw, column) ? column : undefined),
      // The other side has declared it, so withholding it here would show a removal that didn't happen.
      withhold: own?.withhold ?? false,
    };
  });
}

/** Fills the gaps in each table's plan. */
export function borrow(
  tables: readonly RawTable[],
  plans: readonly (TablePlan | undefined)[],
  lender: Shape,
): (TablePlan | undefined)[] {
  const nameOf = namer(plans);
  return match(tables, lender.tables).map((table, index) => {
    const own = plans[index];
    if (!own || !table) return own;
    const columns = borrowColumns(tables[index]!, own, table);
    const hasColumns = (replication: Replication): boolean =>
      columnsOf(replication).every((name) => columns.some((plan) => plan?.name === name));
    return {
      name: nameOf(own.name, table),
      columns,
      replication: own.replication ?? (hasColumns(table.replication) ? table.replication : undefined),
    };
  });
}
