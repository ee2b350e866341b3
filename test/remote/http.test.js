import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import dns from 'node:dns';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { pipeline, Readable } from 'node:stream';
import { beforeEach, describe, mock, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { isLoopback, routeUrl } from '../../src/remote/connection.ts';
import { send } from '../../src/remote/http.ts';
import { backoffSeconds, retryAfterSeconds } from '../../src/remote/retry.ts';
import { schemasnap } from '../support/cli.js';
import { tempFolder } from '../support/files.js';
import { needs } from '../support/needs.js';
import { answer, scriptedServer } from '../support/scripted-server.js';
import { sampleSnapshot } from '../support/snapshots.js';

const TOKEN = 'tok-3f9a1c77';
const GET = { route: '/status' };

// "backend.test" stands for another machine. Here every name resolves to this one, so nothing leaves it.
mock.method(dns, 'lookup', (_name, { all }, done) =>
  all ? done(null, [{ address: '127.0.0.1', family: 4 }]) : done(null, '127.0.0.1', 4),
);
beforeEach(() => {
  for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) delete process.env[name];
});

test('a route is added once, after any prefix', () => {
  for (const base of ['/api', '/api/', '/api/v1/x', '/api/v1/x/', '/api#part'])
    assert.equal(routeUrl(` http://localhost${base} `, '/v1/x').href, 'http://localhost/api/v1/x');
});

test('a URL that is malformed or holds a password is refused, and not repeated', () => {
  for (const url of ['localhost:8787', 'ftp://localhost', 'http://me:hunter2@localhost', 'http://me:hunter2#@', '']) {
    assert.throws(
      () => routeUrl(url, '/x'),
      ({ code, message }) => code === 'invalid-url' && !message.includes('hunter2'),
    );
  }
});

test('loopback is known by its address, not by how a name starts', () => {
  const check = (host) => isLoopback(new URL(`http://${host}`));
  assert.ok(['LOCALHOST', '127.0.0.1', '127.1', '[::1]', '[0:0:0:0:0:0:0:1]', '[::ffff:127.0.0.1]'].every(check));
  assert.deepEqual(['localhost.test', '127.0.0.1.test', 'backend.test', '[::ffff:7f:1]'].filter(check), []);
});

test('a secret goes over plain HTTP only to loopback, or when allowed', async () => {
  using server = await scriptedServer([answer(200)]);
  const url = `http://backend.test:${server.port}`;
  for (const secret of [{ token: TOKEN }, { headers: { apikey: TOKEN } }, { url: `${url}?key=${TOKEN}` }])
    await assert.rejects(send({ url, ...secret }, GET), { code: 'insecure-url', kind: 'input' });
  assert.equal(server.requests.length, 0);

  await send({ url: server.url, token: TOKEN }, GET);
  await send({ url, token: TOKEN, allowHttp: true }, GET);
  await send({ url, headers: { 'Content-Profile': 'api' } }, GET);
  assert.deepEqual(
    server.requests.map(({ headers }) => headers.authorization),
    [`Bearer ${TOKEN}`, `Bearer ${TOKEN}`, undefined],
  );
});

test('no token or header value can add a header, or reach an error', async () => {
  using server = await scriptedServer([answer(200)]);
  const breaker = fc.constantFrom('\r\n', '\n', '\r', '\0', '\u010d\u010a', '\u2028', '\x7f');
  await fc.assert(
    fc.asyncProperty(breaker, fc.string(), fc.nat(2), async (mark, tail, place) => {
      const text = `${TOKEN}${mark}x-added: 1${tail}`;
      const secret = [{ token: text }, { headers: { apikey: text } }, { headers: { [text]: '1' } }][place];
      await assert.rejects(
        send({ url: server.url, ...secret }, GET),
        ({ kind, message }) => kind === 'input' && !message.includes(TOKEN),
      );
    }),
    { seed: 1 },
  );
  await assert.rejects(send({ url: server.url, headers: { 'Content-Length': '0' } }, GET), { code: 'invalid-header' });
  assert.equal(server.requests.length, 0);
});

