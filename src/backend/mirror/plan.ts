// How a declaration maps to PostgreSQL, and what PostgreSQL can't hold.
import { quoted } from '../../common/text.ts';
import { uniqueColumnSets } from '../../declaration/keys.ts';
import { nfc } from '../../declaration/names.ts';
import type { CanonicalType, Table } from '../../declaration/types.ts';
import type { Refusal } from '../../declaration/withhold.ts';
import type { RawTable } from '../../sources/types.ts';

/** Spelled as the catalog gives them back. */
export const MIRROR_TYPES: Record<CanonicalType, string> = {
  bool: 'boolean',
  int16: 'smallint',
  int32: 'integer',
  int64: 'bigint',
  decimal: 'numeric',
  money: 'numeric(19,4)',
  double: 'double precision',
  datetime: 'timestamp without time zone',
  date: 'date',
  bytes: 'bytea',
  guid: 'uuid',
  string: 'text',
};

const SYSTEM_COLUMNS = new Set(['tableoid', 'xmin', 'cmin', 'xmax', 'cmax', 'ctid']);
const MAX_KEY_COLUMNS = 32;

export const mirrorSchema = (restaurantId: string): string => `r_${restaurantId}`;

/** The columns that replication needs to be unique, if it needs any. */
export function replicationKey({ replication }: Table): string[] | undefined {
  return replication.strategy === 'replace_all' ? undefined : replication.key_columns?.map(nfc);
}

/** A key serves an upsert whatever the order of its columns. */
export const isSameKey = (a: readonly string[], b: readonly string[]): boolean =>
  a.length === b.length && a.every((name) => b.includes(name));

/** The columns of each key and unique index that a mirror table has. */
export function uniqueColumns(table: RawTable): string[][] {
  return [...(table.primary_key?.length ? [table.primary_key] : []), ...uniqueColumnSets(table)];
}

export const hasKey = (table: RawTable, key: readonly string[]): boolean =>
  uniqueColumns(table).some((columns) => isSameKey(columns, key));

export function findUnmirrorable(tables: readonly Table[]): Refusal[] {
  const refusals: Refusal[] = [];
  for (const table of tables) {
    const keyLength = replicationKey(table)?.length ?? 0;
    if (keyLength > MAX_KEY_COLUMNS) {
      const reason = `The replication key has ${keyLength} columns, and PostgreSQL holds ${MAX_KEY_COLUMNS} in a key. Use fewer, or replace_all.`;
      refusals.push({ table: table.name, column: '', reason });
    }
    for (const { name } of table.columns) {
      if (!SYSTEM_COLUMNS.has(name)) continue;
      const reason = `PostgreSQL keeps the name ${quoted(name)} for a system column. Withhold the column, or rename it in a scheme.`;
      refusals.push({ table: table.name, column: name, reason });
    }
  }
  return refusals;
}
