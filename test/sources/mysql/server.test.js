// What takes a server of the test's own: TLS, a socket, odd global settings and damaged files.
import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { userInfo } from 'node:os';
import { delimiter, join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { discover } from '../../../src/sources/load.ts';
import { tempFolder } from '../../support/files.js';
import { createDatabase, query } from '../../support/mysql.js';
import { needs } from '../../support/needs.js';

const env = { ...process.env, PATH: `${process.env.PATH}${delimiter}/usr/sbin` };
const isInstalled = (program) => !spawnSync(program, ['--version'], { env }).error;

const SCRIPT = `
  CREATE TABLE Shift (Id int PRIMARY KEY, opened date DEFAULT '2020-01-01', note varchar(9) DEFAULT '');
  CREATE TABLE Sale (id int PRIMARY KEY, 名 int, CONSTRAINT fk FOREIGN KEY (名) REFERENCES SHIFT (id));
  CREATE TABLE log (a int, KEY (a)) ENGINE = MyISAM`;

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

describe('a MariaDB of our own', needs(['mariadbd', 'openssl'].every(isInstalled), 'mariadbd and openssl'), () => {
  const folder = tempFolder({ 'init.sql': "SET PASSWORD FOR root@'127.0.0.1' = PASSWORD('test-only');\n" });
  const path = (...parts) => join(folder, ...parts);
  let child;
  let server;
  let database;
  let tables;
  const tablesAt = async (url, options) => (await discover(url, options)).declaration.tables;

  before(async () => {
    for (const name of ['localhost', 'other']) {
      const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', path(`${name}.key`)];
      execFileSync('openssl', ['req', '-x509', ...key, '-subj', `/CN=${name}`, '-out', path(`${name}.pem`)], {
        stdio: 'ignore',
      });
    }
    const common = [
      '--no-defaults',
      `--datadir=${path('data')}`,
      '--lower-case-table-names=1',
      '--innodb-log-file-size=4M',
    ];
    execFileSync('mariadb-install-db', [...common, '--auth-root-authentication-method=normal', '--skip-test-db'], {
      env,
      stdio: 'ignore',
    });
    const port = await freePort();
    const settings = {
      user: userInfo().username,
      'bind-address': '127.0.0.1',
      port,
      socket: path('socket'),
      'skip-name-resolve': 1,
      'init-file': path('init.sql'),
      'ssl-cert': path('localhost.pem'),
      'ssl-key': path('localhost.key'),
      'ssl-ca': path('other.pem'),
    };
    child = spawn('mariadbd', [...common, ...Object.entries(settings).map(([name, value]) => `--${name}=${value}`)], {
      env,
      stdio: 'ignore',
    });
    while (!existsSync(path('socket')) && child.exitCode === null) await setTimeout(50);
    server = `mysql://root:test-only@127.0.0.1:${port}`;
    database = await createDatabase(SCRIPT, { server });
    tables = await tablesAt(database.url);
  });
  after(async () => {
    if (child?.kill('SIGKILL')) await once(child, 'exit');
  });

  test('ignoring the case of names, as on Windows, it keeps its foreign keys', () => {
    assert.deepEqual(tables[1].foreign_keys, [
      { name: 'fk', columns: ['名'], referenced_table: 'shift', referenced_columns: ['id'] },
    ]);
  });

  test('is reached through its socket', async () => {
    assert.deepEqual(await tablesAt(`mysql://root@/${database.name}?socket=${path('socket')}`), tables);
  });

  test('TLS is used by default', async () => {
    const url = await database.login((user) => `GRANT SELECT ON * TO ${user} REQUIRE SSL`);
    assert.deepEqual(await tablesAt(url), tables);
    await assert.rejects(discover(`${url}?ssl-mode=disabled`), { kind: 'denied', message: /TLS/ });
  });

  test('its certificate is checked when the URL asks for that', async () => {
    const named = database.url.replace('127.0.0.1', 'localhost');
    assert.deepEqual(await tablesAt(`${database.url}?ssl-ca=${path('localhost.pem')}`), tables);
    assert.deepEqual(await tablesAt(`${named}?ssl-mode=verify-identity&ssl-ca=${path('localhost.pem')}`), tables);
    for (const parameter of ['ssl-mode=verify-ca', `ssl-ca=${path('localhost.key')}`])
      await assert.rejects(discover(`${database.url}?${parameter}`), {
        kind: 'denied',
        code: 'tls-failed',
        message: /ssl-ca/,
      });
  });

  test('a client certificate is sent', async () => {
    const url = await database.login((user) => `GRANT SELECT ON * TO ${user} REQUIRE X509`);
    assert.deepEqual(await tablesAt(`${url}?ssl-cert=${path('other.pem')}&ssl-key=${path('other.key')}`), tables);
    await assert.rejects(discover(url), { kind: 'denied' });
    await assert.rejects(discover(`${url}?ssl-cert=${path('init.sql')}`), { kind: 'input', message: /PEM/ });
  });

  test('an unsupported way of logging in is named', async () => {
    const url = await database.login(
      (user) => `INSTALL SONAME 'auth_ed25519'; ALTER USER ${user} IDENTIFIED VIA ed25519 USING PASSWORD('test-only')`,
    );
    await assert.rejects(discover(url), { kind: 'denied', message: /mysql_native_password/ });
  });

  test('no global setting changes the result', async (t) => {
    const reader = await database.reader();
    const settings = {
      sql_mode: "'ORACLE,EMPTY_STRING_IS_NULL'",
      sql_select_limit: 1,
      max_join_size: 1,
      init_connect: "'SET NAMES latin1'",
    };
    const set = (value) =>
      query(
        server,
        Object.keys(settings)
          .map((name) => `SET GLOBAL ${name} = ${value(name)}`)
          .join(';'),
      );
    t.after(() => set(() => 'DEFAULT'));
    await set((name) => settings[name]);
    assert.deepEqual(await tablesAt(reader), tables);
  });

  for (const [what, damage] of [
    ['definition is damaged', (files) => writeFileSync(`${files}.frm`, 'damaged')],
    ['index file is gone', (files) => rmSync(`${files}.MYI`)],
  ]) {
    test(`a table whose ${what} fails the run by name, and --exclude gets past it`, async () => {
      const damaged = await createDatabase(`${SCRIPT}; FLUSH TABLES`, { server });
      damage(path('data', damaged.name, 'log'));
      await assert.rejects(discover(damaged.url), {
        kind: 'input',
        code: 'unreadable-table',
        message: /"log".*--exclude/,
      });
      assert.deepEqual(await tablesAt(damaged.url, { exclude: ['log'] }), tables.slice(1));
    });
  }
});
