// Several processes, crashes, restarts and a lost database.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import * as fc from 'fast-check';
import { openEmbedded } from '../../src/backend/storage/embedded.ts';
import { seal } from '../../src/declaration/canonical.ts';
import { devicesFile, startBackend, STORES, tillsOf } from '../support/backend.js';
import { schemasnap } from '../support/cli.js';
import { column, declaration, table } from '../support/declarations.js';
import { tempFile, tempFolder } from '../support/files.js';
import { needsPostgres } from '../support/needs.js';
import { createDatabase, query } from '../support/postgres.js';

const tills = tillsOf('r1');
const [a, b] = tills;
const DEVICES = ['--devices', devicesFile(tills)];
const upsert = { replication: { strategy: 'upsert', key_columns: ['id'] } };
const shape = (tableCount, columns = ['id']) =>
  declaration(Array.from({ length: tableCount }, (_, index) => table(`t${index}`, columns, upsert)));

test('32 posts of one new shape, across two processes, give one 201 and one version', needsPostgres(), async () => {
  await using database = await createDatabase();
  const start = () => startBackend(['--database', 'env:SYNC', ...DEVICES], { env: { SYNC: database.url } });
  const started = await Promise.all([start(), start()]);
  await using first = started[0];
  await using second = started[1];
  for (const version of [1, 2]) {
    const posts = Array.from({ length: 32 }, (_, at) =>
      (at % 2 ? first : second).post(tills[at % 3], shape(version * 20)),
    );
    const replies = await Promise.all(posts);
    assert.deepEqual(replies.map(({ status }) => status).sort(), [...Array(31).fill(200), 201]);
    assert.ok(replies.every(({ body }) => body.schema_version === version));
    assert.equal((await second.statusOf(a)).versions.length, version);
  }
});

for (const store of STORES) {
  test(`after kill -9 on ${store.name}, every acknowledged version is there`, store.options, async () => {
    await using storage = await store.create();
    const acknowledged = [];
    const delays = await fc.sample(fc.noBias(fc.integer({ min: 20, max: 400 })), { seed: 9, numRuns: 4 });
    for (const delay of [...delays, undefined]) {
      await using backend = await startBackend([...storage.flags, ...DEVICES]);
      const { versions, observed } = await backend.statusOf(a);
      const stored = versions.map(({ schema_version, schema_hash }) => [schema_version, schema_hash]);
      assert.deepEqual(stored.slice(0, acknowledged.length), acknowledged);
      // A version may have committed just before its answer was lost, but never half of one.
      assert.deepEqual([observed?.tables ?? 0, observed?.departures ?? []], [versions.length * 3, []]);
      if (delay === undefined) break;

      let killed;
      for (;;) {
        const reply = await backend.post(a, shape((acknowledged.length + 1) * 3)).catch(() => {});
        if (!reply) break;
        acknowledged.push([reply.body.schema_version, reply.body.schema_hash]);
        killed ??= setTimeout(delay).then(() => backend.stop('SIGKILL'));
      }
      assert.equal(await killed, null);
    }
    assert.ok(acknowledged.length >= delays.length);
  });
}

test('first declarations of 500 × 200, several at once, fit default settings', needsPostgres(), async () => {
  await using database = await createDatabase();
  const devices = ['one', 'two', 'three', 'four'].map((id) => tillsOf(id)[0]);
  await using backend = await startBackend(['--database', database.url, '--devices', devicesFile(devices)]);
  const texts = Array.from({ length: 199 }, (_, index) => column(`c${index}`, { type: 'string' }));
  // Locks go by tables, keys and TOAST, not by columns.
  const bodies = [shape(500, ['id', ...texts]), ...Array(3).fill(shape(500, ['id', texts[0]]))];
  const replies = await Promise.all(devices.map((device, index) => backend.post(device, bodies[index])));
  assert.deepEqual(
    replies.map(({ status }) => status),
    [201, 201, 201, 201],
  );
  const { tables, columns, departures } = (await backend.statusOf(devices[0])).observed;
  assert.deepEqual([tables, columns, departures], [500, 100_000, []]);
});

/** A TCP relay to the test server, which can go away and come back. */
async function relayTo(url) {
  const { hostname, port } = new URL(url);
  const sockets = new Set();
  const relay = createServer((client) => {
    const server = connect(port, hostname);
    for (const socket of [client, server]) sockets.add(socket.on('error', () => {}));
    client.pipe(server).pipe(client);
  });
  const listen = (at) => once(relay.listen(at, '127.0.0.1'), 'listening');
  await listen(0);
  const own = relay.address().port;
  const cut = () => {
    relay.close();
    for (const socket of sockets) socket.destroy();
  };
  return {
    url: Object.assign(new URL(url), { host: `127.0.0.1:${own}` }).href,
    cut,
    freeze: () => sockets.forEach((socket) => socket.unpipe()),
    restore: () => listen(own),
    [Symbol.dispose]: cut,
  };
}

