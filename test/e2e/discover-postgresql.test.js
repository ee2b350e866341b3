import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { after, test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { mockServer } from '../sources/postgresql/mock-server.js';
import { BIN, cleanEnv, schemasnap } from '../support/cli.js';
import { tempFile } from '../support/files.js';
import { needsPostgres } from '../support/needs.js';
import { createDatabase } from '../support/postgres.js';

const SCRIPT = 'CREATE TABLE bill (id int PRIMARY KEY)';
const ENDLESS = tempFile('endless.sql', 'DO $$ BEGIN LOOP END LOOP; END $$');
const database = await createDatabase(SCRIPT);
after(database.drop);

const urlWith = (parts) => Object.assign(new URL(database.url), parts).href;

async function assertFails(source, exitCode, message, ...flags) {
  const output = tempFile('schema.json', 'as it was');
  const env = { PGPASSFILE: `${output}.none` };
  const { code, stdout, stderr } = await schemasnap(['discover', source, '-o', output, ...flags], { env });
  assert.match(stderr, /^error: .*\n$/);
  assert.match(stderr, message);
  assert.doesNotMatch(stderr, /hunter/);
  assert.deepEqual([code, stdout, readFileSync(output, 'utf8')], [exitCode, '', 'as it was']);
}

async function listen(onConnection) {
  const server = createServer((socket) => onConnection(socket.on('error', () => {}))).unref();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(server, { host: `127.0.0.1:${server.address().port}` });
}

test('a server and a script give one hash, and nothing names the server', async () => {
  const [live, script] = [
    await schemasnap(['discover', database.url]),
    await schemasnap(['discover', tempFile('bill.sql', SCRIPT)]),
  ];
  assert.deepEqual([live.code, live.stderr, script.code, script.stderr], [0, '', 0, '']);
  assert.equal(live.json.schema_hash, script.json.schema_hash);
  assert.doesNotMatch(live.stdout, /127\.0\.0\.1|test_|"postgres"/);
});

test('discovery is one read-only query', async () => {
  const { hostname, port } = new URL(database.url);
  const packets = [];
  const relay = await listen((socket) => {
    socket.on('data', (packet) => packets.push(packet.toString('latin1')));
    socket.pipe(connect(port, hostname).on('error', () => {})).pipe(socket);
  });
  assert.equal((await schemasnap(['hash', urlWith({ host: relay.host, search: 'sslmode=disable' })])).code, 0);
  const queries = packets.filter((packet) => /^[QP]\0/.test(packet));
  assert.equal(queries.length, 1);
  assert.match(queries[0], /^.{5}BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY/s);
});

test('each way to give a password logs in, without a warning', needsPostgres(), async () => {
  const password = decodeURIComponent(new URL(database.url).password);
  const PGPASSFILE = tempFile('pgpass', `*:*:*:*:${password}\n`);
  chmodSync(PGPASSFILE, 0o600);
  for (const env of [{ SCHEMASNAP_PASSWORD: password }, { PGPASSWORD: password }, { PGPASSFILE }]) {
    const { code, stderr } = await schemasnap(['hash', urlWith({ password: '' })], { env });
    assert.deepEqual([code, stderr], [0, '']);
  }
});

test('a wrong or missing password, and a missing database, on a real server', needsPostgres(), async () => {
  await assertFails(urlWith({ password: 'hunter2' }), 4, /password authentication failed/);
  await assertFails(urlWith({ password: '' }), 4, /wants a password/);
  await assertFails(urlWith({ pathname: '/absent' }), 2, /"absent" does not exist/);
});

test('a wrong password', async () => {
  using server = await mockServer({ password: 'right' });
  await assertFails(`postgres://ann:hunter2@${server.address}/till`, 4, /Check the user and the password/);
});

test('a password that needs escaping', async () => {
  using server = await mockServer();
  for (const password of ['hunter/2', '12#hunter', '12?hunter', 'hunter%', 'a@hunter/b'])
    await assertFails(`postgres://ann:${password}@${server.address}/till`, 2, /SCHEMASNAP_PASSWORD/);
});

test('a missing schema', () => assertFails(database.url, 2, /"pos" doesn't exist.*public/, '--schema', 'pos'));

test('a server that is down, silent, or something else', async () => {
  const [down, silent] = [await listen(() => {}), await listen(() => {})];
  const web = await listen((socket) => socket.end('HTTP/1.1 400 Bad Request\r\n\r\n'));
  await once(down.close(), 'close');
  await assertFails(`postgres://ann:hunter2@${down.host}/till`, 3, /refused the connection/);
  await assertFails(`postgres://ann:hunter2@${silent.host}/till`, 3, /didn't answer in time/, '--timeout', '0.3');
  await assertFails(`postgres://ann:hunter2@${web.host}/till`, 3, /PostgreSQL is what listens/);
  await assertFails(`postgres://ann:hunter2@${web.host}/till?sslmode=disable`, 3, /Check the port/);
});

test('a server that hangs, or hangs up, in mid-query', async () => {
  using hangs = await mockServer();
  using hangsUp = await mockServer({ onQuery: (socket) => socket.end() });
  await assertFails(`postgres://${hangs.address}/till`, 3, /didn't answer in time/, '--timeout', '1');
  await assertFails(`postgres://${hangsUp.address}/till`, 3, /closed the connection/);
});

test('a script that is missing, broken, empty or in an ANSI code page', async () => {
  await assertFails('absent.sql', 2, /no such file/);
  await assertFails(tempFile('a.sql', `${SCRIPT};\r\nCREATE TABEL t ();`), 2, /a\.sql: line 2, column 8: syntax error/);
  await assertFails(tempFile('a.sql', ''), 2, /no tables/);
  await assertFails(tempFile('a.sql', Buffer.from('CREATE TABLE año ()', 'latin1')), 2, /ANSI code page/);
});

test('an endless script ends at the timeout', () => assertFails(ENDLESS, 3, /raise --timeout/, '--timeout', '3'));

test('Ctrl-C ends an endless script', async () => {
  const child = spawn(process.execPath, [BIN, 'discover', ENDLESS], { env: cleanEnv() });
  await setTimeout(2000);
  child.kill('SIGINT');
  const [stderr, [, signal]] = await Promise.all([child.stderr.toArray(), once(child, 'close')]);
  assert.deepEqual([signal, stderr], ['SIGINT', []]);
});
