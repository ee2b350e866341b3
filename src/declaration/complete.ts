// People hash and diff broken payloads to diagnose them. This gives such a payload the right types, as Go's
// decoder would: a field that is missing takes its zero value, and an unknown one is dropped.
import { isRecord } from '../common/json.ts';
import type { CanonicalType, Column, Declaration, Replication, Table, UniqueKey } from './types.ts';

type Fields = Record<string, unknown>;

const fields = (value: unknown): Fields => (isRecord(value) ? value : {});
const optionalText = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
const text = (value: unknown): string => optionalText(value) ?? '';
const optionalInteger = (value: unknown): number | undefined =>
  Number.isInteger(value) ? (value as number) : undefined;
const list = <T>(value: unknown, item: (value: unknown) => T): T[] | null =>
  Array.isArray(value) ? value.map(item) : null;
const objects = <T>(value: unknown, item: (value: Fields) => T): T[] | null =>
  list(value, (each) => item(fields(each)));
const names = (value: unknown): string[] => list(value, text) ?? [];

const key = (raw: Fields): UniqueKey => ({ name: text(raw.name), columns: names(raw.columns) });

function column(raw: Fields): Column {
  return {
    name: text(raw.name),
    source_name: text(raw.source_name),
    ordinal: optionalInteger(raw.ordinal) ?? 0,
    type: text(raw.type) as CanonicalType,
    source_type: text(raw.source_type),
    nullable: raw.nullable === true,
    max_length: optionalInteger(raw.max_length),
    precision: optionalInteger(raw.precision),
    scale: optionalInteger(raw.scale),
    generated: raw.generated === true || undefined,
    default_expression: optionalText(raw.default_expression),
    comment: optionalText(raw.comment),
  };
}

function table(raw: Fields): Table {
  const replication = fields(raw.replication);
  return {
    name: text(raw.name),
    source_name: text(raw.source_name),
    kind: text(raw.kind) as Table['kind'],
    columns: objects(raw.columns, column) ?? [],
    primary_key: list(raw.primary_key, text),
    unique_keys: objects(raw.unique_keys, key),
    foreign_keys: objects(raw.foreign_keys, (each) => ({
      ...key(each),
      referenced_table: text(each.referenced_table),
      referenced_columns: names(each.referenced_columns),
    })),
    indexes: objects(raw.indexes, (each) => ({ ...key(each), unique: each.unique === true })),
    replication: {
      strategy: text(replication.strategy) as Replication['strategy'],
      key_columns: list(replication.key_columns, text) ?? undefined,
      replace_key: optionalText(replication.replace_key),
    },
    withheld_columns: optionalInteger(raw.withheld_columns),
  };
}

export function complete(value: unknown): Declaration {
  const raw = fields(value);
  const source = fields(raw.source);
  return {
    format_version: optionalInteger(raw.format_version) ?? 0,
    snapshot_id: text(raw.snapshot_id),
    schema_hash: text(raw.schema_hash),
    captured_at: text(raw.captured_at),
    venue_id: text(raw.venue_id),
    device_id: text(raw.device_id),
    agent_version: text(raw.agent_version),
    source: {
      dialect: text(source.dialect),
      product: optionalText(source.product),
      product_version: optionalText(source.product_version),
      database_schema: optionalText(source.database_schema),
    },
    tables: objects(raw.tables, table) ?? [],
  };
}
