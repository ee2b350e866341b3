// The real binary and the real driver, against the test server: no real server can be made to fail in all these ways.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { describe, test } from 'node:test';
import { schemasnap } from '../../support/cli.js';
import { SqlError } from '../../support/mssql/batch.js';
import { startBrowser } from '../../support/mssql/browser.js';
import { WINDOWS_PASSWORD } from '../../support/mssql/ntlm.js';
import { assertFails, assertReads, startTill } from '../../support/mssql/till.js';
import { needs } from '../../support/needs.js';

const AWKWARD = `p@ss;w"o'r}d/ñ#?%20 =\\`;

/** Makes the binary say when it loads the driver, bundled or not: only the driver's source has this error code. */
const DRIVER_PROBE = `
  process.getBuiltinModule('module').registerHooks({
    load(url, context, next) {
      const loaded = next(url, context);
      if (url.startsWith('file:') && Buffer.from(loaded.source ?? '').includes('EINSTLOOKUP')) console.error('driver loaded');
      return loaded;
    },
  })`;
const PROBING = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(DRIVER_PROBE)}` };

describe('logging in', { concurrency: 2 }, () => {
  test('an awkward password works in each form, and shows nowhere', async () => {
    await using till = await startTill();
    till.passwords.set('sa', AWKWARD);
    const braced = `{${AWKWARD.replaceAll('}', '}}')}}`;
    const sources = [
      till.source({ Password: `"${AWKWARD.replaceAll('"', '""')}"` }),
      `jdbc:sqlserver://${till.host}:${till.port};databaseName=till;user=sa;password=${braced};encrypt=false`,
      `mssql://sa:${encodeURIComponent(AWKWARD)}@${till.host}:${till.port}/till?encrypt=false`,
      till.source({ Password: '' }),
    ];
    const { code, stdout, stderr } = await schemasnap(['hash', ...sources], { env: { SCHEMASNAP_PASSWORD: AWKWARD } });
    assert.deepEqual([code, stderr], [0, '']);
    assert.match(stdout, /^([\da-f]{64})  .*\n(\1  .*\n){3}$/);
    assert.doesNotMatch(stdout, /p@ss|p%40ss|ñ/);
  });

  test('a wrong password, or none', async () => {
    await using till = await startTill();
    const message = await assertFails(
      [till.source({ Password: 'hunter2' })],
      4,
      'login-failed',
      /"sa".*Authentication mode/,
    );
    assert.doesNotMatch(message, /hunter2/);
    await assertFails([till.source({ Password: '' })], 4, 'login-failed', /No password was given: SCHEMASNAP_PASSWORD/);
  });

  test('DOMAIN\\user logs in over NTLM, which never sends the password', async () => {
    await using till = await startTill();
    till.passwords.set('SHOP\\ana', WINDOWS_PASSWORD);
    till.run('GRANT VIEW DEFINITION ON SCHEMA::dbo TO [SHOP\\ana]');
    const source = till.source({ 'User ID': 'shop\\ana', Password: '' });
    await assertReads([source], { SCHEMASNAP_PASSWORD: WINDOWS_PASSWORD });
    assert.partialDeepStrictEqual(till.logins[0], { isNtlm: true, user: 'SHOP\\ana', password: '' });
    await assertFails([source], 4, 'login-failed', /Windows account/, { SCHEMASNAP_PASSWORD: 'wrong' });
  });

  test('single sign-on is refused before the driver loads or connects', async () => {
    await using till = await startTill();
    const { code, stderr } = await schemasnap(['discover', till.source({ 'Integrated Security': 'SSPI' })], {
      env: PROBING,
    });
    assert.deepEqual([code, till.logins], [2, []]);
    assert.match(stderr, /error: Single sign-on/);
    assert.doesNotMatch(stderr, /driver loaded/);
  });

  test('a database that is not there, or not named', async () => {
    await using till = await startTill();
    await assertFails([till.source({ Database: 'tll' })], 2, 'database-not-found', /"tll" doesn't exist/);
    assert.equal(till.logins.length, 1);
    await assertFails(
      [till.source({ Database: '' })],
      2,
      'database-not-found',
      /Add Database=.*This server has: till\./,
    );
  });

  test('SQL Server 2000', async () => {
    await using till = await startTill({ version: 2000 });
    await assertFails([till.source()], 2, 'server-too-old', /older than SQL Server 2005/);
  });
});

