// One statement that reads pg_catalog, since information_schema hides keys from a role that has only SELECT.
// Deployed run_query functions refuse semicolons, SQL comments, leading space and the words of REFUSED_WORD.
import { SchemasnapError } from '../common/errors.ts';
import { exceedsBytes, quoted } from '../common/text.ts';

const MAX_IDENTIFIER_BYTES = 63;
const FIRST_USER_OID = 16_384;
const REFUSED_WORD = /\b(?:update|delete|create|comment|replace|call)\b/gi;

export function checkSchemaName(name: string): void {
  if (/^[\p{L}\p{M}\p{Nd}_$]+$/u.test(name) && !exceedsBytes(name, MAX_IDENTIFIER_BYTES)) return;
  throw new SchemasnapError(
    'input',
    'invalid-schema-name',
    `${quoted(name)} is not a schema name. Use letters, digits, _ and $, without quotes, up to ${MAX_IDENTIFIER_BYTES} bytes.`,
  );
}

const rule = (action: string): string =>
  `CASE ${action} WHEN 'a' THEN 'NO ACTION' WHEN 'r' THEN 'RESTRICT' WHEN 'c' THEN 'CASCADE'
      WHEN 'n' THEN 'SET NULL' WHEN 'd' THEN 'SET DEFAULT' END`;

// A subquery, not a join: stale statistics make the planner join these catalogs in quadratic time.
const description = (relation: string, column: string): string =>
  `(SELECT d.description FROM pg_catalog.pg_description d
      WHERE d.objoid = ${relation} AND d.classoid = 'pg_catalog.pg_class'::regclass AND d.objsubid = ${column})`;

/** format_type omits a schema that is on the search path. This puts it back, as direct discovery has it. */
const typeName = (type: string, modifier: string): string =>
  `CASE WHEN ${type} < ${FIRST_USER_OID} THEN '' ELSE coalesce((
      SELECT t.typnamespace::regnamespace::text || '.' FROM pg_catalog.pg_type t
      WHERE t.oid = ${type} AND t.typnamespace <> 'pg_catalog'::regnamespace
        AND pg_type_is_visible(coalesce(nullif(t.typelem, 0), t.oid))), '') END
      || format_type(${type}, ${modifier})`;

const collection = (rows: string): string => `(SELECT coalesce(json_agg(r), '[]') FROM ${rows} r)`;

/**
 * `schema` is an expression of type text. The cast to regnamespace fails if no schema has that name.
 * One statement can't turn JIT off, which would cost seconds, so the array hides from the planner how many tables
 * there are. `OFFSET 0` and `IS TRUE` then keep each step linear, however low its estimates.
 */
