import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { discover } from '../../../src/sources/load.ts';
import { schemasnap } from '../../support/cli.js';
import { createDatabase } from '../../support/mssql/database.js';

const database = await createDatabase(`
  CREATE TYPE code FROM varchar(8) NOT NULL
  GO
  CREATE TABLE menu (id int PRIMARY KEY, code code, active bit DEFAULT 1)
  CREATE UNIQUE INDEX ix_active ON menu (code) WHERE active = 1
  CREATE TABLE wages (id int PRIMARY KEY, menu_id int REFERENCES menu)
  GO
  CREATE SCHEMA audit
  GO
  CREATE TABLE audit.log (id int)`);
after(() => database.drop());

const hashOf = async (url, options) => (await discover(url, options)).declaration.schema_hash;
const login = (grants) => database.createLogin((user) => grants.replaceAll('$user', user));
const READER = "EXEC sp_addrolemember 'db_datareader', '$user';";
const VIEWER = 'GRANT VIEW DEFINITION ON SCHEMA::dbo TO $user;';

for (const grants of [
  READER,
  VIEWER,
  'GRANT SELECT ON SCHEMA::dbo TO $user',
  `${READER} DENY SELECT ON SCHEMA::audit TO $user`,
  `${READER} ${VIEWER} DENY SELECT ON wages TO $user`,
]) {
  test(`the owner's hash, after ${grants}`, async () => {
    assert.equal(await hashOf(await login(grants)), await hashOf(database.url));
  });
}

for (const [grants, advice] of [
  ['GRANT SELECT ON menu TO $user', /GRANT VIEW DEFINITION ON SCHEMA::\[dbo\] TO \[test_\w+\];/],
  [`${READER} DENY SELECT ON wages TO $user`, /GRANT VIEW DEFINITION ON SCHEMA::\[dbo\]/],
  [`${VIEWER} DENY VIEW DEFINITION ON wages TO $user`, /revoke the DENY VIEW DEFINITION/],
]) {
  test(`exit 4 unless --partial, after ${grants}`, async () => {
    const url = await login(grants);
    const [refused, partial] = await Promise.all([
      schemasnap(['discover', url]),
      schemasnap(['discover', url, '--partial']),
    ]);
    assert.deepEqual([refused.code, refused.stdout], [4, '']);
    assert.match(refused.stderr, advice);
    assert.match(refused.stderr, /--partial/);
    assert.deepEqual([partial.code, partial.json.tables.map(({ name }) => name)], [0, ['menu']]);
    assert.match(partial.stderr, /Tables may be missing/);
  });
}

test('a login that sees nothing is told the grant, not that the schema is empty', async () => {
  await assert.rejects(hashOf(await login('GRANT SELECT ON SCHEMA::audit TO $user'), { partial: true }), {
    kind: 'denied',
    message: /sees no table.*GRANT VIEW DEFINITION.*\n.*--schema: audit\./,
  });
  await assert.rejects(hashOf(await login(`${READER} DENY VIEW DEFINITION TO $user`)), {
    kind: 'denied',
    message: /revoke the DENY VIEW DEFINITION/,
  });
});

test("a CLR type that the login can't see is never guessed", async () => {
  await using withClr = await createDatabase(
    'CREATE TYPE point EXTERNAL NAME shapes.Point; CREATE TABLE floor (at point); CREATE TABLE menu (id int)',
    { version: 2005 },
  );
  const typeOf = async (url, options) => (await discover(url, options)).declaration.tables[0].columns[0].source_type;
  const reader = await withClr.createLogin();
  assert.equal(await typeOf(withClr.url), 'point');
  await assert.rejects(typeOf(reader), { kind: 'denied', message: /"floor\.at".*VIEW DEFINITION.*--partial/ });
  assert.equal(await typeOf(reader, { partial: true }), 'unknown');
  assert.equal(await typeOf(reader, { exclude: ['floor'] }), 'int');
});