test('a redirect is not followed', async () => {
  for (const status of [301, 302, 303, 307, 308]) {
    using server = await scriptedServer([answer(status, '', { location: '/elsewhere' })]);
    await assert.rejects(send({ url: server.url }, GET), { code: 'redirected' });
    assert.equal(server.requests.length, 1);
  }
});

test('the deadline ends a stall and a drip alike', async () => {
  const drip = (_request, response) => {
    const timer = setInterval(() => response.write(' '), 10);
    response.on('close', () => clearInterval(timer));
  };
  for (const step of [() => {}, drip]) {
    using server = await scriptedServer([step]);
    await assert.rejects(send({ url: server.url, timeoutSeconds: 0.2 }, GET), { code: 'timeout', kind: 'unavailable' });
  }
});

test('a reply is capped whether it is announced, endless or compressed', async () => {
  const endless = (_request, response) =>
    pipeline(
      new Readable({
        read() {
          this.push(Buffer.alloc(65_536));
        },
      }),
      response,
      () => {},
    );
  const announced = (_request, response) => response.writeHead(200, { 'content-length': 2 ** 40 }).flushHeaders();
  const compressed = answer(200, gzipSync(Buffer.alloc(2 ** 21)), { 'content-encoding': 'gzip' });
  for (const step of [endless, announced, compressed]) {
    using server = await scriptedServer([step]);
    await assert.rejects(send({ url: server.url }, { ...GET, maxReplyMib: 1 }), { code: 'reply-too-large' });
  }
});

test('a compressed reply is read, and a damaged or cut one is a failure', async () => {
  const gzip = { 'content-encoding': 'gzip' };
  const cut = (_request, response) =>
    response.writeHead(200, { 'content-length': 100 }).write('{', () => response.destroy());
  using server = await scriptedServer([answer(200, gzipSync('año'), gzip), answer(200, 'plain', gzip), cut]);
  assert.equal((await send({ url: server.url }, GET)).body.toString(), 'año');
  await assert.rejects(send({ url: server.url }, GET), { code: 'invalid-reply' });
  await assert.rejects(send({ url: server.url }, GET), { code: 'unreachable' });
});

test('an answer that comes before the body is read still arrives', async () => {
  using server = await scriptedServer([]);
  server.server.removeAllListeners('request').on('request', answer(413, 'too large'));
  const reply = await send({ url: server.url }, { ...GET, body: Buffer.alloc(2 ** 25) });
  assert.deepEqual([reply.status, reply.body.toString()], [413, 'too large']);
});

describe('proxies', () => {
  test('the variable is honoured with or without a scheme, and with a password', async () => {
    using proxy = await scriptedServer([answer(200)]);
    for (const value of [proxy.url, `127.0.0.1:${proxy.port}`, `http://me:p%40ss%@127.0.0.1:${proxy.port}`]) {
      process.env.HTTP_PROXY = value;
      await send({ url: `http://backend.test:${proxy.port}` }, GET);
      assert.equal(proxy.requests.at(-1).url, `http://backend.test:${proxy.port}/status`);
    }
    assert.equal(proxy.requests.at(-1).headers['proxy-authorization'], `Basic ${btoa('me:p@ss%')}`);
  });

  test('loopback and NO_PROXY go direct, and a token never reaches a proxy in clear unasked', async () => {
    using proxy = await scriptedServer([answer(200)]);
    using server = await scriptedServer([answer(200)]);
    const url = `http://backend.test:${server.port}`;
    process.env.http_proxy = proxy.url;
    await send({ url: server.url, token: TOKEN }, GET);
    await assert.rejects(send({ url, token: TOKEN }, GET), { code: 'insecure-url' });
    process.env.NO_PROXY = 'other.test, backend.test';
    await send({ url }, GET);
    assert.deepEqual([proxy.requests.length, server.requests.length], [0, 2]);
  });

  test('one that is unusable, refuses or stalls is explained without its password', async () => {
    using proxy = await scriptedServer([answer(407)]);
    const failsWith = (scheme, expected) =>
      assert.rejects(send({ url: `${scheme}://backend.test:${proxy.port}`, timeoutSeconds: 0.5 }, GET), (error) => {
        assert.equal(error.code, expected);
        return !error.message.includes('hunter2');
      });
    process.env.https_proxy = `socks5://me:hunter2@127.0.0.1:${proxy.port}`;
    await failsWith('https', 'invalid-proxy');
    process.env.https_proxy = process.env.http_proxy = `http://me:hunter2@127.0.0.1:${proxy.port}`;
    await failsWith('http', 'proxy-denied');
    for (const [status, code] of [
      [407, 'proxy-denied'],
      [502, 'unreachable'],
    ]) {
      proxy.server.once('connect', (_request, socket) => socket.end(`HTTP/1.1 ${status} hunter2\r\n\r\n`));
      await failsWith('https', code);
    }
    const stalled = once(proxy.server, 'connect').then(([, socket]) =>
      once(socket.resume(), 'end').then(() => socket.end()),
    );
    await failsWith('https', 'timeout');
    await stalled;
  });
});

