export const DIALECTS = ['mssql', 'postgresql', 'mysql', 'dbf'] as const;
export type Dialect = (typeof DIALECTS)[number];

export type CanonicalType =
  | 'bool'
  | 'int16'
  | 'int32'
  | 'int64'
  | 'decimal'
  | 'money'
  | 'double'
  | 'datetime'
  | 'date'
  | 'bytes'
  | 'guid'
  | 'string';

export interface Column {
  name: string;
  source_name: string;
  ordinal: number;
  type: CanonicalType;
  source_type: string;
  nullable: boolean;
  max_length?: number | null;
  precision?: number | null;
  scale?: number | null;
  generated?: boolean | null;
  default_expression?: string | null;
  comment?: string | null;
}

export interface UniqueKey {
  name: string;
  columns: string[];
}

export interface Index extends UniqueKey {
  unique: boolean;
}

export interface ForeignKey extends UniqueKey {
  referenced_table: string;
  referenced_columns: string[];
}

export interface Replication {
  strategy: 'upsert' | 'replace_groups' | 'replace_all';
  key_columns?: string[] | null;
  replace_key?: string | null;
}

/** In each list, `[]` says that none exist and `null` that they were not collected. */
export interface Keys {
  primary_key: string[] | null;
  unique_keys: UniqueKey[] | null;
  foreign_keys: ForeignKey[] | null;
  indexes: Index[] | null;
}

export const KEY_LISTS = ['primary_key', 'unique_keys', 'foreign_keys', 'indexes'] as const;

export interface Table extends Keys {
  name: string;
  source_name: string;
  kind: 'table' | 'view';
  columns: Column[];
  replication: Replication;
  withheld_columns?: number | null;
}

export interface Source {
  dialect: string;
  product?: string | null;
  product_version?: string | null;
  database_schema?: string | null;
}

/** The part of a declaration that its digest covers. */
export interface Shape {
  format_version: number;
  source: Source;
  tables: Table[];
}

export interface Declaration extends Shape {
  snapshot_id: string;
  schema_hash: string;
  captured_at: string;
  venue_id: string;
  device_id: string;
  agent_version: string;
}
