import assert from 'node:assert/strict';
import { chmodSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { afterEach, test } from 'node:test';
import * as fc from 'fast-check';
import { connect } from '../../../src/sources/postgresql/connection.ts';
import { readSettings } from '../../../src/sources/postgresql/settings.ts';
import { tempFile, tempFolder } from '../../support/files.js';
import { makeCertificate, mockServer } from './mock-server.js';

function clearSettings() {
  for (const name of Object.keys(process.env)) if (name.startsWith('PG')) delete process.env[name];
  process.env.HOME = process.env.USERPROFILE = process.env.APPDATA = tempFolder();
}
clearSettings();
afterEach(clearSettings);
process.on('warning', (warning) => assert.fail(warning));

const certificate = makeCertificate();
const otherName = makeCertificate('DNS:elsewhere.test');

async function logIn(server, url, options) {
  const { client } = await connect(url.replace('SERVER', server.address), { timeoutSeconds: 20, ...options });
  await client.end();
  return server.logins.at(-1);
}

test('a password comes from the URL, the option, PGPASSWORD or .pgpass, in that order', async () => {
  using server = await mockServer({ password: 'r:ght' });
  const pgpass = (password) => {
    process.env.PGPASSFILE = tempFile('pgpass', `other:*:*:*:no\r\n${server.address}:till:ann:${password}\r\n`);
    chmodSync(process.env.PGPASSFILE, 0o600);
  };
  const url = 'postgres://ann@SERVER/till';
  await assert.rejects(logIn(server, url), { kind: 'denied', code: 'password-needed' });
  pgpass('r\\:ght');
  await logIn(server, url);
  pgpass('wrong');
  await assert.rejects(logIn(server, url), { kind: 'denied', code: 'login-failed' });
  process.env.PGPASSWORD = 'r:ght';
  await logIn(server, url);
  process.env.PGPASSWORD = 'wrong';
  await logIn(server, url, { password: 'r:ght' });
  await logIn(server, 'postgres://ann:r%3Aght@SERVER/till', { password: 'wrong' });
  await logIn(server, `${url}?password=r:ght`, { password: 'wrong' });
  assert.equal(server.logins.length, 5);
});

test("the user is the system's, and the database the user's, unless the URL or a variable says", async () => {
  using server = await mockServer();
  const who = async (url) => {
    const { user, database } = await logIn(server, url);
    return [user, database];
  };
  assert.deepEqual(await who('postgres://SERVER'), [userInfo().username, userInfo().username]);
  assert.deepEqual(await who('postgres://SERVER/a%2Fb%20%C3%B1?user=ann@corp'), ['ann@corp', 'a/b ñ']);
  const [PGHOST, PGPORT] = server.address.split(':');
  Object.assign(process.env, { PGHOST, PGPORT, PGUSER: 'bo', PGDATABASE: 'bar' });
  assert.deepEqual(await who('postgresql://'), ['bo', 'bar']);
});

test('a socket folder is a host, and needs no TLS', { skip: process.platform === 'win32' }, async () => {
  const folder = tempFolder();
  using server = await mockServer({ folder, certificate });
  assert.equal((await logIn(server, `postgres:///till?host=${folder}&sslmode=require`)).isTls, false);
  assert.equal((await logIn(server, `postgres://${encodeURIComponent(folder)}/till`)).database, 'till');
  await assert.rejects(logIn(server, `postgres:///till?host=${join(folder, 'none')}`), { kind: 'unavailable' });
});

const SERVERS = {
  plain: {},
  both: { certificate },
  'TLS-only': { certificate, accepts: ({ isTls }) => isTls },
  'plain-only': { certificate, accepts: ({ isTls }) => !isTls },
  misnamed: { certificate: otherName },
};

for (const [query, serverName, expected, root] of [
  ['', 'plain', false],
  ['', 'both', true],
  ['', 'plain-only', false],
  ['sslmode=disable', 'both', false],
  ['sslmode=disable', 'TLS-only', /pg_hba/],
  ['sslmode=allow', 'both', false],
  ['sslmode=allow', 'TLS-only', true],
  ['sslmode=require', 'misnamed', true],
  ['sslmode=require', 'plain', /does not support SSL/],
  ['ssl=true', 'plain', /does not support SSL/],
  ['sslmode=require', 'both', /not trusted/, otherName],
  ['sslmode=verify-ca', 'both', /needs the authority/],
  ['sslmode=verify-ca', 'misnamed', true, otherName],
  ['sslmode=verify-full', 'both', /not trusted/],
  ['sslmode=verify-full', 'both', true, certificate],
  ['sslmode=verify-full', 'misnamed', /host name that its certificate has/, otherName],
  ['sslrootcert=system', 'both', /not trusted/],
  ['sslrootcert=missing.pem', 'both', /Can't read missing.pem/],
  ['sslmode=required', 'both', /must be one of/],
  ['sslmod=require', 'both', /unknown parameter/],
  ['channel_binding=require', 'both', /channel_binding/],
]) {
  test(`?${query}${root ? ' with a root certificate' : ''}, on a ${serverName} server: ${expected}`, async () => {
    using server = await mockServer({ ...SERVERS[serverName], password: 'x' });
    const rootCertificate = root ? `&sslrootcert=${encodeURIComponent(root.path)}` : '';
    const login = logIn(server, `postgres://ann:x@SERVER/till?${query}${rootCertificate}`);
    if (expected instanceof RegExp) {
      await assert.rejects(login, { name: 'SchemasnapError', message: expected });
      assert.deepEqual(server.logins, []);
    } else assert.equal((await login).isTls, expected);
  });
}

test("PGSSLMODE and psql's own root.crt count, and the URL outranks them", async () => {
  using server = await mockServer({ certificate });
  process.env.PGSSLMODE = 'verify-full';
  await assert.rejects(logIn(server, 'postgres://SERVER'), { code: 'tls-failed' });
  assert.equal((await logIn(server, 'postgres://SERVER?sslmode=disable')).isTls, false);
  const files = { '.postgresql/root.crt': certificate.cert, 'postgresql/root.crt': certificate.cert };
  process.env.HOME = process.env.APPDATA = tempFolder(files);
  assert.equal((await logIn(server, 'postgres://SERVER')).isTls, true);
});

test('a wrong password over TLS is not sent again in the clear', async () => {
  const attempts = [];
  using server = await mockServer({ certificate, password: 'x', accepts: ({ isTls }) => attempts.push(isTls) });
  await assert.rejects(logIn(server, 'postgres://ann:y@SERVER'), { code: 'login-failed' });
  assert.deepEqual(attempts, [true]);
});

test('PostgreSQL 12 is the oldest', async () => {
  for (const version of ['9.6.24', '11.22 (Debian 11.22-1)']) {
    using server = await mockServer({ version });
    await assert.rejects(logIn(server, 'postgres://SERVER'), { code: 'server-too-old', message: /pg_dump/ });
  }
  using server = await mockServer({ version: '12beta1' });
  await logIn(server, 'postgres://SERVER');
});

test('an unescaped password is refused without a trace of it, or stays the password', () => {
  const pieces = fc.constantFrom('zq', '77', '/', '#', '?', '@', '%', ':', '&', '=', ' ', '[', '\\');
  const property = fc.property(fc.array(pieces, { minLength: 1, maxLength: 7 }), (parts) => {
    let settings;
    try {
      settings = readSettings(`postgres://ann:${parts.join('')}@db.test:5433/till`);
    } catch (error) {
      assert.equal(error.code, 'invalid-url');
      return assert.doesNotMatch(error.message, /zq|77/);
    }
    assert.deepEqual(
      [settings.user, settings.host, settings.port, settings.dbname],
      ['ann', 'db.test', '5433', 'till'],
    );
  });
  return fc.assert(property, { seed: 1, numRuns: 3000 });
});
