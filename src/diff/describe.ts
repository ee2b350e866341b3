// Words for the parts of a table, shared by the rules and the reports.
import type { Column, ForeignKey, Replication } from '../declaration/types.ts';

export const describeColumns = (names: readonly string[]): string => `(${names.join(', ')})`;

/** The canonical type with its bounds, such as `decimal(18,2)`. */
export function describeType({ type, max_length, precision, scale }: Column): string {
  const length = max_length == null ? '' : `(${max_length})`;
  const digits = scale == null ? (precision == null ? '' : `(${precision})`) : `(${precision ?? '*'},${scale})`;
  return type + length + digits;
}

export function describeForeignKey(key: ForeignKey): string {
  return `${describeColumns(key.columns)} to ${key.referenced_table} ${describeColumns(key.referenced_columns)}`;
}

export function describeReplication({ strategy, key_columns, replace_key }: Replication): string {
  return (
    strategy +
    (key_columns?.length ? ` on ${describeColumns(key_columns)}` : '') +
    (replace_key ? ` by ${replace_key}` : '')
  );
}
