import { quoted } from '../../common/text.ts';
import { nfc } from '../names.ts';
import type { ForeignKey, Replication, Table, UniqueKey } from '../types.ts';
import type { Report } from './findings.ts';
import { likelySpelling, nameProblem, unstorable } from './text.ts';

/** The column names of each table, in NFC. */
export type Declared = ReadonlyMap<string, ReadonlySet<string>>;

interface Scope {
  table: string;
  columns: ReadonlySet<string>;
  report: Report;
}

function advice(name: string, known: { has(name: string): boolean }, otherwise: string): string {
  const spelled = likelySpelling(name);
  return known.has(spelled) ? `Use its canonical name, ${quoted(spelled)}.` : otherwise;
}

function checkReference(name: string, path: string, { table, columns, report }: Scope): void {
  if (columns.has(name)) return;
  const problem = unstorable('The name', name);
  if (problem) return report(problem[0], path, problem[1]);
  // Where a table, its columns or their names are missing, that is the cause, and it is reported already.
  if (columns.size === 0 || columns.has('')) return;
  report(
    'undeclared-column',
    path,
    `${quoted(name)} is not a column of ${quoted(table)}. ${advice(name, columns, 'Declare the column, or stop naming it here.')}`,
  );
}

function checkReferences(names: readonly string[], path: string, scope: Scope): void {
  const seen = new Set<string>();
  for (const [index, name] of names.map(nfc).entries()) {
    if (seen.has(name))
      scope.report(
        'repeated-key-column',
        `${path}/${index}`,
        `${quoted(name)} is named twice in one key. Name it once.`,
      );
    else checkReference(name, `${path}/${index}`, scope);
    seen.add(name);
  }
}

function checkKeyList(keys: readonly UniqueKey[] | null, path: string, noun: string, scope: Scope): void {
  const seen = new Set<string>();
  for (const [index, key] of keys?.entries() ?? []) {
    const name = nfc(key.name);
    const problem = nameProblem(name);
    if (problem) scope.report(problem[0], `${path}/${index}/name`, problem[1]);
    else if (seen.has(name))
      scope.report(
        'duplicate-key',
        `${path}/${index}/name`,
        `The ${noun} ${quoted(name)} is declared twice. Remove or rename one.`,
      );
    seen.add(name);
    if (key.columns.length === 0)
      scope.report(
        'empty-key',
        `${path}/${index}/columns`,
        `The ${noun} ${quoted(name)} has no columns. List them, or remove it.`,
      );
    checkReferences(key.columns, `${path}/${index}/columns`, scope);
  }
}

function checkTarget(key: ForeignKey, path: string, declared: Declared, report: Report): void {
  const table = nfc(key.referenced_table);
  const columns = declared.get(table);
  checkReferences(key.referenced_columns, `${path}/referenced_columns`, {
    table,
    columns: columns ?? new Set(),
    report,
  });
  if (!columns && !declared.has('')) {
    report(
      'undeclared-table',
      `${path}/referenced_table`,
      `The table ${quoted(table)} is not declared. ${advice(table, declared, 'Declare it, or remove the foreign key.')}`,
    );
  }
  if (key.columns.length > 0 && key.columns.length !== key.referenced_columns.length) {
    report(
      'column-count-mismatch',
      `${path}/referenced_columns`,
      `The foreign key has ${key.columns.length} of its own columns and ${key.referenced_columns.length} referenced. Pair them one to one.`,
    );
  }
}

function checkReplication({ strategy, key_columns, replace_key }: Replication, path: string, scope: Scope): void {
  if (key_columns?.length) checkReferences(key_columns, `${path}/key_columns`, scope);
  else if (strategy === 'upsert' || strategy === 'replace_groups') {
    scope.report(
      'missing-key-columns',
      `${path}/key_columns`,
      `${strategy} needs key_columns. List the columns that identify a row, or use replace_all.`,
    );
  }
  if (replace_key) checkReference(nfc(replace_key), `${path}/replace_key`, scope);
  else if (strategy === 'replace_groups') {
    scope.report(
      'missing-replace-key',
      `${path}/replace_key`,
      'replace_groups needs a replace_key. Name the column that groups the rows, or use upsert.',
    );
  }
}

export function checkKeys(
  table: Table,
  path: string,
  columns: ReadonlySet<string>,
  declared: Declared,
  report: Report,
): void {
  const scope = { table: table.name, columns, report };
  checkReferences(table.primary_key ?? [], `${path}/primary_key`, scope);
  checkKeyList(table.unique_keys, `${path}/unique_keys`, 'unique key', scope);
  checkKeyList(table.foreign_keys, `${path}/foreign_keys`, 'foreign key', scope);
  checkKeyList(table.indexes, `${path}/indexes`, 'index', scope);
  for (const [index, key] of table.foreign_keys?.entries() ?? [])
    checkTarget(key, `${path}/foreign_keys/${index}`, declared, report);
  checkReplication(table.replication, `${path}/replication`, scope);
}
