import pg from 'pg';
import type { RawSchema, ReadOptions } from '../types.ts';
import { readCatalog } from './catalog.ts';

export async function read(location: string, options: ReadOptions): Promise<RawSchema> {
  const client = new pg.Client({ connectionString: location });
  await client.connect();
  try {
    return await readCatalog(
      async (sql) =>
        (await client.query(`BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; ${sql}`)) as unknown as pg.QueryResult[],
      options.schema,
    );
  } finally {
    await client.end();
  }
}
