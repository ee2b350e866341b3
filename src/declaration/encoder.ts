// The second half of canonicalization: the one place that writes hashed bytes. It builds objects whose members are
// in order, `undefined` where one is left out, and lets the native JSON.stringify write them.
import { SchemasnapError } from '../common/errors.ts';
import { escaperFor } from './escape.ts';
import type { Layout } from './layout.ts';
import { normalizeSource } from './normalize.ts';
import type { Column, Shape, Table } from './types.ts';

export interface Encoder {
  /** All that comes before the first table. */
  opening(shape: Shape): string;
  /** A table that is already normalized. */
  table(table: Table): string;
  closing: string;
}

function integer(value: number): number {
  if (Number.isSafeInteger(value)) return value;
  throw new SchemasnapError(
    'input',
    'inexact-number',
    `The number ${value} is not a whole number below 2^53, so it can't be hashed exactly. Correct it, or leave the field out.`,
  );
}

/** Columns are nearly all of the bytes, so both of their orders are spelled out, and nothing is sorted. */
function columnProjection(layout: Layout): (column: Column) => object {
  const contractOrder = layout.includes('contract-order');
  const sourceNames = layout.includes('hash-source-names');
  const missing = layout.includes('null-optionals') ? null : undefined;
  const zero = layout.includes('omit-zero') ? undefined : 0;
  const notNullable = layout.includes('omit-false') ? undefined : false;
  const isGenerated = layout.includes('omit-generated') ? undefined : true;
  const notGenerated = layout.includes('always-generated') ? false : undefined;
  const bound = (value?: number | null): number | null | undefined =>
    value == null ? missing : value === 0 ? zero : integer(value);

  return (column) => {
    const { name, type, source_type } = column;
    const source_name = sourceNames ? column.source_name : undefined;
    const ordinal = integer(column.ordinal);
    const nullable = column.nullable ? true : notNullable;
    const max_length = bound(column.max_length);
    const precision = bound(column.precision);
    const scale = bound(column.scale);
    const generated = column.generated ? isGenerated : notGenerated;
    return contractOrder
      ? { name, source_name, ordinal, type, source_type, nullable, max_length, precision, scale, generated }
      : { generated, max_length, name, nullable, ordinal, precision, scale, source_name, source_type, type };
  };
}

/** Takes members in the order of the contract's example. */
function ordered(members: Record<string, unknown>, layout: Layout): object {
  if (layout.includes('contract-order')) return members;
  const sorted: Record<string, unknown> = {};
  for (const key of Object.keys(members).sort()) sorted[key] = members[key];
  return sorted;
}

function tableProjection(layout: Layout): (table: Table) => object {
  const column = columnProjection(layout);
  const notUnique = layout.includes('omit-false') ? undefined : false;
  const full = layout.includes('full-replication');
  const keyList = (items?: unknown[] | null): unknown[] | null | undefined => {
    if (items?.length) return items;
    if (layout.includes('omit-empty')) return undefined;
    return items && !layout.includes('empty-as-null') ? items : null;
  };

  return ({ replication: { strategy, key_columns, replace_key }, ...table }) => {
    const members = {
      name: table.name,
      source_name: layout.includes('hash-source-names') ? table.source_name : undefined,
      kind: table.kind,
      columns: table.columns.map(column),
      primary_key: keyList(table.primary_key),
      unique_keys: keyList(table.unique_keys?.map(({ name, columns }) => ordered({ name, columns }, layout))),
      foreign_keys: keyList(
        table.foreign_keys?.map(({ name, columns, referenced_table, referenced_columns }) =>
          ordered({ name, columns, referenced_table, referenced_columns }, layout),
        ),
      ),
      indexes: keyList(
        table.indexes?.map(({ name, columns, unique }) =>
          ordered({ name, columns, unique: unique || notUnique }, layout),
        ),
      ),
      replication: ordered(
        full
          ? { strategy, key_columns: key_columns ?? [], replace_key: replace_key ?? '' }
          : { strategy, key_columns, replace_key },
        layout,
      ),
      withheld_columns:
        layout.includes('hash-withheld') && (table.withheld_columns ?? 0) > 0 ? table.withheld_columns : undefined,
    };
    return ordered(members, layout);
  };
}

export function createEncoder(layout: Layout): Encoder {
  const escape = escaperFor(layout);
  const project = tableProjection(layout);
  return {
    opening(shape) {
      const source = escape(JSON.stringify(ordered(normalizeSource(shape.source, layout), layout)));
      return `{"format_version":${integer(shape.format_version)},"source":${source},"tables":[`;
    },
    table: (table) => escape(JSON.stringify(project(table))),
    closing: layout.includes('trailing-newline') ? ']}\n' : ']}',
  };
}
