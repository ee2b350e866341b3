// Bad requests and bad connections, on one backend.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { connect } from 'node:net';
import { after, before, test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { devicesFile, startBackend, tillsOf } from '../support/backend.js';
import { declaration, table } from '../support/declarations.js';
import { tempFolder } from '../support/files.js';

const MIB = 2 ** 20;
const [till] = tillsOf('untouched');
const [other] = tillsOf('other');
const valid = JSON.stringify(declaration([table('orders')]));
const GZIP = { 'content-encoding': 'gzip' };

let backend;
before(async () => {
  backend = await startBackend(['--data', tempFolder(), '--devices', devicesFile([till, other]), '--timeout', '1']);
});
after(() => backend.stop());

/** Sends the head of a post, and leaves the body to the caller. `reply` is all that came before the close. */
function open(headers, { token } = till) {
  const socket = connect(new URL(backend.url).port, '127.0.0.1').on('error', () => {});
  let received = '';
  socket.on('data', (chunk) => (received += chunk));
  const reply = new Promise((resolve) => socket.on('close', () => resolve(received)));
  const head = ['Host: test', `Authorization: Bearer ${token}`, 'Content-Type: application/json', ...headers];
  socket.write(`POST /v1/sync/schema HTTP/1.1\r\n${head.join('\r\n')}\r\n\r\n`);
  return { socket, reply };
}

async function failure(body, headers) {
  const reply = await backend.post(till, body, headers);
  return [reply.status, reply.body.error?.code];
}

test('a wrong content type or encoding is 415', async () => {
  for (const type of ['text/plain', 'application/json; charset=utf-16', 'application/jsonp'])
    assert.deepEqual(await failure(valid, { 'content-type': type }), [415, 'unsupported-media-type']);
  assert.deepEqual(await failure(valid, { 'content-encoding': 'br' }), [415, 'unsupported-encoding']);
  assert.equal((await backend.post(other, valid, { 'content-type': 'Application/JSON; charset="UTF-8"' })).status, 201);
});

test('anything but plain UTF-8 JSON is 400', async () => {
  assert.deepEqual(await failure(`\ufeff${valid}`), [400, 'byte-order-mark']);
  assert.deepEqual(await failure(Buffer.from(`\ufeff${valid}`, 'utf16le')), [400, 'byte-order-mark']);
  assert.deepEqual(await failure(Buffer.from(valid.replace('ORDERS', 'AÑO'), 'latin1')), [400, 'invalid-encoding']);
  assert.deepEqual(await failure(''), [400, 'malformed-json']);
  assert.deepEqual(await failure('['.repeat(100_000) + ']'.repeat(100_000)), [400, 'too-deep']);
  assert.deepEqual(await failure(valid, GZIP), [400, 'invalid-gzip']);
  assert.deepEqual(await failure(gzipSync(valid).subarray(0, -9), GZIP), [400, 'invalid-gzip']);
});

test('an oversized body is 413, whether announced, endless or compressed', async () => {
  const announced = open([`Content-Length: ${64 * MIB + 1}`, 'Expect: 100-continue']);
  const endless = open(['Transfer-Encoding: chunked']);
  const chunk = `${MIB.toString(16)}\r\n${' '.repeat(MIB)}\r\n`;
  while (endless.socket.writable) await new Promise((resolve) => endless.socket.write(chunk, resolve));
  for (const { reply } of [announced, endless]) assert.match(await reply, /^HTTP\/1.1 413 [^]*body-too-large/);

  const gibibyte = Buffer.concat(Array(1024).fill(gzipSync(Buffer.alloc(MIB, ' '))));
  assert.deepEqual(await failure(gibibyte, GZIP), [413, 'body-too-large']);
  assert.equal((await backend.post(other, gzipSync(valid.padEnd(64 * MIB)), GZIP)).status, 200);
});

test('a client that stalls or drips gets 408', async () => {
  const [stalled, dripping] = [open(['Content-Length: 9000']), open(['Content-Length: 9000'])];
  using _drip = setInterval(() => dripping.socket.write(' '), 100);
  const headless = connect(new URL(backend.url).port, '127.0.0.1');
  headless.write('POST /v1/sync/schema HTTP/1.1\r\n');
  assert.match((await headless.toArray()).join(''), /^HTTP\/1.1 408 /);
  for (const { reply } of [stalled, dripping]) assert.match(await reply, /^HTTP\/1.1 408 [^]*too-slow/);
});

test('a slow but steady client gets through', async () => {
  const { socket, reply } = open([`Content-Length: ${25_000 + valid.length}`, 'Connection: close'], other);
  for (let piece = 0; piece < 25; piece++) await setTimeout(100, socket.write(' '.repeat(1000)));
  socket.write(valid);
  assert.match(await reply, /^HTTP\/1.1 200 /);
});

test('a cut connection is logged, even when what came is a whole document', async () => {
  const { socket } = open([`Content-Length: ${valid.length + 1}`, 'Expect: 100-continue']);
  await once(socket, 'data');
  socket.write(valid, () => socket.destroy());
  while (!backend.log.some((line) => line.includes('connection-cut'))) await setTimeout(20);
  assert.deepEqual((await backend.statusOf(till)).versions, []);
});

test('unknown routes and methods get JSON, and a path never reaches the log', async () => {
  const lost = await fetch(`${backend.url}/${till.token}?token=${till.token}`);
  assert.deepEqual([lost.status, (await lost.json()).error.code], [404, 'not-found']);
  const wrong = await fetch(`${backend.url}/v1/sync/schema`);
  assert.deepEqual([wrong.status, wrong.headers.get('allow')], [405, 'POST']);
  assert.equal((await fetch(`${backend.url}/v1/admin/status`)).status, 401);
  assert.equal((await backend.admin('status?restaurant_id=%00')).status, 404);
  assert.ok(!backend.log.join().includes(till.token));
});

test('none of that changed anything', async () => {
  const { versions, refusals, observed, devices } = await backend.statusOf(till);
  assert.deepEqual([versions, refusals, observed, devices[0].state], [[], [], null, 'never-seen']);
});

test('SIGTERM lets a request under way finish', async () => {
  const { socket, reply } = open([`Content-Length: ${valid.length}`, 'Expect: 100-continue']);
  await once(socket, 'data');
  const stopped = backend.stop();
  await setTimeout(200);
  socket.write(valid);
  assert.match(await reply, /HTTP\/1.1 201 /);
  assert.equal(await stopped, 0);
});
