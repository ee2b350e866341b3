import type { Socket } from 'node:net';
import type pg from 'pg';
import type { RawSchema, ReadOptions } from '../types.ts';
import { readCatalog } from './catalog.ts';
import { connect, deadline } from './connection.ts';
import { databaseFailure } from './errors.ts';

export async function read(location: string, options: ReadOptions): Promise<RawSchema> {
  const { client, server } = await connect(location, options);
  const timeout = Math.ceil(options.timeoutSeconds * 1000);
  // The lock timeout ends first, so that the message can name the cause. All is LOCAL, for the sake of poolers.
  const begin = `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
    SET LOCAL lock_timeout = ${Math.ceil(timeout * 0.8)};
    SET LOCAL statement_timeout = ${timeout}`;
  options.onProgress?.('Reading the catalog');
  using _ = deadline(client, timeout);
  const run = (sql: string): Promise<pg.QueryResult[]> =>
    client.query(`${begin}; ${sql}; COMMIT`).then(
      (results) => (results as unknown as pg.QueryResult[]).slice(0, -1),
      (error: unknown) => Promise.reject(databaseFailure(error, server)),
    );
  try {
    return await readCatalog(run, options.schema);
  } finally {
    // The goodbye is sent, but a slow link's answer to it is not worth waiting for.
    void client.end();
    (client.connection.stream as Socket).unref();
  }
}
