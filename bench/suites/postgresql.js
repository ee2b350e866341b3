import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createDatabase, query } from '../../test/support/postgres.js';
import { compare, DATA, isInstalled, peakMegabytes, peer, schemasnap, skip, target } from '../measure.js';
import { makeDeclaration, SIZES, toDdl } from '../schemas.js';

const FASTER_THAN_PG_DUMP = { '500 × 30': 1.5, '500 × 200': 3 };
const TABLES_PER_TRANSACTION = 50;

async function measureServer(size, scripts) {
  await using database = await createDatabase();
  for (let at = 0; at < scripts.length; at += TABLES_PER_TRANSACTION)
    await query(database.url, scripts.slice(at, at + TABLES_PER_TRANSACTION).join('\n'));
  // As autovacuum leaves a database in use, and so that it doesn't start in mid-measurement.
  await query(database.url, 'VACUUM ANALYZE');

  const discover = schemasnap('discover', database.url);
  const times = await compare(`discover ${size}`, {
    schemasnap: discover,
    pg_dump: ['pg_dump', '--schema-only', database.url],
    'pg-introspection': peer('pg-introspection', database.url),
  });
  const atLeast = FASTER_THAN_PG_DUMP[size];
  if (atLeast) target(`discover ${size}, faster than pg_dump`, times.pg_dump / times.schemasnap, { atLeast });
  if (size === '500 × 200') target(`discover ${size}, memory`, peakMegabytes(discover), { atMost: 250 }, ' MB');
}

async function measureScript(size, scripts) {
  const path = join(DATA, 'schema.sql');
  writeFileSync(path, scripts.join('\n'));
  const discover = schemasnap('discover', path);
  await compare(`discover ${size} from a .sql file`, { schemasnap: discover }, 3);
  console.log(`  peak memory: ${peakMegabytes(discover).toFixed(0)} MB`);
}

export async function run() {
  const hasServer = process.env.SCHEMASNAP_TEST_POSTGRES && isInstalled('pg_dump');
  if (!hasServer) skip('pg_dump, and a server at SCHEMASNAP_TEST_POSTGRES');
  for (const [tables, columns] of SIZES) {
    const [size, scripts] = [`${tables} × ${columns}`, toDdl(makeDeclaration(tables, columns))];
    if (hasServer) await measureServer(size, scripts);
    await measureScript(size, scripts);
  }
}
