import { grouped } from '../../common/text.ts';
import { LIMITS } from '../limits.ts';
import type { Table } from '../types.ts';
import type { Fault } from './findings.ts';

const past = (count: number, what: string, limit: number): string =>
  `${grouped(count)} ${what} are past the limit of ${grouped(limit)}.`;

export const countColumns = (tables: readonly Table[]): number =>
  tables.reduce((sum, table) => sum + table.columns.length, 0);

/** The limits on how many tables and columns there are. */
export function sizeFaults(tables: readonly Table[]): Fault[] {
  const faults: Fault[] = [];
  const narrow = 'Declare fewer, with --include, --exclude or --scheme.';
  if (tables.length > LIMITS.tables) {
    faults.push({
      code: 'too-many-tables',
      path: '/tables',
      message: `${past(tables.length, 'tables', LIMITS.tables)} ${narrow}`,
    });
  }
  const total = countColumns(tables);
  if (total > LIMITS.columns) {
    faults.push({
      code: 'too-many-total-columns',
      path: '/tables',
      message: `${past(total, 'columns in all', LIMITS.columns)} ${narrow}`,
    });
  }
  for (const [index, { columns }] of tables.entries()) {
    if (columns.length <= LIMITS.columnsPerTable) continue;
    const message = `${past(columns.length, 'columns in one table', LIMITS.columnsPerTable)} Withhold some, or leave the table out.`;
    faults.push({ code: 'too-many-columns', path: `/tables/${index}/columns`, message });
  }
  return faults;
}
