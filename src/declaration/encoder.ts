// The second half of canonicalization: the one place that writes hashed bytes.
import { SchemasnapError } from '../common/errors.ts';
import { escaperFor } from './escape.ts';
import type { Layout } from './layout.ts';
import { normalizeSource } from './normalize.ts';
import type { Column, ForeignKey, Index, Replication, Shape, Table, UniqueKey } from './types.ts';

export interface Encoder {
  /** All that comes before the first table. */
  opening(shape: Shape): string;
  /** A table that is already normalized. */
  table(table: Table): string;
  closing: string;
}

/** Encoded values in the contract's order. `undefined` leaves a member out. */
type Members = Record<string, string | undefined>;

function integer(value: number): number {
  if (Number.isSafeInteger(value)) return value;
  throw new SchemasnapError(
    'input',
    'inexact-number',
    `The number ${value} is not a whole number below 2^53, so it can't be hashed exactly. Correct it, or leave the field out.`,
  );
}

/** Columns are nearly all of the bytes, so they are written without building an object for each. */
function columnWriter(layout: Layout, escape: (text: string) => string): (column: Column) => string {
  const contractOrder = layout.includes('contract-order');
  const sourceNames = layout.includes('hash-source-names');
  const omitZero = layout.includes('omit-zero');
  // A column starts with `name` in the contract's order and ends with `type` in byte order, so the comma goes on the other side.
  const member = (key: string, value: string | number | boolean): string =>
    contractOrder ? `,"${key}":${value}` : `"${key}":${value},`;

  const boundWriter = (key: string): ((value?: number | null) => string) => {
    const missing = layout.includes('null-optionals') ? member(key, 'null') : '';
    const written = new Map<number, string>();
    const write = (value: number): string => (omitZero && value === 0 ? '' : member(key, integer(value)));
    return (value) => (value == null ? missing : written.getOrInsertComputed(value, write));
  };
  const [maxLengthOf, precisionOf, scaleOf] = [
    boundWriter('max_length'),
    boundWriter('precision'),
    boundWriter('scale'),
  ];
  const isGenerated = layout.includes('omit-generated') ? '' : member('generated', true);
  const notGenerated = layout.includes('always-generated') ? member('generated', false) : '';
  const isNullable = member('nullable', true);
  const notNullable = layout.includes('omit-false') ? '' : member('nullable', false);

  return (column) => {
    const name = escape(column.name);
    const sourceName = sourceNames ? member('source_name', `"${escape(column.source_name)}"`) : '';
    const ordinal = integer(column.ordinal);
    const type = escape(column.type);
    const sourceType = escape(column.source_type);
    const nullable = column.nullable ? isNullable : notNullable;
    const maxLength = maxLengthOf(column.max_length);
    const digits = precisionOf(column.precision) + scaleOf(column.scale);
    const generated = column.generated ? isGenerated : notGenerated;
    return contractOrder
      ? `{"name":"${name}"${sourceName},"ordinal":${ordinal},"type":"${type}","source_type":"${sourceType}"${nullable}${maxLength}${digits}${generated}}`
      : `{${generated}${maxLength}"name":"${name}",${nullable}"ordinal":${ordinal},${digits}${sourceName}"source_type":"${sourceType}","type":"${type}"}`;
  };
}

function array<T>(items: readonly T[], write: (item: T) => string): string {
  let text = '';
  for (const item of items) text += text === '' ? write(item) : `,${write(item)}`;
  return `[${text}]`;
}

export function createEncoder(layout: Layout): Encoder {
  const escape = escaperFor(layout);
  const string = (text: string): string => `"${escape(text)}"`;
  const column = columnWriter(layout, escape);

  const object = (members: Members): string => {
    const keys = Object.keys(members);
    let text = '';
    for (const key of layout.includes('contract-order') ? keys : keys.sort()) {
      if (members[key] !== undefined) text += `${text === '' ? '' : ','}"${key}":${members[key]}`;
    }
    return `{${text}}`;
  };

  const keyList = <T>(items: readonly T[] | null, write: (item: T) => string): string | undefined => {
    if (items?.length) return array(items, write);
    if (layout.includes('omit-empty')) return undefined;
    return items && !layout.includes('empty-as-null') ? '[]' : 'null';
  };

  const keyMembers = (key: UniqueKey): Members => ({ name: string(key.name), columns: array(key.columns, string) });
  const uniqueKey = (key: UniqueKey): string => object(keyMembers(key));
  const foreignKey = (key: ForeignKey): string =>
    object({
      ...keyMembers(key),
      referenced_table: string(key.referenced_table),
      referenced_columns: array(key.referenced_columns, string),
    });
  const index = (key: Index): string =>
    object({ ...keyMembers(key), unique: key.unique ? 'true' : layout.includes('omit-false') ? undefined : 'false' });

  const replication = ({ strategy, key_columns, replace_key }: Replication): string => {
    const full = layout.includes('full-replication');
    return object({
      strategy: string(strategy),
      key_columns: key_columns || full ? array(key_columns ?? [], string) : undefined,
      replace_key: replace_key || full ? string(replace_key ?? '') : undefined,
    });
  };

  return {
    opening(shape) {
      const { dialect, product, product_version, database_schema } = normalizeSource(shape.source, layout);
      const source = object({
        dialect: string(dialect),
        product: string(product),
        product_version: string(product_version),
        database_schema: string(database_schema),
      });
      return `{"format_version":${integer(shape.format_version)},"source":${source},"tables":[`;
    },
    table: (table) =>
      object({
        name: string(table.name),
        source_name: layout.includes('hash-source-names') ? string(table.source_name) : undefined,
        kind: string(table.kind),
        columns: array(table.columns, column),
        primary_key: keyList(table.primary_key, string),
        unique_keys: keyList(table.unique_keys, uniqueKey),
        foreign_keys: keyList(table.foreign_keys, foreignKey),
        indexes: keyList(table.indexes, index),
        replication: replication(table.replication),
        withheld_columns:
          layout.includes('hash-withheld') && (table.withheld_columns ?? 0) > 0
            ? `${table.withheld_columns}`
            : undefined,
      }),
    closing: layout.includes('trailing-newline') ? ']}\n' : ']}',
  };
}