const statement = (schema: string): string => `WITH RECURSIVE target AS (
  SELECT quote_ident(${schema})::regnamespace::oid AS oid
), listed AS MATERIALIZED (
  SELECT l.oid, l.place, c.relname,
    (SELECT k.conkey FROM pg_catalog.pg_constraint k WHERE k.conrelid = l.oid AND k.contype = 'p') AS primary_key,
    EXISTS (SELECT FROM pg_catalog.pg_description d WHERE d.objoid = l.oid AND d.objsubid > 0) AS is_described
  FROM unnest(ARRAY(
    SELECT oid FROM pg_catalog.pg_class
    WHERE relnamespace = (SELECT oid FROM target) AND relkind IN ('r', 'p', 'f') AND NOT relispartition
      AND oid NOT IN (
        SELECT objid FROM pg_catalog.pg_depend WHERE classid = 'pg_catalog.pg_class'::regclass AND deptype = 'e')
    ORDER BY relname)) WITH ORDINALITY l (oid, place)
  JOIN pg_catalog.pg_class c ON c.oid = l.oid
), chain AS (
  SELECT oid, typbasetype AS base, typtypmod AS typmod, typnotnull AS required
  FROM pg_catalog.pg_type WHERE typtype = 'd'
  UNION ALL
  SELECT chain.oid, t.typbasetype, t.typtypmod, chain.required OR t.typnotnull
  FROM chain JOIN pg_catalog.pg_type t ON t.oid = chain.base AND t.typtype = 'd'
), domains AS MATERIALIZED (
  SELECT * FROM chain WHERE base NOT IN (SELECT oid FROM chain)
), table_rows AS (
  SELECT c.relname AS name,
    ${description('c.oid', '0')} AS "sourceComment"
  FROM listed c
  ORDER BY c.place
), column_rows AS (
  SELECT c.relname AS "tableName", a.attname AS name, a.attnum AS "ordinalPosition",
    ${typeName('a.base', 'a.typmod')} AS "dataType",
    NOT a.required AS "isNullable",
    CASE WHEN a.atthasdef AND a.attgenerated = '' THEN (
      SELECT pg_get_expr(e.adbin, e.adrelid) FROM pg_catalog.pg_attrdef e
      WHERE e.adrelid = c.oid AND e.adnum = a.attnum) END AS "defaultExpression",
    array_position(c.primary_key, a.attnum) AS "primaryKeyPosition",
    CASE WHEN c.is_described THEN ${description('c.oid', 'a.attnum')} END AS "sourceComment"
  FROM (SELECT * FROM listed ORDER BY place) c, LATERAL (
    SELECT a.attname, a.attnum, a.atthasdef, a.attgenerated, coalesce(m.base, a.atttypid) AS base,
      coalesce(m.typmod, a.atttypmod) AS typmod, a.attnotnull OR coalesce(m.required, false) AS required
    FROM pg_catalog.pg_attribute a LEFT JOIN domains m ON m.oid = a.atttypid
    WHERE a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped OFFSET 0) a
  ORDER BY c.place, a.attnum
), relationship_rows AS (
  SELECT k.conname AS "constraintName", s.relname AS "sourceTableName", t.relname AS "targetTableName",
    ${rule('k.confupdtype')} AS "updateRule",
    ${rule('k.confdeltype')} AS "deleteRule",
    k.condeferrable AS "deferrable", k.condeferred AS "initiallyDeferred",
    (SELECT json_agg(json_build_object(
        'position', p.place, 'sourceColumnName', sa.attname, 'targetColumnName', ta.attname) ORDER BY p.place)
      FROM unnest(k.conkey, k.confkey) WITH ORDINALITY p (source_number, target_number, place)
      JOIN pg_catalog.pg_attribute sa ON sa.attrelid = k.conrelid AND sa.attnum = p.source_number
      JOIN pg_catalog.pg_attribute ta ON ta.attrelid = k.confrelid AND ta.attnum = p.target_number) AS "columns"
  FROM listed s JOIN pg_catalog.pg_constraint k ON k.conrelid = s.oid JOIN pg_catalog.pg_class t ON t.oid = k.confrelid
  WHERE k.contype = 'f' AND k.conparentid = 0 AND (k.confrelid IN (SELECT oid FROM listed)) IS TRUE
  ORDER BY s.place, k.conname
)
SELECT 1 AS "schemaVersion",
  json_build_object('tables', 'available', 'columns', 'available', 'relationships', 'available') AS "capabilities",
  ${collection('table_rows')} AS "tables",
  ${collection('column_rows')} AS "columns",
  ${collection('relationship_rows')} AS "relationships"
FROM target WHERE oid IS NOT NULL`;

/** The statement for `run_query`. Its one row is the snapshot. */
export function snapshotStatement(schema: string): string {
  checkSchemaName(schema);
  // The name can hold no quote or backslash, but it can be a refused word.
  return statement(`'${schema.replace(REFUSED_WORD, (word) => `${word[0]}' || '${word.slice(1)}`)}'`);
}

/** A script that installs `schema_snapshot` around the same statement. */
export function snapshotFunction(): string {
  return `-- Serves POST /rpc/schema_snapshot. Run this in a schema that the API exposes.
CREATE OR REPLACE FUNCTION schema_snapshot(schema_name text) RETURNS json
LANGUAGE plpgsql STABLE STRICT SECURITY INVOKER AS $function$
BEGIN
  -- Any role can read pg_catalog, so describe only a schema where the caller may read a table.
  IF (SELECT NOT bool_or(has_schema_privilege(relnamespace, 'USAGE') AND has_any_column_privilege(oid, 'SELECT'))
      FROM pg_catalog.pg_class
      WHERE relnamespace = quote_ident(schema_name)::regnamespace AND relkind IN ('r', 'p', 'f')) THEN
    RAISE insufficient_privilege USING MESSAGE = 'The role may read no table of this schema.';
  END IF;
  RETURN (SELECT row_to_json(snapshot) FROM (
${statement('schema_name').replace(/^/gm, '    ')}
  ) snapshot);
END
$function$;

NOTIFY pgrst, 'reload schema';`;
}
