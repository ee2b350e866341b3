import { errorCode } from '../../common/errors.ts';
import { readCatalog } from '../../sources/postgresql/catalog.ts';
import type { RawTable } from '../../sources/types.ts';
import type { Transaction } from '../storage/database.ts';

/** The tables that the mirror has now, by name. For the rest of the transaction, only pg_catalog is on the search path. */
export async function readMirror(transaction: Transaction, schema: string): Promise<Map<string, RawTable>> {
  try {
    const { tables } = await readCatalog((sql) => transaction.exec(sql), schema);
    return new Map(tables.map((table) => [table.name, table]));
  } catch (error) {
    if (errorCode(error) === 'schema-not-found') return new Map();
    throw error;
  }
}

/**
 * A checksum of the mirror's tables, columns and indexes, many times cheaper than reading them. pg_depend finds a
 * schema's tables by index, which pg_class can't, so the cost doesn't grow with other restaurants' mirrors.
 */
export async function readMirrorStamp(transaction: Transaction, schema: string): Promise<string> {
  // Nothing of ours takes from a mirror.
  if (transaction.soleSession) return transaction.soleSession;
  const { rows } = await transaction.query<{ stamp: string }>(
    `WITH mirror AS (SELECT ARRAY(
       SELECT objid FROM pg_depend
       WHERE refclassid = 'pg_namespace'::regclass AND classid = 'pg_class'::regclass
         AND refobjid = (SELECT oid FROM pg_namespace WHERE nspname = $1)) AS ids)
     SELECT format('%s %s %s',
       (SELECT sum(hashname(relname) # oid::int) FROM pg_class WHERE oid = ANY (ids)),
       (SELECT sum(hashname(attname) # attrelid::int) FROM pg_attribute WHERE attrelid = ANY (ids) AND attnum > 0),
       (SELECT sum(hashoid(indexrelid)) FROM pg_index WHERE indrelid = ANY (ids))) AS stamp
     FROM mirror`,
    [schema],
  );
  return rows[0]!.stamp;
}
