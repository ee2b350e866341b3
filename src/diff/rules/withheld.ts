import type { Table } from '../../declaration/types.ts';
import type { Refusal } from '../../declaration/withhold.ts';
import { pairByName } from '../changes.ts';

/** Columns that went because they were withheld: their ordinals are unused, and the table's count rose to cover them. */
export function findWithheld(old: Table, next: Table): Refusal[] {
  const rise = (next.withheld_columns ?? 0) - (old.withheld_columns ?? 0);
  if (rise <= 0) return [];
  const { removed, kept } = pairByName(old.columns, next.columns);
  if (kept.length === 0) return [];
  const used = new Set(next.columns.map(({ ordinal }) => ordinal));
  return removed
    .filter(({ name, ordinal }) => name !== '' && !used.has(ordinal))
    .slice(0, rise)
    .map(({ name }) => ({
      table: old.name,
      column: name,
      reason: 'The column is withheld, with any key that names it. It still exists at the source.',
    }));
}
