// Plain SQL that 2005 accepts at any compatibility level. Names are in lower case, for case-sensitive collations.
// No two text columns meet, so no collations conflict, and nothing that a user typed is part of a statement.
import type { Size } from './types.ts';

/** Runs several statements in one round trip, and gives the rows of each `SELECT`. */
export type RunBatch = (sql: string) => Promise<unknown[][]>;

export interface ServerRow {
  product_version: string;
  database_name: string;
}

export const SERVER = `
  SELECT CAST(SERVERPROPERTY('ProductVersion') AS nvarchar(128)) AS product_version, DB_NAME() AS database_name`;

export const USER_DATABASES = 'SELECT d.name FROM sys.databases d WHERE d.database_id > 4 ORDER BY d.name';

/** In a deadlock, the till's own work wins. */
export const settings = (lockMilliseconds: number): string =>
  `SET LOCK_TIMEOUT ${lockMilliseconds}; SET DEADLOCK_PRIORITY LOW`;

const IS_TABLE_OR_VIEW = `o.type IN ('U', 'V')`;

export interface SchemaRow {
  schema_id: number;
  name: string;
  table_count: number;
  can_view: number | null;
  can_select: number | null;
}

/** A `DENY` that applies to this login, and may hide tables from it. */
export interface DenialRow {
  /** 0 is the database, 1 an object that the login can't see, and 3 a schema. */
  class: 0 | 1 | 3;
  major_id: number;
  permission_name: 'SELECT' | 'VIEW DEFINITION' | 'CONTROL';
}

export type AccessRows = [SchemaRow[], DenialRow[], [{ name: string }]];

/** One statement for each member of `AccessRows`. */
export const ACCESS_QUERIES = [
  `SELECT s.schema_id, s.name,
     (SELECT COUNT(*) FROM sys.objects o
      WHERE o.schema_id = s.schema_id AND ${IS_TABLE_OR_VIEW} AND o.is_ms_shipped = 0) AS table_count,
     HAS_PERMS_BY_NAME(QUOTENAME(s.name), 'SCHEMA', 'VIEW DEFINITION') AS can_view,
     HAS_PERMS_BY_NAME(QUOTENAME(s.name), 'SCHEMA', 'SELECT') AS can_select
   FROM sys.schemas s
   ORDER BY s.name`,

  `SELECT p.class, p.major_id, p.permission_name
   FROM sys.database_permissions p
   WHERE p.state = 'D' AND p.minor_id = 0 AND p.permission_name IN ('SELECT', 'VIEW DEFINITION', 'CONTROL')
     AND (p.grantee_principal_id = DATABASE_PRINCIPAL_ID() OR IS_MEMBER(USER_NAME(p.grantee_principal_id)) = 1)
     AND (p.class IN (0, 3) OR (p.class = 1 AND p.major_id > 0
       AND NOT EXISTS (SELECT 1 FROM sys.objects o WHERE o.object_id = p.major_id)))`,

  'SELECT USER_NAME() AS name',
];

export interface TypeRow {
  user_type_id: number;
  name: string;
  is_user_defined: boolean;
  is_assembly_type: boolean;
}

export interface TableRow {
  object_id: number;
  name: string;
  /** Padded to two characters. */
  type: 'U ' | 'V ';
  is_ms_shipped: boolean;
  tool_marks: number;
}

export interface ColumnRow extends Size {
  object_id: number;
  column_id: number;
  name: string;
  system_type_id: number;
  user_type_id: number;
  is_nullable: boolean;
  is_computed: boolean;
  /** `null` before 2016. */
  is_hidden: number | null;
}

/** A column's default or comment. A login with `SELECT` alone gets no text for a default. */
interface DetailRow {
  object_id: number;
  column_id: number;
  detail: string | null;
}

/** One key column of an index, or the whole of an index that has none. */
export interface IndexRow {
  object_id: number;
  index_id: number;
  name: string;
  is_primary_key: boolean;
  is_unique_constraint: boolean;
  is_unique: boolean;
  is_disabled: boolean;
  is_hypothetical: boolean;
  has_filter?: boolean;
  is_system_named: boolean | null;
  column_id: number | null;
}

/** One column pair of a foreign key. */
export interface ForeignKeyRow {
  object_id: number;
  name: string;
  is_system_named: boolean;
  parent_object_id: number;
  parent_column_id: number;
  referenced_object_id: number;
  referenced_column_id: number;
}

export type CatalogRows = [TypeRow[], TableRow[], ColumnRow[], DetailRow[], DetailRow[], IndexRow[], ForeignKeyRow[]];

const FILTERED_INDEXES_SINCE = 10;

/** One statement for each member of `CatalogRows`. */
export function catalogQueries(schemaId: number, majorVersion: number): string[] {
  const inSchema = `o.schema_id = ${schemaId} AND ${IS_TABLE_OR_VIEW}`;
  return [
    'SELECT t.user_type_id, t.name, t.is_user_defined, t.is_assembly_type FROM sys.types t',

    `SELECT o.object_id, o.name, o.type, o.is_ms_shipped,
       (SELECT COUNT(*) FROM sys.extended_properties p
        WHERE p.class = 1 AND p.major_id = o.object_id AND p.minor_id = 0
          AND p.name = 'microsoft_database_tools_support') AS tool_marks
     FROM sys.objects o
     WHERE ${inSchema}
     ORDER BY o.name`,

    `SELECT c.object_id, c.column_id, c.name, c.system_type_id, c.user_type_id, c.max_length, c.[precision], c.scale,
       c.is_nullable, c.is_computed, COLUMNPROPERTY(c.object_id, c.name, 'IsHidden') AS is_hidden
     FROM sys.columns c JOIN sys.objects o ON o.object_id = c.object_id
     WHERE ${inSchema}
     ORDER BY c.object_id, c.column_id`,

    `SELECT d.parent_object_id AS object_id, d.parent_column_id AS column_id, d.definition AS detail
     FROM sys.default_constraints d JOIN sys.objects o ON o.object_id = d.parent_object_id
     WHERE ${inSchema}`,

    `SELECT p.major_id AS object_id, p.minor_id AS column_id, CAST(p.value AS nvarchar(max)) AS detail
     FROM sys.extended_properties p JOIN sys.objects o ON o.object_id = p.major_id
     WHERE p.class = 1 AND p.minor_id > 0 AND p.name = 'MS_Description' AND ${inSchema}`,

    `SELECT i.object_id, i.index_id, i.name, i.is_primary_key, i.is_unique_constraint, i.is_unique, i.is_disabled,
       i.is_hypothetical, ${majorVersion >= FILTERED_INDEXES_SINCE ? 'i.has_filter, ' : ''}k.is_system_named, c.column_id
     FROM sys.indexes i JOIN sys.objects o ON o.object_id = i.object_id
       LEFT JOIN sys.key_constraints k ON k.parent_object_id = i.object_id AND k.unique_index_id = i.index_id
       LEFT JOIN sys.index_columns c ON c.object_id = i.object_id AND c.index_id = i.index_id AND c.key_ordinal > 0
     WHERE i.index_id > 0 AND ${inSchema}
     ORDER BY i.object_id, i.index_id, c.key_ordinal`,

    `SELECT k.object_id, k.name, k.is_system_named, c.parent_object_id, c.parent_column_id,
       c.referenced_object_id, c.referenced_column_id
     FROM sys.foreign_keys k JOIN sys.objects o ON o.object_id = k.parent_object_id
       JOIN sys.foreign_key_columns c ON c.constraint_object_id = k.object_id
     WHERE ${inSchema}
     ORDER BY k.object_id, c.constraint_column_id`,
  ];
}
