import { join } from 'node:path';
import { RUN_QUERY, startGateway } from '../../test/support/gateway.js';
import { createDatabase, query } from '../../test/support/postgres.js';
import { compare, DATA, isInstalled, schemasnap, skip, target } from '../measure.js';
import { makeDeclaration, toDdl } from '../schemas.js';

export async function run() {
  if (!process.env.SCHEMASNAP_TEST_POSTGRES || !isInstalled('pg_dump'))
    return skip('pg_dump, and a PostgreSQL server at SCHEMASNAP_TEST_POSTGRES');
  await using database = await createDatabase(RUN_QUERY);
  const scripts = toDdl(makeDeclaration(500, 200));
  // One transaction for all of them would run out of locks.
  while (scripts.length > 0) await query(database.url, scripts.splice(0, 50).join('\n'));
  await query(database.url, 'ANALYZE');
  using gateway = await startGateway(database.url);

  const times = await compare(
    'The run_query fallback at 500 × 200',
    {
      fetch: schemasnap('catalog', 'fetch', gateway.url, '--schema', 'public', '-o', join(DATA, 'snapshot.json')),
      pg_dump: ['pg_dump', '--schema-only', '--file', join(DATA, 'catalog.sql'), database.url],
    },
    5,
  );
  target('catalog fetch through run_query against pg_dump, 500 × 200', times.pg_dump / times.fetch, { atLeast: 1 });
}
