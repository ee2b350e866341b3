import pg from 'pg';
import { SchemasnapError } from '../../common/errors.ts';
import { resolveVariable } from '../../common/variables.ts';
import { connect, deadline } from '../../sources/postgresql/connection.ts';
import { failStorage, StorageError, type Database, type Transaction } from './database.ts';

const POOL_SIZE = 10;
const CONNECT_SECONDS = 10;
const BEGIN_MILLISECONDS = 5000;
const STATEMENT_MILLISECONDS = 60_000;

// A post must see what committed while it waited for its lock, and a frozen process must not keep that lock.
// All is LOCAL, for the sake of poolers.
const BEGIN = `BEGIN ISOLATION LEVEL READ COMMITTED;
  SET LOCAL lock_timeout = '20s';
  SET LOCAL idle_in_transaction_session_timeout = '60s';
  SET LOCAL search_path = pg_catalog;
  SET LOCAL jit = off`;

async function run(
  client: pg.Client,
  sql: string,
  values?: unknown[],
  milliseconds = STATEMENT_MILLISECONDS,
): Promise<pg.QueryResult> {
  using _ = deadline(client, milliseconds);
  return await client.query(sql, values).catch(failStorage);
}

async function inTransaction<Result>(
  pool: pg.Pool,
  work: (transaction: Transaction) => Promise<Result>,
): Promise<Result> {
  const client = (await pool.connect().catch(failStorage)) as pg.PoolClient & pg.Client;
  try {
    await run(client, BEGIN, undefined, BEGIN_MILLISECONDS);
    const result = await work({
      query: (sql, values) => run(client, sql, values),
      exec: async (sql) => [await run(client, sql)].flat(),
    });
    await run(client, 'COMMIT');
    client.release();
    return result;
  } catch (error) {
    // A connection that failed is closed and not reused, and that rolls back too.
    const isSound = !(error instanceof StorageError) && (await run(client, 'ROLLBACK').then(Boolean, () => false));
    client.release(!isSound);
    throw error;
  }
}

/** `address` is a URL or `env:NAME`. */
export async function openServer(address: string, password?: string): Promise<Database> {
  const url = resolveVariable(address);
  if (!/^postgres(ql)?:\/\//i.test(url))
    throw new SchemasnapError(
      'input',
      'usage',
      '--database takes a postgres:// URL, or env:NAME for one in a variable.',
    );
  const { client, config } = await connect(url, { timeoutSeconds: CONNECT_SECONDS, password });
  await client.end();

  const pool = new pg.Pool({
    ...config,
    max: POOL_SIZE,
    connectionTimeoutMillis: CONNECT_SECONDS * 1000,
    keepAlive: true,
  });
  // Unheard, a lost connection would end the process. The pool drops it, and a query under way fails by itself.
  pool.on('error', () => {}).on('connect', (pooled) => pooled.on('error', () => {}));
  return { transaction: (work) => inTransaction(pool, work), [Symbol.asyncDispose]: () => pool.end() };
}
