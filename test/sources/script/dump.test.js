// Whatever psql can load, and whatever pg_dump then writes, has the hash of the live database.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { discover } from '../../../src/sources/load.ts';
import { tempFile } from '../../support/files.js';
import { needsPostgres } from '../../support/needs.js';
import { query } from '../../support/postgres.js';
import { dump, loadWithPsql, randomName } from '../postgresql/databases.js';

const MIGRATION = join(import.meta.dirname, 'fixtures/migration.sql');
const tablesOf = async (source) => (await discover(source, { timeoutSeconds: 120 })).declaration.tables;
const migrated = await tablesOf(MIGRATION);

test('a migration leaves the tables that it commits', () => {
  assert.deepEqual(
    migrated.map(({ name }) => name).join(' '),
    'archive_1 archive_2 audit bill_s child line shift summary takings',
  );
});

test('a script saved by Windows tools, or gzipped, is the same script', async () => {
  const text = `\ufeff${readFileSync(MIGRATION, 'utf8').replaceAll('\n', '\r\n')}`;
  assert.deepEqual(await tablesOf(tempFile('notepad.SQL', text)), migrated);
  assert.deepEqual(await tablesOf(tempFile('powershell.sql.gz', gzipSync(Buffer.from(text, 'utf16le')))), migrated);
});

describe('beside a real server', needsPostgres(), () => {
  const role = randomName('Owner');
  let database, live;
  before(async () => {
    database = await loadWithPsql(MIGRATION);
    assert.deepEqual(await tablesOf(database.url), migrated);
    await query(
      database.url,
      `CREATE ROLE "${role}"; CREATE EXTENSION postgres_fdw;
       CREATE COLLATION spanish (provider = icu, locale = 'es-MX');
       CREATE TABLE guest (name text COLLATE spanish, town text COLLATE "es-x-icu", "system_user" text);
       CREATE INDEX ON guest ("system_user");
       ALTER TABLE guest OWNER TO "${role}", ENABLE ROW LEVEL SECURITY;
       CREATE POLICY own ON guest TO "${role}" USING (name = current_user);
       GRANT SELECT (bill) ON line TO "${role}";
       ALTER DEFAULT PRIVILEGES FOR ROLE "${role}" GRANT SELECT ON TABLES TO PUBLIC;
       CREATE SERVER head_office FOREIGN DATA WRAPPER postgres_fdw;
       CREATE USER MAPPING FOR "${role}" SERVER head_office OPTIONS (user 'u');
       CREATE FOREIGN TABLE price (amount money NOT NULL) SERVER head_office;
       CREATE PUBLICATION everything FOR TABLE audit;
       ALTER DATABASE ${new URL(database.url).pathname.slice(1)} SET work_mem = '8MB'`,
    );
    live = await tablesOf(database.url);
  });
  after(async () => {
    await database.drop();
    await query(process.env.SCHEMASNAP_TEST_POSTGRES, `DROP ROLE IF EXISTS "${role}"`);
  });

  for (const flags of [
    '--schema-only',
    '--create --clean',
    '--clean --if-exists --inserts',
    '--clean --column-inserts --on-conflict-do-nothing --disable-dollar-quoting',
    '--quote-all-identifiers --use-set-session-authorization --encoding=WIN1252',
  ]) {
    test(`pg_dump ${flags}`, async () =>
      assert.deepEqual(await tablesOf(dump(database.url, ...flags.split(' '))), live));
  }

  test('pg_dump with standard_conforming_strings off', async () => {
    const path = dump(`${database.url}?options=-cstandard_conforming_strings%3Doff`);
    assert.match(readFileSync(path, 'utf8'), /standard_conforming_strings = off/);
    assert.deepEqual(await tablesOf(path), live);
  });

  test('pg_dump --schema=public, which creates that schema again', async (t) => {
    const small = await loadWithPsql(tempFile('small.sql', 'CREATE TABLE sale (id int PRIMARY KEY);'));
    t.after(() => small.drop());
    const path = dump(small.url, '--schema=public');
    assert.match(readFileSync(path, 'utf8'), /^CREATE SCHEMA public;/m);
    assert.deepEqual(await tablesOf(path), await tablesOf(small.url));
    await assert.rejects(discover(path, { schema: 'pos' }), (error) => error.message.startsWith(`${path}: The schema`));
  });

  test('an archive, and a dump that was cut short, are refused', async () => {
    await assert.rejects(tablesOf(dump(database.url, '-Fc')), { code: 'invalid-script', message: /pg_restore/ });
    const text = readFileSync(dump(database.url), 'utf8');
    const start = text.slice(0, text.lastIndexOf('ALTER TABLE ONLY'));
    await assert.rejects(tablesOf(tempFile('cut.sql', start)), { code: 'invalid-script', message: /cut short/ });
  });
});
