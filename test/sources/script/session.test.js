import assert from 'node:assert/strict';
import { after, afterEach, test } from 'node:test';
import { discover } from '../../../src/sources/load.ts';
import { EmbeddedServer } from '../../../src/sources/script/embedded.ts';
import { placeOf } from '../../../src/sources/script/fault.ts';
import { planScript } from '../../../src/sources/script/plan.ts';
import { Session } from '../../../src/sources/script/session.ts';
import { tempFile } from '../../support/files.js';
import { mockServer } from '../postgresql/mock-server.js';

const server = await EmbeddedServer.start('');
afterEach(() => server.run('ROLLBACK; RESET ALL; DROP SCHEMA IF EXISTS public, pos CASCADE; CREATE SCHEMA public'));
after(() => server.db.close());

/** The fault and its place, or else the tables made. */
async function load(text) {
  const session = new Session(server);
  try {
    for (const step of planScript(text)) await session.take(step);
    session.end();
  } catch (error) {
    return `${placeOf(text, error.offset)}: ${error.message}`;
  }
  const { rows } = await server.db.query(
    `SELECT schemaname || '.' || tablename AS name FROM pg_tables WHERE schemaname = 'public' OR tablename = 'moved' ORDER BY 1`,
  );
  return rows.map(({ name }) => name).join(' ');
}

const hostFile = tempFile('private.txt', 'hunter2').replaceAll('\\', '/');

for (const [what, text, expected] of [
  [
    'a syntax error has its place',
    "SELECT 1;\nCREATE TABLE t (\n  a text DEFAULT '😀',, b int)",
    /^line 3, column 22: syntax error at or near ","/,
  ],
  [
    'an error with no position is at its statement',
    '\n CREATE INDEX ON absent (a)',
    /^line 2, column 2: relation "absent" does not exist/,
  ],
  [
    'a missing ; after a GRANT hides nothing',
    'GRANT ALL ON t TO ann\nCREATE TABLE u (a int);',
    /^line 2, column 1: syntax error/,
  ],
  ['the schema public may be created again', 'CREATE SCHEMA "public"; CREATE TABLE t (a int)', /^public\.t$/],
  ['but not with tables, which would be lost', 'CREATE SCHEMA public CREATE TABLE t (a int)', /already exists/],
  ['nor may another schema', 'CREATE SCHEMA pos; CREATE SCHEMA pos', /already exists/],
  ['a dump of some tables is told to be whole', 'CREATE TABLE pos.t (a int)', /dump the whole database/],
  ['a password is not quoted', "CREATE ROLE ann PASWORD 'hunter2'", /^line 1, column \d+: /],
  ['nor is an unquoted one', 'CREATE ROLE ann PASSWORD hunter2', /^line 1, column 26: syntax error\./],
  ['nor is a value', "CREATE TABLE t (a int DEFAULT 'hunter2')", /invalid input syntax for type integer/],
  ['a MySQL script is told so', 'CREATE TABLE `t` (a int)', /PostgreSQL's dialect/],
  ['a SQL Server script is told so', 'SET ANSI_NULLS ON\nGO\nCREATE TABLE [dbo].[t] (a int)', /PostgreSQL's dialect/],
  ['a psql variable is named as the cause', '\\set s pos\nCREATE SCHEMA :s', /^line 2, column 15: .*variables/],
  [
    'a transaction must end',
    'SELECT 1; BEGIN; CREATE TABLE t (a int);',
    /^line 1, column 11: This transaction never ends/,
  ],
  ['a file of the host is out of reach', `SELECT pg_read_file('${hostFile}')`, /no access to files/],
  [
    'a program is out of reach',
    "DO $$ BEGIN COPY (SELECT 1) TO PROGRAM 'echo'; END $$",
    /no access to files or programs/,
  ],
  [
    'a missing extension is named when it is needed',
    'CREATE EXTENSION postgis; CREATE TABLE t (a geometry)',
    /column 45: .* lacks postgis/,
  ],
  [
    'a second database is refused',
    '\\c one\nCREATE TABLE t ();\n\\c one\n\\c two\n',
    /^line 4, column 1: .*second database/,
  ],
  ['a setting of another release is passed over', 'SET escape_string_warning = off; CREATE TABLE t ()', /^public.t$/],
  [
    'unknown roles and collations get stand-ins, in a transaction too',
    `BEGIN; CREATE TABLE t (a text COLLATE pg_catalog."Spanish_Mexico.1252", b text COLLATE "es_MX");
     DO $$ BEGIN GRANT ALL ON t TO ann, "B""o"; END $$; CREATE POLICY p ON t TO cy USING (true); COMMIT`,
    /^public.t$/,
  ],
  [
    "a database's search path holds from the next \\connect",
    '\\c till\nCREATE SCHEMA pos; ALTER DATABASE till SET search_path = pos; CREATE TABLE t ();\n\\c till\nCREATE TABLE moved ()',
    /^pos.moved public.t$/,
  ],
  ['no-break spaces are named as the cause', 'CREATE\u00a0TABLE t ()', /no-break/],
]) {
  test(what, async () => {
    const result = await load(text);
    assert.match(result, expected);
    assert.doesNotMatch(result, /hunter2/);
  });
}

test('a script opens no connection', async () => {
  using other = await mockServer();
  const subscribe = `CREATE SUBSCRIPTION s CONNECTION 'postgres://${other.address}/till' PUBLICATION p WITH (create_slot = false)`;
  assert.equal(await load(subscribe), '');
  assert.match(await load(`DO $$ BEGIN ${subscribe}; END $$`), /libpqwalreceiver/);
  assert.deepEqual(other.logins, []);
});

test('tablespaces get stand-ins, and an extension that is not needed gets a note', async () => {
  const script = `CREATE EXTENSION pg_cron; COMMENT ON EXTENSION pg_cron IS 'jobs';
    CREATE TABLESPACE fast LOCATION '/mnt/fast'; SET default_tablespace = other;
    BEGIN; CREATE TABLE t (a int PRIMARY KEY USING INDEX TABLESPACE "Slow Disk") TABLESPACE fast; COMMIT;
    CREATE TEMP TABLE pg_class (a int)`;
  const { declaration, notes } = await discover(tempFile('spaces.sql', script));
  assert.deepEqual(
    declaration.tables.map(({ primary_key }) => primary_key),
    [['a']],
  );
  assert.deepEqual(
    notes.map(({ subject }) => subject),
    ['pg_cron'],
  );
});

test('a crash of the embedded server is an error at its statement', async () => {
  const script = `CREATE FUNCTION f() RETURNS int LANGUAGE plpgsql AS 'BEGIN RETURN f(); END';\nSELECT f(); CREATE TABLE t (a int)`;
  await assert.rejects(discover(tempFile('deep.sql', script)), { code: 'invalid-script', message: /line 2, column 1/ });
});
