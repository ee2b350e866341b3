// These read pg_catalog, since information_schema hides keys from a read-only role and is far slower.

export const identifier = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** Safe whatever `standard_conforming_strings` is. */
const literal = (text: string): string => `E'${text.replaceAll('\\', '\\\\').replaceAll("'", "''")}'`;

const IS_TABLE_OR_VIEW = `c.relkind IN ('r', 'p', 'f', 'v', 'm')`;
const IS_IN_EXTENSION = `EXISTS (
  SELECT FROM pg_depend d WHERE d.classid = 'pg_class'::regclass AND d.objid = c.oid AND d.deptype = 'e')`;

/** So that no role's settings change how types and defaults are spelled. */
export const SETTINGS = `
  SET LOCAL search_path = pg_catalog, pg_temp;
  SET LOCAL quote_all_identifiers = off;
  SET LOCAL standard_conforming_strings = on;
  SET LOCAL datestyle = 'ISO, MDY';
  SET LOCAL intervalstyle = postgres;
  SET LOCAL timezone = 'UTC';
  SET LOCAL bytea_output = hex;
  SET LOCAL extra_float_digits = 1;
  SET LOCAL lc_monetary = 'C';
  SET LOCAL jit = off`;

export interface TableRow {
  name: string;
  relkind: string;
  left_out: 'partition' | 'extension' | null;
  /** Parallel lists, which PostgreSQL builds and Node.js parses fastest. Keys number them from 1. */
  names: string[] | null;
  /** A line each, though a quoted name may span lines. */
  types: string | null;
  /** A letter each: `r` for required, `n` for nullable, `d` for dropped. */
  states: string | null;
}

export interface DomainRow {
  name: string;
  base: string;
  required: boolean;
}

/** A column's default, generation expression or comment. Few columns have any. */
export interface DetailRow {
  table: string;
  column: string;
  /** `unchecked` is a NOT NULL that is NOT VALID (PostgreSQL 18 on), so older rows may hold nulls. */
  kind: 'default' | 'generated' | 'comment' | 'unchecked';
  text: string | null;
}

export interface IndexRow {
  table: string;
  name: string;
  constraint: 'p' | 'u' | null;
  unique: boolean;
  valid: boolean;
  /** 0 stands for an expression. */
  columns: number[];
}

interface ForeignKeyRow {
  table: string;
  name: string;
  columns: number[];
  referenced_table: string;
  referenced_columns: number[];
  same_schema: boolean;
}

export type CatalogRows = [{ name: string }[], DomainRow[], TableRow[], DetailRow[], IndexRow[], ForeignKeyRow[]];

/** One statement for each member of `CatalogRows`. */
export function catalogQueries(schema: string): string[] {
  const inSchema = `c.relnamespace = (SELECT oid FROM pg_namespace WHERE nspname::text = ${literal(schema)}) AND ${IS_TABLE_OR_VIEW}`;
  const isDeclared = `${inSchema} AND NOT c.relispartition`;
  return [
    `SELECT n.nspname AS name
     FROM pg_namespace n
     WHERE n.nspname !~ '^(pg_|information_schema$)'
       AND n.oid IN (SELECT c.relnamespace FROM pg_class c WHERE ${IS_TABLE_OR_VIEW} AND NOT ${IS_IN_EXTENSION})
     ORDER BY 1`,

    `SELECT format_type(oid, NULL) AS name, format_type(typbasetype, typtypmod) AS base, typnotnull AS required
     FROM pg_type WHERE typtype = 'd'`,

    `SELECT c.relname AS name, c.relkind::text, a.names, a.types, a.states,
       CASE WHEN c.relispartition THEN 'partition' WHEN ${IS_IN_EXTENSION} THEN 'extension' END AS left_out
     FROM pg_class c, LATERAL (
       SELECT array_to_json(array_agg(attname)) AS names,
         string_agg(format_type(atttypid, atttypmod), chr(10)) AS types,
         string_agg(CASE WHEN attisdropped THEN 'd' WHEN attnotnull THEN 'r' ELSE 'n' END, '') AS states
       FROM (
         SELECT attname, atttypid, atttypmod, attnotnull, attisdropped FROM pg_attribute
         WHERE attrelid = c.oid AND attnum > 0 AND NOT c.relispartition ORDER BY attnum) ordered) a
     WHERE ${inSchema}`,

    // Given the table, pg_get_expr would lock it. A default names no column, so it needs none.
    `SELECT c.relname AS table, a.attname AS column,
       CASE WHEN a.attgenerated = '' THEN 'default' ELSE 'generated' END AS kind,
       CASE WHEN a.attgenerated = '' THEN pg_get_expr(d.adbin, 0) END AS text
     FROM pg_attrdef d JOIN pg_class c ON c.oid = d.adrelid JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = d.adnum
     WHERE ${isDeclared}
     UNION ALL
     SELECT c.relname, a.attname, 'comment', d.description
     FROM pg_description d JOIN pg_class c ON c.oid = d.objoid JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = d.objsubid
     WHERE d.classoid = 'pg_class'::regclass AND d.objsubid > 0 AND ${isDeclared}
     UNION ALL
     SELECT c.relname, a.attname, 'unchecked', NULL
     FROM pg_constraint k JOIN pg_class c ON c.oid = k.conrelid JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = k.conkey[1]
     WHERE k.contype = 'n' AND NOT k.convalidated AND ${isDeclared}`,

    `SELECT c.relname AS table, coalesce(k.conname, x.relname) AS name, k.contype::text AS constraint,
       i.indisunique AND i.indpred IS NULL AS unique, i.indisvalid AS valid,
       array_to_json((i.indkey::int2[])[0:i.indnkeyatts - 1]) AS columns
     FROM pg_index i JOIN pg_class c ON c.oid = i.indrelid JOIN pg_class x ON x.oid = i.indexrelid
       LEFT JOIN pg_constraint k ON k.conindid = i.indexrelid AND k.conrelid = c.oid AND k.contype IN ('p', 'u')
     WHERE ${isDeclared}`,

    `SELECT c.relname AS table, k.conname AS name, array_to_json(k.conkey) AS columns,
       t.relname AS referenced_table, array_to_json(k.confkey) AS referenced_columns,
       t.relnamespace = c.relnamespace AS same_schema
     FROM pg_constraint k JOIN pg_class c ON c.oid = k.conrelid JOIN pg_class t ON t.oid = k.confrelid
     WHERE k.contype = 'f' AND k.conparentid = 0 AND ${isDeclared}`,
  ];
}
