// Runs a batch on SQLite. SQLite accepts much that SQL Server doesn't, so only a small vocabulary gets that far.
import { isText, tokenize } from './tokens.js';

const words = (text) => new Set(text.trim().split(/\s+/));

/** Keywords and functions that SQL Server 2005 has, at compatibility level 80 too. */
const VOCABULARY = words(`
  SELECT FROM WHERE JOIN LEFT ON AND OR NOT IN EXISTS AS ORDER BY CAST COUNT ( ) , . = > * SERVERPROPERTY DB_NAME
  USER_NAME DATABASE_PRINCIPAL_ID IS_MEMBER QUOTENAME COLUMNPROPERTY HAS_PERMS_BY_NAME`);

/** Transact-SQL's reserved words, which are names only in brackets. */
const RESERVED = words(`
  add all alter and any as asc authorization backup begin between break browse bulk by cascade case check checkpoint
  close clustered coalesce collate column commit compute constraint contains containstable continue convert create
  cross current current_date current_time current_timestamp current_user cursor database dbcc deallocate declare
  default delete deny desc disk distinct distributed double drop dump else end errlvl escape except exec execute exists
  exit external fetch file fillfactor for foreign freetext freetexttable from full function goto grant group having
  holdlock identity identity_insert identitycol if in index inner insert intersect into is join key kill left like
  lineno load merge national nocheck nonclustered not null nullif of off offsets on open opendatasource openquery
  openrowset openxml option or order outer over percent pivot plan precision primary print proc procedure public
  raiserror read readtext reconfigure references replication restore restrict return revert revoke right rollback
  rowcount rowguidcol rule save schema securityaudit select session_user set setuser shutdown some statistics
  system_user table tablesample textsize then to top tran transaction trigger truncate try_convert tsequal union unique
  unpivot update updatetext use user values varying view waitfor when where while with writetext`);

export class SqlError extends Error {
  constructor(number, message) {
    super(message);
    this.number = number;
  }
}

/** A name is in lower case, as a case-sensitive collation needs. The only one that takes parentheses is a type. */
function isAllowed(token, next) {
  if (VOCABULARY.has(token) || isText(token) || /^(\d+|\[[a-z_]+\])$/.test(token)) return true;
  return /^[a-z_]+$/.test(token) && !RESERVED.has(token) && (next !== '(' || token === 'nvarchar');
}

function select(db, sql) {
  const refused = tokenize(sql).find((token, at, tokens) => !isAllowed(token, tokens[at + 1]));
  if (refused) throw new SqlError(102, `Incorrect syntax near '${refused}'.`);
  try {
    const statement = db.prepare(sql.replaceAll('nvarchar(max)', 'nvarchar'), { returnArrays: true });
    return { columns: statement.columns(), rows: statement.all() };
  } catch (error) {
    throw new SqlError(207, error.message);
  }
}

/** Gives `{ columns, rows }` for each SELECT. SET statements change nothing here. */
export function runBatch(db, batch) {
  const statements = batch.split(';').filter((sql) => !/^\s*(set\s|$)/i.test(sql));
  return statements.map((sql) => select(db, sql));
}
