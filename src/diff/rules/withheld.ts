import { pointerKeys } from '../../common/json-pointer.ts';
import type { Table } from '../../declaration/types.ts';
import { checkColumns } from '../../declaration/validation/columns.ts';
import type { Refusal } from '../../declaration/withhold.ts';
import { pairByName } from '../changes.ts';

/** Columns that went because they were withheld: their ordinals are unused, and the table's count rose to cover them. */
export function findWithheld(old: Table, next: Table): Refusal[] {
  const rise = (next.withheld_columns ?? 0) - (old.withheld_columns ?? 0);
  if (rise <= 0) return [];
  const { removed, kept } = pairByName(old.columns, next.columns);
  if (kept.length === 0) return [];
  const used = new Set(next.columns.map(({ ordinal }) => ordinal));
  const gone = removed.filter(({ name, ordinal }) => name !== '' && !used.has(ordinal));
  const reason =
    gone.length <= rise
      ? 'The column is withheld, with any key that names it. It still exists at the source.'
      : `The column is probably withheld: withheld_columns covers only ${rise} of the ${gone.length} that went.`;
  // Where the count covers only some, the likeliest are those that a backend would refuse.
  const refused = new Set<number>();
  checkColumns(gone, '', (_code, path) => refused.add(Number(pointerKeys(path)[1])));
  return [...gone.filter((_, index) => refused.has(index)), ...gone.filter((_, index) => !refused.has(index))]
    .slice(0, rise)
    .map(({ name }) => ({ table: old.name, column: name, reason }));
}
