// No query joins: the server's joins on information_schema ignore letter case, and open every database.

const identifier = (name: string): string => `\`${name.replaceAll('`', '``')}\``;

/**
 * So that no setting of the server or the login cuts a result short, or changes how types and defaults are spelled.
 * Strict mode, which servers start with, decides whether a view's column is nullable. Only MariaDB runs what is in
 * the comment: from 8.0.27 on, MySQL lets no ordinary login set `max_error_count`.
 */
export function settings(lockWaitSeconds: number): string {
  return `SET NAMES utf8mb4;
    SET SESSION sql_mode = 'STRICT_TRANS_TABLES', sql_select_limit = 18446744073709551615, sql_big_selects = 1,
      sql_quote_show_create = 1, time_zone = '+00:00', lock_wait_timeout = ${lockWaitSeconds}
      /*M! , max_error_count = 65535 */`;
}

/**
 * Always fails. Only a login that may read every table of the database is told that this one doesn't exist.
 * So the server itself weighs roles, wildcards and partial revokes, which its privilege views don't show.
 */
export function permissionProbe(database: string): string {
  return `USE ${identifier(database)}; SELECT 1 FROM \`schemasnap: no such table\` LIMIT 0`;
}

export const grantFor = (database: string): string => `GRANT SELECT ON ${identifier(database)}.* TO <user>`;

export const DATABASES = `
  SELECT DISTINCT TABLE_SCHEMA FROM information_schema.TABLES
  WHERE TABLE_SCHEMA NOT IN ('information_schema', 'mysql', 'performance_schema', 'sys') ORDER BY 1`;

type ServerRow = [version: string, foldsTableNames: number];
type TableRow = [name: string, type: string];
export type WarningRow = [level: string, code: number, message: string];

/** `column` is `null` for an expression. */
export type IndexRow = [
  table: string,
  name: string,
  position: number,
  column: string | null,
  nonUnique: number,
  comment: string | null,
];

export type ForeignKeyRow = [
  table: string,
  name: string,
  position: number,
  column: string,
  referencedTable: string,
  referencedColumn: string,
  sameDatabase: number,
];

/**
 * `packed` is the table, the position, the name, IS_NULLABLE, EXTRA and the type, with a NUL between them, which no name
 * can hold. The driver decodes one field far faster than six. Each is cast, since MySQL 8 gives them different collations.
 */
export type ColumnRow = [packed: string, defaultValue: string | null, comment: string | null];

export type CatalogRows = [
  [ServerRow],
  TableRow[],
  IndexRow[],
  WarningRow[],
  ForeignKeyRow[],
  WarningRow[],
  ColumnRow[],
  WarningRow[],
];

const IN_DATABASE = 'TABLE_SCHEMA = DATABASE()';

/**
 * One statement for each member of `CatalogRows`. The server skips a table that it can't open, with only a warning.
 * It has no snapshot of its catalog either, so columns come last: a table dropped meanwhile then shows as having none.
 */
export const CATALOG = [
  'SELECT VERSION(), @@lower_case_table_names',

  `SELECT TABLE_NAME, TABLE_TYPE FROM information_schema.TABLES WHERE ${IN_DATABASE}`,

  `SELECT TABLE_NAME, INDEX_NAME, SEQ_IN_INDEX, COLUMN_NAME, NON_UNIQUE, COMMENT
   FROM information_schema.STATISTICS WHERE ${IN_DATABASE}`,
  'SHOW WARNINGS',

  `SELECT TABLE_NAME, CONSTRAINT_NAME, ORDINAL_POSITION, COLUMN_NAME, REFERENCED_TABLE_NAME, REFERENCED_COLUMN_NAME,
     IF(@@lower_case_table_names, LOWER(REFERENCED_TABLE_SCHEMA) = LOWER(TABLE_SCHEMA),
       HEX(REFERENCED_TABLE_SCHEMA) = HEX(TABLE_SCHEMA))
   FROM information_schema.KEY_COLUMN_USAGE WHERE ${IN_DATABASE} AND REFERENCED_TABLE_NAME IS NOT NULL`,
  'SHOW WARNINGS',

  `SELECT CONCAT_WS(CHAR(0 USING utf8mb4), CAST(TABLE_NAME AS CHAR), ORDINAL_POSITION, CAST(COLUMN_NAME AS CHAR),
       CAST(IS_NULLABLE AS CHAR), IFNULL(CAST(EXTRA AS CHAR), ''), CAST(COLUMN_TYPE AS CHAR)),
     CAST(COLUMN_DEFAULT AS CHAR), CAST(COLUMN_COMMENT AS CHAR)
   FROM information_schema.COLUMNS WHERE ${IN_DATABASE}`,
  'SHOW WARNINGS',
].join(';\n');