describe('reading', { concurrency: 2 }, () => {
  test('the driver loads for this dialect only', async () => {
    await using till = await startTill();
    const live = await schemasnap(['discover', till.source()], { env: PROBING });
    const saved = await schemasnap(['hash', '-'], { env: PROBING, input: live.stdout });
    assert.deepEqual(
      [live, saved].map(({ code, stderr }) => [code, stderr.includes('driver loaded')]),
      [
        [0, true],
        [0, false],
      ],
    );
  });

  test('it sends the same few statements for any number of tables, and waits on no lock for long', async () => {
    await using till = await startTill();
    await assertReads([till.source()]);
    const before = till.batches.splice(0);
    till.run('CREATE TABLE more (id int PRIMARY KEY) CREATE TABLE most (id int REFERENCES more)');
    assert.equal((await schemasnap(['discover', till.source()])).json.tables.length, 3);
    assert.deepEqual(till.batches, before);
    assert.match(before.at(-1), /^SET LOCK_TIMEOUT 24000;/);
  });

  test('--keep-system-names tells two installations apart', async () => {
    await using one = await startTill({ version: 2005 });
    await using other = await startTill({ version: 2022 });
    const diff = async (...flags) =>
      (await schemasnap(['diff', one.source(), other.source(), '--json', ...flags])).json;
    assert.equal((await diff()).change_kind, 'unchanged');
    assert.match(JSON.stringify((await diff('--keep-system-names')).changes), /uq_+menu_+[\da-f]{16}/);
  });

  for (const [what, fault, exit, code, advice] of [
    ['a lock', new SqlError(1222, 'Lock request time out period exceeded.'), 3, 'timeout', /catalog locked/],
    [
      'a denied view',
      new SqlError(229, 'The SELECT permission was denied.'),
      4,
      'permission-denied',
      /229: The SELECT/,
    ],
    ['any other error', new SqlError(701, 'No memory\x1b[2J'), 3, 'server-error', /701: No memory\\u001b/],
    ['a lost connection', 'hang up', 3, 'unreachable', /closed the connection/],
    ['a server that stalls', 'stall', 3, 'timeout', /--timeout/],
  ]) {
    test(what, async () => {
      await using till = Object.assign(await startTill(), { fault });
      await assertFails([till.source(), ...(fault === 'stall' ? ['--timeout', '2'] : [])], exit, code, advice);
    });
  }
});

describe('the wrong port', { concurrency: 2 }, () => {
  const sourceAt = (server) => `Server=127.0.0.1,${server.address().port};User ID=sa;Password=x`;
  async function listen(onSocket) {
    const server = createServer((socket) => onSocket(socket.on('error', () => {}).resume()));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return server;
  }

  test('nothing listens', async () => {
    const server = await listen();
    const source = sourceAt(server);
    await server[Symbol.asyncDispose]();
    await assertFails([source], 3, 'unreachable', /TCP\/IP is enabled.*SQLEXPRESS/);
  });

  for (const [what, onSocket, code] of [
    ['nothing answers', () => {}, 'timeout'],
    ['a web server answers', (socket) => socket.end('HTTP/1.1 400 Bad Request\r\n\r\n'), 'unreachable'],
    ['a packet too short for its header', (socket) => socket.write(Buffer.of(4, 1, 0, 2, 0, 0, 0, 0)), 'unreachable'],
    ['a packet with nonsense in it', (socket) => socket.write(Buffer.of(4, 1, 0, 10, 0, 0, 0, 0, 7, 7)), 'unreachable'],
  ]) {
    test(what, async () => {
      await using server = await listen(onSocket);
      await assertFails(
        [sourceAt(server), '--timeout', code === 'timeout' ? '0.3' : '10'],
        3,
        code,
        /127\.0\.0\.1, port \d+/,
      );
    });
  }
});

const onLinux = needs(process.platform === 'linux', 'Linux, where all of 127.0.0.0/8 is loopback');

describe('named instances', { ...onLinux, concurrency: 2 }, () => {
  test('Browser gives the port, even if a request is lost', async () => {
    await using browser = await startBrowser({ deafFor: 1 });
    await using till = await startTill({ host: browser.host });
    browser.instances = { SQLEXPRESS2: undefined, SQLEXPRESS: till.port };
    await assertReads([till.source({ Server: `${till.host}\\sqlexpress` })]);
  });

  test('with a port, Browser is not asked', async () => {
    await using browser = await startBrowser();
    await using till = await startTill({ host: browser.host });
    await assertReads([till.source({ Server: `${till.host}\\SQLEXPRESS,${till.port}` })]);
    assert.equal(browser.requests, 0);
  });

  test('Browser is silent', async () => {
    await using browser = await startBrowser({ deafFor: Infinity });
    const args = [`Server=${browser.host}\\SQLEXPRESS;User ID=sa`, '--timeout', '0.3'];
    await assertFails(args, 3, 'browser-unreachable', /Start that service.*Server=host,port/);
  });

  test('Browser has stopped', async () => {
    const browser = await startBrowser();
    await browser[Symbol.asyncDispose]();
    await assertFails(
      [`Server=${browser.host}\\SQLEXPRESS;User ID=sa`],
      3,
      'browser-unreachable',
      /Start that service/,
    );
  });

  test('the instance has no TCP/IP, or another name', async () => {
    await using browser = await startBrowser();
    browser.instances = { SQLEXPRESS: undefined };
    await assertFails([`Server=${browser.host}\\SQLEXPRESS;User ID=sa`], 3, 'tcp-disabled', /Enable that protocol/);
    await assertFails([`Server=${browser.host}\\POS;User ID=sa`], 2, 'instance-not-found', /It lists: SQLEXPRESS\./);
  });
});
