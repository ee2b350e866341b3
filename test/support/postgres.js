import { randomBytes } from 'node:crypto';
import pg from 'pg';

const SERVER = process.env.SCHEMASNAP_TEST_POSTGRES;

/** Runs a script, or one statement with parameters, on a connection of its own. Gives the last statement's rows. */
export async function query(url, sql, values) {
  const client = new pg.Client({ connectionString: url });
  await client.connect();
  try {
    return [await client.query(sql, values)].flat().at(-1).rows;
  } finally {
    await client.end();
  }
}

async function serverDatabase() {
  const name = `test_${randomBytes(6).toString('hex')}`;
  await query(SERVER, `CREATE DATABASE ${name}`);
  const url = Object.assign(new URL(SERVER), { pathname: `/${name}` }).href;
  return { url, drop: () => query(SERVER, `DROP DATABASE ${name} WITH (FORCE)`) };
}

async function embeddedDatabase() {
  const [{ PGlite }, { PGLiteSocketServer }] = await Promise.all([
    import('@electric-sql/pglite'),
    import('@electric-sql/pglite-socket'),
  ]);
  const db = await PGlite.create();
  const server = new PGLiteSocketServer({ db, host: '127.0.0.1', port: 0, maxConnections: 20 });
  await server.start();
  return {
    url: `postgres://postgres@${server.getServerConn()}/postgres`,
    drop: () => server.stop().then(() => db.close()),
  };
}

/** A new database that `pg` can reach: on the server at SCHEMASNAP_TEST_POSTGRES, or else in PGlite. */
export async function createDatabase(sql) {
  const database = await (SERVER ? serverDatabase() : embeddedDatabase());
  if (sql) await query(database.url, sql);
  return { ...database, [Symbol.asyncDispose]: database.drop };
}