describe(
  'certificates',
  needs(!spawnSync('openssl', ['version']).error && process.platform === 'linux', 'openssl, on Linux'),
  () => {
    const folder = tempFolder();
    const subject = '-subj /CN=backend.test -addext subjectAltName=DNS:backend.test,IP:127.0.0.1';
    spawnSync('openssl', `req -x509 -newkey ed25519 -nodes -keyout key.pem -out cert.pem ${subject}`.split(' '), {
      cwd: folder,
    });
    const tlsServer = () =>
      scriptedServer([answer(200, sampleSnapshot())], {
        key: readFileSync(join(folder, 'key.pem')),
        cert: readFileSync(join(folder, 'cert.pem')),
      });
    const fetchFrom = (url, env) =>
      schemasnap(['catalog', 'fetch', url, '--schema', 'public'], { env: { SCHEMASNAP_TOKEN: TOKEN, ...env } });
    const SYSTEM_STORE = { SSL_CERT_FILE: join(folder, 'cert.pem') };

    test("an authority counts once it is in the system's store", async () => {
      using server = await tlsServer();
      const { code, stderr } = await fetchFrom(server.url);
      assert.deepEqual([code, server.requests.length], [3, 0]);
      assert.match(stderr, /not trusted.*NODE_EXTRA_CA_CERTS/);
      assert.equal((await fetchFrom(server.url, SYSTEM_STORE)).code, 0);
    });

    test('HTTPS goes through a tunnel, where the proxy sees no token', async () => {
      using server = await tlsServer();
      using proxy = await scriptedServer([answer(500)]);
      const seen = [];
      proxy.server.on('connect', ({ url, headers }, socket) => {
        seen.push(url, headers.authorization);
        socket.write('HTTP/1.1 200 OK\r\n\r\n');
        pipeline(socket, connect(server.port, '127.0.0.1'), socket, () => {});
      });
      const { code } = await fetchFrom('https://backend.test', { ...SYSTEM_STORE, HTTPS_PROXY: proxy.url });
      assert.deepEqual([code, seen], [0, ['backend.test:443', undefined]]);
      assert.equal(server.requests[0].headers.authorization, `Bearer ${TOKEN}`);
    });
  },
);

test('backoff doubles with jitter, up to 30 seconds', () => {
  for (const [made, most] of [
    [0, 0.5],
    [1, 1],
    [3, 4],
    [2000, 30],
  ]) {
    const delays = Array.from({ length: 20 }, () => backoffSeconds(made));
    assert.ok(delays.every((delay) => delay >= most / 2 && delay <= most));
    assert.ok(new Set(delays).size > 1);
  }
});

test("Retry-After is seconds, or a date on the server's clock", () => {
  const date = 'Mon, 02 Nov 2026 09:15:00 GMT';
  const wait = (value) => retryAfterSeconds({ headers: { date, 'retry-after': value } });
  assert.deepEqual(
    ['7', 'Mon, 02 Nov 2026 09:15:09 GMT', 'Mon, 02 Nov 2026 09:00:00 GMT', 'soon', undefined].map(wait),
    [7, 9, 0, 0, 0],
  );
});
