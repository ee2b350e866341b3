import assert from 'node:assert/strict';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { after, before, describe, test } from 'node:test';
import * as fc from 'fast-check';
import { discover } from '../../../src/sources/load.ts';
import { toTarget } from '../../../src/sources/mysql/connection.ts';
import { toFailure } from '../../../src/sources/mysql/failures.ts';
import { schemasnap } from '../../support/cli.js';
import { createDatabase, query } from '../../support/mysql.js';
import { needsMysql } from '../../support/needs.js';

async function listen(onConnection) {
  const server = createServer((socket) => onConnection(socket.on('error', () => {}))).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { port: server.address().port, [Symbol.dispose]: () => server.close() };
}

/** Passes traffic on. `onQuery` sees each query, and may return false to hold it back. */
async function relay(url, onQuery) {
  const { hostname, port } = new URL(url);
  const listener = await listen((client) => {
    const server = connect(Number(port), hostname).on('error', () => {});
    server.pipe(client).on('close', () => server.destroy());
    client.on('data', (packet) => {
      const isQuery = packet[3] === 0 && packet[4] === 3;
      if (!isQuery || onQuery(client) !== false) server.write(packet);
    });
  });
  return { ...listener, url: Object.assign(new URL(url), { port: listener.port, search: 'ssl-mode=disabled' }).href };
}

async function failure(url, ...flags) {
  const { code, json } = await schemasnap(['discover', url, '--json', ...flags]);
  return { exit: code, ...json.error };
}

