// Which of a source's tables are declared, and under what names.
import { NOT_COLLECTED } from '../declaration/keys.ts';
import type { Shape } from '../declaration/types.ts';
import { borrow } from './borrow.ts';
import { canonicalNames } from './naming.ts';
import { planFromScheme, type TablePlan } from './plan.ts';
import { tableFilter } from './selection.ts';
import type { RawTable, ReadOptions, SourceOptions } from './types.ts';

type Choice = { raw: RawTable } & ({ name: string; plan: TablePlan } | { leftOutBecause: string });

export function chooseTables(tables: readonly RawTable[], options: SourceOptions, lender?: Shape): Choice[] {
  const own = options.scheme ? planFromScheme(tables, options.scheme, options.exclude) : tables.map(() => ({}));
  const plans: (TablePlan | undefined)[] = lender ? borrow(tables, own, lender) : own;
  // Naming comes before selection, so that a filter never renames the tables that it keeps.
  const names = canonicalNames(
    tables.map(({ name }) => name),
    plans.map((plan) => plan?.name),
  );
  const isSelected = tableFilter(options);
  return tables.map((raw, index) => {
    const [plan, name] = [plans[index], names[index]!];
    if (!isSelected(raw.name, name)) return { raw, leftOutBecause: 'of --include or --exclude' };
    return plan ? { raw, name, plan } : { raw, leftOutBecause: "the scheme doesn't list it" };
  });
}

/** A table that was not read. Its name still counts in selection and naming. */
export function unreadTable(name: string): RawTable {
  return { name, kind: 'table', columns: [], ...NOT_COLLECTED };
}

/** Lets a reader learn that choice from the names alone. */
export function selector(options: SourceOptions, lender?: Shape): ReadOptions['select'] {
  return (sourceNames) =>
    new Set(
      chooseTables(sourceNames.map(unreadTable), options, lender).flatMap((choice) =>
        'plan' in choice ? choice.raw.name : [],
      ),
    );
}
