import type { Note } from '../common/notes.ts';
import { seal } from './canonical.ts';
import type { Layout } from './layout.ts';
import { nfc } from './names.ts';
import type { Declaration, ForeignKey, Table, UniqueKey } from './types.ts';

/** A column to withhold or, when `column` is empty, a whole table. */
export interface Refusal {
  table: string;
  column: string;
  reason: string;
}

export interface Thinned {
  tables: Table[];
  /** The tables and columns that went. A refusal that names nothing is not among them. */
  withheld: Refusal[];
  /** The keys and replication that went with them. */
  consequences: Note[];
}

/** Why each name goes, by table and then column. */
type Reasons = Map<string, Map<string, string>>;

function reasonsFor(tables: readonly Table[], refusals: readonly Refusal[]): Reasons {
  const reasons: Reasons = new Map();
  for (const { table, column, reason } of refusals) {
    reasons.getOrInsertComputed(nfc(table), () => new Map()).getOrInsert(nfc(column), reason);
  }
  for (const table of tables) {
    const refused = reasons.get(nfc(table.name));
    if (refused && table.columns.every(({ name }) => refused.has(nfc(name)))) {
      refused.getOrInsert('', 'Every one of its columns is withheld.');
    }
  }
  return reasons;
}

function thinTable(table: Table, reasons: Reasons, { withheld, consequences }: Thinned): Table {
  const refused = reasons.get(nfc(table.name));
  const namesRefused = (names?: readonly string[] | null, among = refused): boolean =>
    among !== undefined && (among.has('') || (names ?? []).some((name) => among.has(nfc(name))));
  const losesTarget = (key: ForeignKey): boolean =>
    namesRefused(key.referenced_columns, reasons.get(nfc(key.referenced_table)));
  if (!refused && !table.foreign_keys?.some(losesTarget)) return table;

  const report = (what: string): void => {
    consequences.push({ reason: 'Left out with the table or column that it names', subject: `${table.name}: ${what}` });
  };
  const keep = <Key extends UniqueKey>(
    keys: Key[] | null,
    noun: string,
    alsoLost?: (key: Key) => boolean,
  ): Key[] | null =>
    keys?.filter((key) => {
      const lost = namesRefused(key.columns) || alsoLost?.(key);
      if (lost) report(`${noun} ${key.name}`);
      return !lost;
    }) ?? null;

  const thinned: Table = {
    ...table,
    columns: table.columns.filter(({ name }) => {
      const reason = refused?.get(nfc(name));
      if (reason !== undefined) withheld.push({ table: table.name, column: name, reason });
      return reason === undefined;
    }),
    unique_keys: keep(table.unique_keys, 'unique key'),
    foreign_keys: keep(table.foreign_keys, 'foreign key', losesTarget),
    indexes: keep(table.indexes, 'index'),
  };
  const removed = table.columns.length - thinned.columns.length;
  if (removed > 0) thinned.withheld_columns = (table.withheld_columns ?? 0) + removed;
  if (namesRefused(table.primary_key)) {
    thinned.primary_key = null;
    report('primary key');
  }
  const { strategy, key_columns, replace_key } = table.replication;
  if (namesRefused(key_columns) || (replace_key && namesRefused([replace_key]))) {
    thinned.replication = { strategy: 'replace_all' };
    report(`${strategy} replication, now replace_all`);
  }
  return thinned;
}

/** Removes the refused tables and columns, and each key that names them. Other ordinals stay. */
export function thin(tables: Table[], refusals: readonly Refusal[]): Thinned {
  if (refusals.length === 0) return { tables, withheld: [], consequences: [] };
  const reasons = reasonsFor(tables, refusals);
  const result: Thinned = { tables: [], withheld: [], consequences: [] };
  for (const table of tables) {
    const reason = reasons.get(nfc(table.name))?.get('');
    if (reason === undefined) result.tables.push(thinTable(table, reasons, result));
    else result.withheld.push({ table: table.name, column: '', reason });
  }
  return result;
}

/** Removes whole tables that nothing refused, and each key that names them. */
export function withoutTables(tables: Table[], unwanted: readonly Table[]): Thinned {
  return thin(
    tables,
    unwanted.map(({ name }) => ({ table: name, column: '', reason: '' })),
  );
}

export interface Withholding extends Omit<Thinned, 'tables'> {
  declaration: Declaration;
}

/** Withholds the refused objects, and reseals. */
export function withhold(declaration: Declaration, refusals: readonly Refusal[], layout: Layout = []): Withholding {
  const { tables, ...report } = thin(declaration.tables, refusals);
  return { declaration: seal({ ...declaration, tables }, layout), ...report };
}

/** All that went, for people. */
export function withholdingNotes({ withheld, consequences }: Omit<Thinned, 'tables'>): Note[] {
  const objects = withheld.map(({ table, column, reason }) => ({
    reason: `Withheld: ${reason.replace(/\.$/, '')}`,
    subject: column === '' ? table : `${table}.${column}`,
  }));
  return [...objects, ...consequences];
}