describe('a MySQL URL', () => {
  test("takes other clients' spellings", async () => {
    const { options, database } = await toTarget(
      'mariadb://a%40b:p%2Fq@[::1]/pos%20a?sslMode=VERIFY_CA&charset=utf8&allowPublicKeyRetrieval=true',
      {},
    );
    assert.deepEqual(
      [
        options.host,
        options.port,
        options.user,
        options.password,
        database,
        options.ssl.rejectUnauthorized,
        options.allowPublicKeyRetrieval,
      ],
      ['::1', 3306, 'a@b', 'p/q', 'pos a', true, true],
    );
  });

  test("doesn't fetch the server's public key unless asked to", async () => {
    assert.equal((await toTarget('mysql://u@127.0.0.1/pos', {})).options.allowPublicKeyRetrieval, false);
  });

  test('is refused if it would be misread', async () => {
    for (const [rest, message] of [
      ['u@127.0.0.1/pos?ssl-mod=required', /unknown parameter/],
      ['u@127.0.0.1/pos?debug=true', /unknown parameter/],
      ['u@127.0.0.1/pos?ssl-mode=on', /must be one of/],
      ['u@127.0.0.1/pos?ssl-mode=verify-identity', /needs the server's name/],
      ['u@127.0.0.1/pos?ssl-ca=absent.pem', /absent\.pem: no such file/],
      ['127.0.0.1/pos', /no user/],
    ]) {
      await assert.rejects(toTarget(`mysql://${rest}`, {}), { kind: 'input', message });
    }
  });

  test('has an unescaped password read whole, or refused without showing any of it', async () => {
    const passwords = fc.array(fc.constantFrom('zq', '7', '/', '?', '#', '@', ':', '&', '=', '%', '\\', ' '), {
      minLength: 1,
      maxLength: 7,
    });
    const property = fc.asyncProperty(passwords, async (parts) => {
      const password = parts.join('');
      const target = await toTarget(`mysql://u:${password}@127.0.0.1:1/pos`, {}).catch((error) => error);
      if (target instanceof Error) assert.match(`${target.code} ${target.message}`, /^invalid-url (?!.*zq)/);
      else
        assert.deepEqual(
          [target.server, target.database, target.options.password],
          ['MySQL at 127.0.0.1:1', 'pos', decodeURIComponent(password)],
        );
    });
    await fc.assert(property, { seed: 3, numRuns: 2000 });
  });

  test('shows no part of such a password through the binary', async () => {
    for (const password of ['12/zq', 'zq#zq', '12?zq=zq']) {
      const { code, stdout, stderr } = await schemasnap(['discover', `mysql://u:${password}@127.0.0.1:1/pos`]);
      assert.equal(code, 2);
      assert.match(stderr, /SCHEMASNAP_PASSWORD/);
      assert.doesNotMatch(stdout + stderr, /zq/);
    }
  });
});

describe('what is not a MySQL server', () => {
  test('a closed port exits 3', async () => {
    const listener = await listen(() => {});
    listener[Symbol.dispose]();
    const { exit, message } = await failure(`mysql://u@127.0.0.1:${listener.port}/pos`);
    assert.equal(exit, 3);
    assert.match(message, /refused the connection/);
  });

  for (const [what, answer, code] of [
    ['says nothing', () => {}, 'timeout'],
    ['hangs up', (socket) => socket.end(), 'unreachable'],
    ['speaks another protocol', (socket) => socket.end('220 mail ready\r\n'), 'unreachable'],
    ["speaks MySQL's X Protocol", (socket) => socket.end(Buffer.from('050000000b08051a00', 'hex')), 'unreachable'],
  ]) {
    test(`one that ${what} exits 3`, async () => {
      using listener = await listen((socket) => answer(socket.resume()));
      const result = await failure(`mysql://u@127.0.0.1:${listener.port}/pos`, '--timeout', '0.5');
      assert.deepEqual([result.exit, result.code], [3, code]);
    });
  }
});

test("the driver's refusal to fetch a public key names the setting", async () => {
  const plugin = new URL('lib/auth_plugins/server_public_key.js', import.meta.resolve('mysql2'));
  const { assertPublicKeyRetrievalAllowed } = await import(plugin.href);
  assert.throws(
    () => assertPublicKeyRetrievalAllowed({ config: {} }, 'caching_sha2_password'),
    (error) => toFailure(error, 'MySQL').message.includes('get-server-public-key=true'),
  );
});

describe('a MySQL server', needsMysql(), () => {
  let database;
  const urlWith = (parts) => Object.assign(new URL(database.url), parts).href;
  before(async () => {
    database = await createDatabase(
      Array.from({ length: 12 }, (_, n) => `CREATE TABLE t${n} (id int PRIMARY KEY);`).join(''),
    );
  });
  after(() => database.drop());

  test('is read in two round trips', async () => {
    let queries = 0;
    using proxy = await relay(database.url, () => queries++);
    assert.equal((await discover(proxy.url)).declaration.tables.length, 12);
    assert.equal(queries, 2);
  });

  test('that stalls or goes in the middle exits 3', async () => {
    using stalling = await relay(database.url, () => false);
    using cutting = await relay(database.url, (client) => void client.destroy());
    const [stalled, cut] = await Promise.all([failure(stalling.url, '--timeout', '1'), failure(cutting.url)]);
    assert.deepEqual([stalled.exit, stalled.code, cut.exit, cut.code], [3, 'timeout', 3, 'unreachable']);
  });

  test('takes any password from SCHEMASNAP_PASSWORD, and exits 4 on a wrong one', async () => {
    const password = 'ñ/?#@% zq';
    const login = await database.login((user) => `GRANT SELECT ON * TO ${user}`, password);
    const url = Object.assign(new URL(login), { password: '' }).href;
    const [right, wrong] = await Promise.all(
      [password, 'zq-wrong'].map((SCHEMASNAP_PASSWORD) => schemasnap(['hash', url], { env: { SCHEMASNAP_PASSWORD } })),
    );
    assert.deepEqual([right.code, wrong.code], [0, 4]);
    assert.match(wrong.stderr, /refused the login/);
    assert.doesNotMatch(right.stdout + right.stderr + wrong.stdout + wrong.stderr, /zq/);
  });

  test('refuses a locked, expired or busy account with the cause', async () => {
    for (const [change, expected] of [
      ['ACCOUNT LOCK', { kind: 'denied', message: /locked/ }],
      ['PASSWORD EXPIRE', { kind: 'denied', message: /expired/ }],
      ['WITH MAX_QUERIES_PER_HOUR 1', { kind: 'unavailable', code: 'server-busy' }],
    ]) {
      const url = await database.login((user) => `GRANT SELECT ON * TO ${user}; ALTER USER ${user} ${change}`);
      await assert.rejects(discover(url), expected);
    }
  });

  test('lists its databases when the URL names none, or one that is missing or empty', async () => {
    await using empty = await createDatabase();
    const reader = new URL(await database.reader());
    await query(database.url, `GRANT SELECT ON \`${empty.name}%\`.* TO ${reader.username}`);
    for (const pathname of ['', `/${empty.name}`, `/${empty.name}_absent`]) {
      const { exit, code, message } = await failure(Object.assign(reader, { pathname }).href);
      assert.deepEqual([exit, code], [2, 'schema-not-found']);
      assert.ok(message.endsWith(`sees tables in: ${database.name}.`), message);
    }
  });

  test('reads the database of --schema only when the URL names none', async () => {
    const { declaration } = await discover(urlWith({ pathname: '' }), { schema: database.name });
    assert.deepEqual([declaration.tables.length, declaration.source.database_schema], [12, '']);
    const { notes } = await discover(database.url, { schema: 'other' });
    assert.match(notes[0].reason, /the URL names another database/);
  });
});