test('a lost database gives 503, and the backend recovers when it returns', needsPostgres(), async () => {
  await using database = await createDatabase();
  using relay = await relayTo(database.url);
  await using backend = await startBackend(['--database', relay.url, ...DEVICES]);
  const health = async () => (await fetch(`${backend.url}/v1/health`)).status;
  assert.equal((await backend.post(a, shape(1))).status, 201);

  const midway = backend.post(a, shape(500));
  const isBuilding = "SELECT FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'SAVEPOINT%'";
  while ((await query(database.url, isBuilding)).length === 0);
  relay.cut();
  for (const { status, headers, body } of [
    await midway,
    await backend.post(a, shape(2)),
    await backend.admin('status'),
  ])
    assert.deepEqual([status, headers.get('retry-after'), body.error.code], [503, '1', 'storage-unavailable']);
  assert.equal(await health(), 503);

  await relay.restore();
  assert.equal((await backend.post(a, shape(2))).body.schema_version, 2);
  assert.equal((await backend.statusOf(a)).observed.tables, 2);
  relay.freeze();
  assert.deepEqual([await health(), await health()], [503, 200]);
  assert.ok(!backend.log.join().includes(new URL(database.url).password || '\0'));
});

test('retiring a device clears its conflict, and --layout decides the digest', needsPostgres(), async () => {
  await using database = await createDatabase();
  const flags = ['--database', database.url, '--layout', 'contract-order'];
  const [first, second] = ['x', 'y'].map((name) => seal(shape(1, ['id', name]), ['contract-order']));
  {
    await using backend = await startBackend([...flags, ...DEVICES]);
    assert.equal((await backend.post(a, shape(1))).body.error.code, 'hash-mismatch');
    assert.equal((await backend.post(a, first)).status, 201);
    assert.equal((await backend.post(b, second)).status, 409);
    assert.equal((await backend.statusOf(a)).conflicts[0].current_hash, first.schema_hash);
  }
  await using backend = await startBackend([...flags, '--devices', devicesFile([b])]);
  const { conflicts, devices } = await backend.statusOf(a);
  assert.deepEqual([conflicts, devices[0].state], [[], 'retired']);
  assert.equal((await backend.post(a, first)).status, 401);
  assert.equal((await backend.post(b, second)).body.schema_version, 2);
});

test('with no flags it keeps private tokens, and lets no second process into its folder, and repairs after a restart', async () => {
  // As a first start leaves it when it is killed halfway.
  const cwd = tempFolder({ '.schemasnap/initializing': '', '.schemasnap/postgresql/PG_VERSION': '19' });
  const file = tempFile('schema.json', shape(1));
  const post = async ({ url, started: { token_file, venue_id } }) => {
    const flags = ['--url', url, '--token-file', token_file, '--venue-id', venue_id, '--json'];
    return (await schemasnap(['post', file, ...flags], { cwd })).json.http_status;
  };
  await using first = await startBackend([], { cwd });
  assert.deepEqual([await post(first), await post(first)], [201, 200]);
  const { token_file, admin_token_file, devices_file } = first.started;
  for (const path of process.platform === 'win32' ? [] : [token_file, admin_token_file, devices_file])
    assert.equal(statSync(join(cwd, path)).mode & 0o777, 0o600);
  const token = readFileSync(join(cwd, token_file), 'utf8');

  const rival = await schemasnap(['serve', '--port', '0', '--json'], { cwd });
  assert.deepEqual([rival.code, rival.json.error.code], [3, 'data-in-use']);
  await first.stop();
  {
    await using stopped = await openEmbedded(join(cwd, '.schemasnap'));
    await stopped.transaction((each) => each.exec('DROP TABLE r_local.t0'));
  }
  await using second = await startBackend([], { cwd });
  assert.deepEqual([await post(second), readFileSync(join(cwd, token_file), 'utf8')], [200, token]);
  const { stdout } = await schemasnap(['status', '--url', second.url, '--token-file', admin_token_file], { cwd });
  assert.match(stdout, /r_local has 1 table[^]*matches the current declaration/);
});

test('a start that cannot work says why', needsPostgres(), async () => {
  await using database = await createDatabase();
  await using taken = createServer().listen(0, '127.0.0.1');
  await once(taken, 'listening');
  const failure = async (...flags) => {
    const { code, json, stdout } = await schemasnap(['serve', '--json', ...DEVICES, ...flags]);
    assert.doesNotMatch(stdout, /hunter2/);
    return [code, json.error.code];
  };
  assert.deepEqual(await failure('--database', database.url, '--port', `${taken.address().port}`), [3, 'port-in-use']);
  assert.deepEqual(await failure('--database', 'mysql://root:hunter2@127.0.0.1/x'), [2, 'usage']);
  assert.deepEqual(await failure('--database', 'env:NOT_SET_ANYWHERE'), [2, 'usage']);
  assert.deepEqual(await failure('--data', 'postgres://user:hunter2@127.0.0.1/x'), [2, 'usage']);
  assert.deepEqual(await failure('--data', ''), [2, 'usage']);
  assert.deepEqual(await failure('--host', ''), [2, 'invalid-host']);
  assert.deepEqual(await failure('--data', tempFile('file', '')), [2, 'not-a-folder']);
});
