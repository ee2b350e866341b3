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
 * A digest of the mirror's tables, columns and indexes, many times cheaper than reading them. pg_depend finds a
 * schema's tables by index, which pg_class can't, so the cost doesn't grow with other restaurants' mirrors.
 */
export async function readMirrorStamp(transaction: Transaction, schema: string): Promise<string> {
  const { rows } = await transaction.query<{ stamp: string }>(
    `SELECT encode(sha256(convert_to(coalesce(string_agg(concat_ws(' ', d.objid,
       (SELECT relname FROM pg_class WHERE oid = d.objid),
       (SELECT sum(hashname(attname)) FROM pg_attribute WHERE attrelid = d.objid AND attnum > 0),
       (SELECT sum(hashoid(indexrelid)) FROM pg_index WHERE indrelid = d.objid)), ',' ORDER BY d.objid), ''), 'UTF8')), 'hex') AS stamp
     FROM pg_depend d
     WHERE d.refclassid = 'pg_namespace'::regclass AND d.classid = 'pg_class'::regclass
       AND d.refobjid = (SELECT oid FROM pg_namespace WHERE nspname = $1)`,
    [schema],
  );
  return rows[0]!.stamp;
}
