import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { discover } from '../../../src/sources/load.ts';
import { schemasnap } from '../../support/cli.js';
import { connect, createDatabase, isMariaDb, query } from '../../support/mysql.js';
import { needsMysql } from '../../support/needs.js';

describe('what a MySQL login sees', needsMysql(), () => {
  let database;
  let wholeHash;
  let setDefaultRole;
  before(async () => {
    database = await createDatabase(`
      CREATE TABLE sale (id int PRIMARY KEY, total int);
      CREATE TABLE line (sale int, place int, PRIMARY KEY (sale, place), FOREIGN KEY (sale) REFERENCES sale (id))`);
    wholeHash = (await discover(database.url)).declaration.schema_hash;
    const word = (await isMariaDb()) ? 'FOR' : 'TO';
    setDefaultRole = (user, role) => `GRANT ${role} TO ${user}; SET DEFAULT ROLE ${role} ${word} ${user}`;
  });
  after(() => database.drop());

  const whole = {
    'a grant on every database': (user) => `GRANT SELECT ON *.* TO ${user}`,
    'a wildcard grant': (user) => `GRANT SELECT ON \`${database.name.slice(0, -2)}%\`.* TO ${user}`,
    'an escaped grant': (user) => `GRANT SELECT ON \`${database.name.replace('_', '\\_')}\`.* TO ${user}`,
    'a default role': (user, role) => `GRANT SELECT ON * TO ${role}; ${setDefaultRole(user, role)}`,
    'column grants beside a whole one': (user) =>
      `GRANT SELECT ON * TO ${user}; GRANT UPDATE (total) ON sale TO ${user}`,
  };
  for (const [what, grants] of Object.entries(whole)) {
    test(`with ${what}, it is everything`, async () => {
      const { declaration, notes } = await discover(await database.login(grants));
      assert.deepEqual([declaration.schema_hash, notes], [wholeHash, []]);
    });
  }

  const part = {
    'one table': (user) => `GRANT SELECT ON sale TO ${user}`,
    'some columns of every table': (user) => `GRANT SELECT (id) ON sale TO ${user}; GRANT SELECT ON line TO ${user}`,
    'a role on one table': (user, role) => `GRANT SELECT ON sale TO ${role}; ${setDefaultRole(user, role)}`,
    'a role that is not active': (user, role) =>
      `GRANT SELECT ON * TO ${role}; GRANT ${role} TO ${user}; GRANT SELECT ON sale TO ${user}`,
    'a grant that shows tables but no columns': (user) => `GRANT DELETE ON * TO ${user}`,
    'a wildcard that a narrower grant hides': (user) =>
      `GRANT SELECT ON \`${database.name.slice(0, -2)}%\`.* TO ${user}; GRANT DELETE ON \`${database.name.replace('_', '\\_')}\`.* TO ${user}`,
  };
  for (const [what, grants] of Object.entries(part)) {
    test(`with ${what}, it is refused`, async () => {
      await assert.rejects(discover(await database.login(grants)), { kind: 'denied', code: 'partial-access' });
    });
  }

  test('the refusal exits 4 and names the grant, and --partial declares what is seen', async () => {
    const url = await database.login((user) => `GRANT SELECT ON line TO ${user}`);
    const [refused, partial] = await Promise.all([
      schemasnap(['discover', url]),
      schemasnap(['discover', url, '--partial']),
    ]);
    assert.deepEqual([refused.code, refused.stdout], [4, '']);
    assert.ok(refused.stderr.includes(`GRANT SELECT ON \`${database.name}\`.* TO`));
    assert.equal(partial.code, 0);
    assert.deepEqual(
      partial.json.tables.map(({ name, foreign_keys }) => [name, foreign_keys]),
      [['line', []]],
    );
    assert.match(partial.stderr, /may not see/);
  });

  test('--partial never narrows a key to its visible columns', async () => {
    const url = await database.login((user) => `GRANT SELECT (sale) ON line TO ${user}`);
    const [line] = (await discover(url, { partial: true })).declaration.tables;
    assert.deepEqual([line.columns.length, line.replication], [1, { strategy: 'replace_all' }]);
  });

  test('REFERENCES, which reads no rows, gives everything under --partial', async () => {
    const url = await database.login((user) => `GRANT REFERENCES ON * TO ${user}`);
    assert.equal((await discover(url, { partial: true })).declaration.schema_hash, wholeHash);
  });

  test('a view that calls a function is never dropped for want of EXECUTE, however many are broken', async (t) => {
    if (!(await isMariaDb())) return t.skip('needs MariaDB: MySQL 8 keeps the columns of views in its dictionary');
    const broken = Array.from({ length: 70 }, (_, index) => `CREATE VIEW broken${index} AS SELECT a FROM gone;`);
    await using taxed =
      await createDatabase(`CREATE TABLE sale (total int); CREATE FUNCTION tax() RETURNS int RETURN 16;
      CREATE TABLE gone (a int); ${broken.join('')} DROP TABLE gone;
      CREATE VIEW due AS SELECT total * tax() AS due FROM sale`);
    const reader = await taxed.reader();
    await assert.rejects(discover(reader), {
      kind: 'denied',
      code: 'partial-access',
      message: /dropped: due\. .*tax.*GRANT EXECUTE/,
    });
    assert.equal((await discover(reader, { exclude: ['due'] })).declaration.tables.length, 1);
    const { notes } = await discover(reader, { partial: true });
    assert.match(notes.find(({ subject }) => subject === 'due').reason, /hidden/);

    const executor = await taxed.login((user) => `GRANT SELECT, EXECUTE ON * TO ${user}`);
    assert.deepEqual((await discover(executor)).declaration.tables, (await discover(taxed.url)).declaration.tables);
  });

  test('a login with no grant is refused, --partial or not', async () => {
    await assert.rejects(discover(await database.login(), { partial: true }), {
      kind: 'denied',
      code: 'permission-denied',
    });
  });

  test('a write lock and an open transaction delay nothing', async (t) => {
    const holder = await connect(database.url);
    t.after(() => holder.end());
    await holder.query('SET autocommit = 0; LOCK TABLES sale WRITE; INSERT INTO sale VALUES (1, 1)');
    assert.equal((await discover(database.url)).declaration.schema_hash, wholeHash);
  });

  test('a table under an exclusive lock fails the run with exit 3, and is not skipped', async (t) => {
    if (!(await isMariaDb())) return t.skip('needs MariaDB: MySQL 8 reads its dictionary without locks');
    const [reader, renamer] = [await connect(database.url), await connect(database.url)];
    // The rename takes the lock of "line", and keeps it while it waits for that of "sale".
    await reader.query('BEGIN; SELECT * FROM sale');
    const renaming = renamer.query('RENAME TABLE line TO x, x TO line, sale TO y, y TO sale');
    t.after(() => Promise.all([reader.end(), renaming, renamer.end()]));
    const isWaiting = `SELECT 1 FROM information_schema.PROCESSLIST WHERE ID = ${renamer.threadId} AND STATE LIKE 'Waiting%'`;
    while ((await query(database.url, isWaiting)).length === 0) await setTimeout(10);

    const { code, json } = await schemasnap(['discover', database.url, '--timeout', '4', '--json']);
    assert.deepEqual([code, json.error.code], [3, 'locked']);
  });
});
