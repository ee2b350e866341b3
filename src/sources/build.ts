// From what a dialect read to a declaration: selection, naming, ranking, replication and withholding.
import type { Note } from '../common/notes.ts';
import { compareBytes, quoted } from '../common/text.ts';
import type { Declaration, Shape, Table } from '../declaration/types.ts';
import { checkTables } from '../declaration/validation/tables.ts';
import { thin, withholdingNotes, type Refusal } from '../declaration/withhold.ts';
import { chooseTables } from './choose.ts';
import { buildColumns, isUnfitName, reasonToWithhold, UNFIT_NAME } from './columns.ts';
import { blankDeclaration, withIdentity } from './identity.ts';
import { buildKeys, chooseReplication, type NamedTable } from './keys.ts';
import type { TablePlan } from './plan.ts';
import { invalidScheme } from './scheme.ts';
import { nothingSelected } from './selection.ts';
import type { RawSchema, SourceOptions } from './types.ts';

type PlannedTable = NamedTable & { plan: TablePlan };

function selectTables(
  { tables }: RawSchema,
  options: SourceOptions,
  lender: Shape | undefined,
  notes: Note[],
): PlannedTable[] {
  const sourceTypes = new Map<string, string>();
  const selected = chooseTables(tables, options, lender).flatMap((choice) => {
    const { raw } = choice;
    if ('plan' in choice && raw.columns.length > 0)
      return { ...choice, columns: buildColumns(raw, choice.plan.columns ?? [], sourceTypes, notes) };
    notes.push({
      reason: `Left out, because ${'plan' in choice ? 'it has no columns' : choice.leftOutBecause}`,
      subject: raw.name,
    });
    return [];
  });
  return selected.sort((a, b) => compareBytes(a.name, b.name));
}

function refusalsFor(tables: readonly PlannedTable[]): Refusal[] {
  const refusals: Refusal[] = [];
  const unfit = new Map<string, boolean>();
  for (const { raw, name, columns, plan } of tables) {
    if (isUnfitName(raw.name)) refusals.push({ table: name, column: '', reason: UNFIT_NAME });
    columns.forEach((column, index) => {
      const reason = reasonToWithhold(column, plan.columns?.[index], unfit);
      if (reason) refusals.push({ table: name, column: column.name, reason });
    });
  }
  return refusals;
}

function checkSchemeReplication(tables: readonly Table[]): void {
  checkTables(tables, (_code, path, message) => {
    const [, , index, member] = path.split('/');
    if (member === 'replication')
      throw invalidScheme(
        `The scheme's replication for ${quoted(tables[Number(index)]!.source_name)} is wrong. ${message}`,
      );
  });
}

/** The result is not sealed yet. `lender` is the other side of a diff, which supplies what a database can't tell. */
export function buildDeclaration(
  raw: RawSchema,
  options: SourceOptions = {},
  lender?: Shape,
): { declaration: Declaration; notes: Note[]; withheld: Refusal[] } {
  const notes = [...raw.notes];
  const selected = selectTables(raw, options, lender, notes);
  const bySourceName = new Map(selected.map((table) => [table.raw.name, table]));
  const whole = selected.map((table): Table => {
    const { name, columns, plan } = table;
    const keys = buildKeys(table, bySourceName, notes);
    return {
      name,
      source_name: table.raw.name,
      kind: table.raw.kind,
      columns,
      ...keys,
      replication: plan.replication ?? chooseReplication(keys, columns),
    };
  });
  if (options.scheme) checkSchemeReplication(whole);

  const { tables, ...withholding } = thin(whole, refusalsFor(selected));
  if (tables.length === 0) throw nothingSelected(raw.tables.map(({ name }) => name));

  const { product, product_version } = lender?.source ?? { product: 'unknown', product_version: 'unknown' };
  const blank = blankDeclaration({
    dialect: raw.dialect,
    product,
    product_version,
    database_schema: raw.databaseSchema,
  });
  return {
    declaration: { ...withIdentity(blank, options), tables },
    notes: [...notes, ...withholdingNotes(withholding)],
    withheld: withholding.withheld,
  };
}
