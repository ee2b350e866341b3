import { quoted } from '../../common/text.ts';
import { LIMITS } from '../limits.ts';
import { nfc } from '../names.ts';
import type { Table } from '../types.ts';
import { checkColumns } from './columns.ts';
import type { Report } from './findings.ts';
import { checkKeys } from './keys.ts';
import { nameProblem, textProblem } from './text.ts';

export function checkTables(tables: readonly Table[], report: Report): void {
  const declared = new Map<string, Set<string>>();
  const columnNames = tables.map((table, index) => {
    const path = `/tables/${index}`;
    const name = nfc(table.name);
    if (name !== '' && declared.has(name))
      report('duplicate-table', `${path}/name`, `The table ${quoted(name)} is declared twice. Remove or rename one.`);
    for (const [field, problem] of [
      ['name', nameProblem(name)],
      ['source_name', textProblem('source_name', table.source_name, LIMITS.sourceTextBytes)],
    ] as const) {
      if (problem) report(problem[0], `${path}/${field}`, problem[1]);
    }
    if (table.columns.length === 0)
      report('no-columns', `${path}/columns`, 'The table has no columns. Declare them, or leave the table out.');
    const columns = checkColumns(table.columns, path, report);
    declared.getOrInsert(name, columns);
    return columns;
  });
  for (const [index, table] of tables.entries())
    checkKeys(table, `/tables/${index}`, columnNames[index]!, declared, report);
}
