import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import * as library from '../../dist/index.js';
import { hash, seal } from '../../src/declaration/canonical.ts';
import { validate } from '../../src/declaration/validate.ts';
import { schemasnap } from '../support/cli.js';
import { column, declaration, table, unsealed } from '../support/declarations.js';
import { tempFile, tempFolder } from '../support/files.js';
import { answer, scriptedServer } from '../support/scripted-server.js';
import { editedSnapshot, sampleSnapshot, snapshotColumn } from '../support/snapshots.js';

const TOKEN = 'tok-3f9a1c77';
const SIDE_BY_SIDE = { concurrency: 4 };

const tables = () => ['a', 'b', 'c', 'd', 'e', 'f'].map((name) => table(name, ['id', 'x', 'y']));
const CLEAN = declaration(tables());
const CLEAN_FILE = tempFile('clean.json', CLEAN);
const withFirstTable = (first) => unsealed([first, ...tables().slice(1)]);
const fileOf = (document) => tempFile('schema.json', document);

const acknowledge =
  (status = 201, overrides = {}) =>
  (request, response) =>
    answer(status, {
      status: status === 201 ? 'accepted' : 'unchanged',
      schema_hash: request.json.schema_hash,
      schema_version: 7,
      change_kind: 'initial',
      semantic_status: 'pending',
      ...overrides,
    })(request, response);
const refuse = (...names) =>
  answer(422, {
    error: { code: 'refused', message: 'Some objects are unusable.' },
    refused: names.map((name) => ({ table: name.split('.')[0], column: name.split('.')[1] ?? '', reason: 'No good.' })),
  });

async function postTo(server, args, { source = CLEAN_FILE, env, input } = {}) {
  const run = await schemasnap(['post', source, ...args], {
    env: { SCHEMASNAP_URL: server.url, SCHEMASNAP_TOKEN: TOKEN, ...env },
    input,
  });
  assert.ok(!(run.stdout + run.stderr).includes(TOKEN));
  return Object.assign(run, { requests: server.requests });
}

async function post(steps, args = ['--json'], options) {
  using server = await scriptedServer(steps);
  return await postTo(server, args, options);
}

describe('the status table', SIDE_BY_SIDE, () => {
  for (const [status, word] of [
    [200, 'unchanged'],
    [201, 'accepted'],
  ]) {
    test(`${status} is ${word}`, async () => {
      const { code, json, requests } = await post([acknowledge(status)]);
      const expected = { schema_hash: CLEAN.schema_hash, schema_version: 7, change_kind: 'initial', withheld: [] };
      assert.deepEqual([code, json], [0, { status: word, http_status: status, ...expected }]);
      const [{ method, url, headers, json: sent }] = requests;
      assert.deepEqual(
        [requests.length, method, url, headers.authorization, headers['content-type'], sent],
        [1, 'POST', '/v1/sync/schema', `Bearer ${TOKEN}`, 'application/json', CLEAN],
      );
    });
  }

  for (const [status, exitCode, sends, advice] of [
    [400, 1, 1, /Deliver no rows/],
    [413, 1, 1, /--exclude/],
    [415, 1, 1, /--gzip/],
    [422, 1, 1, /Deliver no rows/],
    [401, 4, 1, /--token-file/],
    [403, 4, 1, /--venue-id/],
    [404, 2, 1, /--url/],
    [409, 5, 1, /schemasnap status/],
    ...[408, 429, 500, 503].map((each) => [each, 3, 2, /try again later/]),
  ]) {
    test(`${status} exits ${exitCode} after ${sends} request(s)`, async () => {
      const { code, json, requests } = await post([answer(status, 'Because.')], ['--json', '--retries', '1']);
      assert.deepEqual([code, json.http_status, requests.length], [exitCode, status, sends]);
      assert.match(json.error.message, advice);
      assert.match(json.error.message, /Because\./);
    });
  }

  test('a 401 without a token says that none was given', async () => {
    const { code, stderr } = await post([answer(401)], [], { env: { SCHEMASNAP_TOKEN: '' } });
    assert.equal(code, 4);
    assert.match(stderr, /none was given/);
  });

  test('a finding that the prose already gives is shown once', async () => {
    const body = { error: { message: 'At /a: No good.' }, findings: [{ path: '/a', message: 'No good.' }] };
    assert.equal((await post([answer(422, body)], [])).stderr.match(/No good/g).length, 1);
  });

  for (const [what, step] of [
    ["a captive portal's page", answer(200, '<html>Sign in</html>')],
    ['no body', answer(204)],
    ['an echo', (request, response) => response.end(request.body)],
    ['another digest', acknowledge(201, { schema_hash: 'f'.repeat(64) })],
  ]) {
    test(`a 2xx with ${what} is a failure, and records nothing`, async () => {
      const [state, output] = ['state.json', 'out.json'].map((name) => join(tempFolder(), name));
      const { code, json } = await post([step], ['--json', '--state', state, '-o', output]);
      assert.deepEqual(
        [code, json.error.code, existsSync(state), existsSync(output)],
        [3, 'not-acknowledged', false, false],
      );
    });
  }
});

describe('retries', SIDE_BY_SIDE, () => {
  test('a cut connection, a stall and a 502 are outlasted with the same bytes', async () => {
    const steps = [(_request, response) => response.destroy(), () => {}, answer(502), acknowledge()];
    const { code, stdout, stderr, requests } = await post(steps, ['--timeout', '2']);
    assert.deepEqual([code, requests.length, new Set(requests.map(({ body }) => body.toString())).size], [0, 4, 1]);
    assert.equal(stdout, `Accepted as version 7 (initial).\nschema_hash ${CLEAN.schema_hash}\n`);
    assert.match(stderr, /Retry 3 of 3/);
  });

  test('Retry-After is honoured', async () => {
    const { code, requests } = await post([answer(429, '', { 'retry-after': '2' }), acknowledge()]);
    assert.equal(code, 0);
    assert.ok(requests[1].at - requests[0].at >= 2000);
  });

  test('a wait of an hour is reported, neither slept nor cut short', async () => {
    const { code, stderr, requests } = await post([answer(503, '', { 'retry-after': '3600' })], []);
    assert.deepEqual([code, requests.length], [3, 1]);
    assert.match(stderr, /3,600 seconds/);
  });
});

describe('before sending', SIDE_BY_SIDE, () => {
  const PASSWORD = column('password', { type: 'string' });

  for (const [finding, text] of [
    ['hash-mismatch', JSON.stringify(unsealed(tables()))],
    ['unknown-field', JSON.stringify({ ...CLEAN, restaurant_id: 1 })],
    ['integer-spelling', JSON.stringify(CLEAN).replace('"ordinal":1', '"ordinal":1.0')],
    ['too-many-tables', JSON.stringify(declaration(Array.from({ length: 501 }, (_, at) => table(`t${at}`))))],
  ]) {
    test(`${finding} sends nothing, whatever the flags reshape`, async () => {
      const { code, json, requests } = await post([], ['--json', '--product', 'other'], { source: fileOf(text) });
      assert.deepEqual([code, requests.length, json.http_status, json.findings[0].code], [1, 0, null, finding]);
    });
  }

  test('object-level findings are withheld, visibly', async () => {
    const faulty = seal(withFirstTable(table('a', ['id', PASSWORD], { primary_key: ['password'] })));
    const output = join(tempFolder(), 'accepted.json');
    const { code, stdout, stderr, requests } = await post([acknowledge()], ['-o', output], { source: fileOf(faulty) });
    const sent = requests[0].json;
    assert.deepEqual([code, validate(sent), sent.tables[0].withheld_columns], [0, [], 1]);
    assert.deepEqual(JSON.parse(readFileSync(output, 'utf8')), sent);
    assert.match(stderr, /Withheld: .*a\.password\n.*primary key/);
    assert.match(stdout, /with 1 column withheld/);
  });

  test('a column declared twice is withheld, though it leaves the digest undefined', async () => {
    const source = fileOf(withFirstTable(table('a', ['id', 'x', 'x'])));
    const { code, requests } = await post([acknowledge()], [], { source });
    assert.deepEqual([code, validate(requests[0].json)], [0, []]);
  });

  test('the threshold holds for our own findings too', async () => {
    const source = fileOf(declaration([table('a', ['id', 'x', PASSWORD])]));
    const { code, json, requests } = await post([], ['--json'], { source });
    assert.deepEqual([code, json.error.code, requests.length], [1, 'too-much-withheld', 0]);
  });

  test('flags replace the identity and narrow a file, which is then resealed', async () => {
    const source = fileOf(seal({ ...withFirstTable(table('a', [PASSWORD])), venue_id: '' }));
    const args = ['--json', '--venue-id', 'ven_2', '--product-version', '2.0', '--exclude', 'A'];
    const { json, requests } = await post([acknowledge()], args, { source });
    const sent = requests[0].json;
    assert.deepEqual(
      [json.withheld, validate(sent), sent.venue_id, sent.source.product_version, sent.tables.length],
      [[], [], 'ven_2', '2.0', 5],
    );
  });

  test('a UTF-16 file on standard input goes out as plain UTF-8, gzipped if asked', async () => {
    const input = Buffer.from(`\ufeff${JSON.stringify(CLEAN, null, 2).replaceAll('\n', '\r\n')}`, 'utf16le');
    const { requests } = await post([acknowledge()], ['--gzip'], { source: '-', input });
    assert.deepEqual(
      [requests[0].headers['content-encoding'], requests[0].body.toString()],
      ['gzip', JSON.stringify(CLEAN)],
    );
  });

  test('--dry-run prints what would be sent, and sends nothing', async () => {
    const source = fileOf(seal(withFirstTable(table('a', ['id', PASSWORD]))));
    const dry = await post([], ['--dry-run'], { source });
    const { json } = await post([], ['--dry-run', '--json'], { source });
    const sent = (await post([acknowledge()], [], { source })).requests[0].json;
    assert.deepEqual([dry.code, dry.requests.length, dry.json], [0, 0, sent]);
    assert.deepEqual([json.status, json.declaration], ['dry-run', sent]);
  });

  test('off loopback, a source that is no declaration needs its identity', async () => {
    // The scripted server is the proxy, so the name is never looked up.
    using proxy = await scriptedServer([acknowledge()]);
    const far = {
      source: fileOf(sampleSnapshot()),
      env: { SCHEMASNAP_URL: 'http://backend.test', http_proxy: proxy.url },
    };
    const { code, stderr } = await postTo(proxy, ['--allow-http', '--product', 'p'], far);
    assert.deepEqual([code, proxy.requests.length], [2, 0]);
    assert.match(stderr, /Add --product-version, --venue-id, --device-id\./);

    const identity = ['--product', 'p', '--product-version', '1', '--venue-id', 'v', '--device-id', 'd'];
    assert.match((await postTo(proxy, identity, far)).stderr, /--allow-http/);
    assert.equal((await postTo(proxy, ['--allow-http', ...identity], far)).code, 0);
    assert.equal((await postTo(proxy, ['--allow-http'], { ...far, source: CLEAN_FILE })).code, 0);
    assert.equal(proxy.requests.length, 2);
  });
});

describe('--as-is', SIDE_BY_SIDE, () => {
  test('the bytes go once, unchecked, whatever the answer', async () => {
    const bytes = Buffer.from('\ufeff{"broken": \r\n');
    for (const [step, exitCode] of [
      [answer(503), 3],
      [refuse('a.x'), 1],
    ]) {
      const { code, requests } = await post([step], ['--as-is'], { source: fileOf(bytes) });
      assert.deepEqual([code, requests.map(({ body }) => body)], [exitCode, [bytes]]);
    }
  });

  test('a captured gzip body is replayed', async () => {
    const source = tempFile('body.json.gz', gzipSync(readFileSync(CLEAN_FILE)));
    const { json, requests } = await post([acknowledge()], ['--as-is', '--gzip', '--json'], { source });
    assert.deepEqual([json.status, requests[0].body], ['accepted', readFileSync(CLEAN_FILE)]);
  });

  test('it takes no other source, and no flag that it would ignore', async () => {
    assert.equal((await post([], ['--as-is'], { source: 'examples/pos-1.0.sql' })).code, 2);
    assert.equal((await post([], ['--as-is', '--venue-id', 'v'])).code, 2);
  });
});

describe('a 422 with a list', SIDE_BY_SIDE, () => {
  test('it is withheld and declared again', async () => {
    const { code, json, stderr, requests } = await post([refuse('a.x', 'b'), acknowledge()]);
    const second = requests[1].json;
    assert.deepEqual([code, requests.length, json.schema_hash], [0, 2, hash(second)]);
    assert.deepEqual(json.withheld, [
      { table: 'a', column: 'x', reason: 'No good.' },
      { table: 'b', column: '', reason: 'No good.' },
    ]);
    assert.deepEqual([second.tables.length, second.tables[0].withheld_columns, validate(second)], [5, 1, []]);
    assert.match(stderr, /Withheld: No good: a\.x, b/);
  });

  test("another backend's prose and sparse entries are understood", async () => {
    const { json } = await post([answer(422, { error: 'no', refused: [{ table: 'b' }] }), acknowledge()]);
    assert.deepEqual([json.status, json.withheld.length], ['accepted', 1]);
  });

  for (const [what, steps, sends, message] of [
    ['a second refusal', [refuse('a.x'), refuse('a.y')], 2, /a\.y: No good/],
    ['a third of the tables', [refuse('a', 'b')], 1, /2 of 6 tables/],
    ['a third of the columns', [refuse('a', 'b.x', 'c.x', 'd.x')], 1, /6 of 18 columns/],
    ['an unknown table', [refuse('a.x', 'ghost')], 1, /declaration lacks/],
    ['an unknown column', [refuse('a.ghost')], 1, /declaration lacks/],
    ['a malformed entry', [answer(422, { refused: [{ table: 'a', column: 2 }] })], 1, /refused the declaration/],
  ]) {
    test(`${what} stops it`, async () => {
      const { code, json, requests } = await post(steps);
      assert.deepEqual([code, json.status, json.http_status, requests.length], [1, 'refused', 422, sends]);
      assert.match(json.error.message, message);
    });
  }

  test('the threshold counts what was withheld before sending too', async () => {
    const source = fileOf(seal(withFirstTable(table('a', ['id'], { kind: 'synonym' }))));
    const { json } = await post([refuse('b')], ['--json'], { source });
    assert.match(json.error.message, /2 of 6 tables/);
  });
});

describe('a 409 from a live source', SIDE_BY_SIDE, () => {
  const grown = editedSnapshot(({ columns }) => columns.push(snapshotColumn('box', 'z', 4)));

  for (const [second, exitCode] of [
    [acknowledge(), 0],
    [answer(409), 5],
  ]) {
    test(`it is read again and posted once more, to exit ${exitCode}`, async () => {
      using live = await scriptedServer([answer(200, sampleSnapshot()), answer(200, grown)]);
      const { code, requests } = await post([answer(409), second], [], { source: live.url });
      assert.deepEqual([code, requests.map(({ json }) => json.tables[1].columns.length)], [exitCode, [3, 4]]);
      // The backend's token is not for the source.
      assert.deepEqual(
        live.requests.map(({ headers }) => headers.authorization),
        [undefined, undefined],
      );
    });
  }
});

describe("a backend's text", SIDE_BY_SIDE, () => {
  const NASTY = `\x1b[2J\n::error::\u202e Bearer ${TOKEN} ${'x'.repeat(5000)}`;

  for (const [where, steps] of [
    ['plain text', [answer(401, NASTY)]],
    ['prose', [answer(403, { error: NASTY })]],
    ['findings', [answer(422, { error: { message: NASTY }, findings: [{ path: NASTY, message: NASTY }] })]],
    ['a refusal of nothing', [answer(422, { refused: [{ table: NASTY, column: NASTY, reason: NASTY }] })]],
    [
      'a reason and an acknowledgement',
      [answer(422, { refused: [{ table: 'a', reason: NASTY }] }), acknowledge(201, { change_kind: NASTY })],
    ],
  ]) {
    test(`in ${where} is short, inert and without the token`, async () => {
      const { stdout, stderr } = await post(steps, []);
      assert.match(stderr, /\\u001b\[2J.*Bearer \*\*\*/);
      assert.doesNotMatch(stdout + stderr, /[\x1b\u202e]|^::|x{1000}/m);
    });
  }
});

test('the library posts a declaration, bare or as discover gives it', async () => {
  using server = await scriptedServer([answer(409), acknowledge()]);
  const options = { url: server.url, token: TOKEN, rediscover: () => library.discover(CLEAN_FILE) };
  const { result, declaration: held } = await library.post(declaration([table('stale')]), options);
  assert.deepEqual([result.status, held, server.requests.length], ['accepted', CLEAN, 2]);
});

describe('--state', SIDE_BY_SIDE, () => {
  test('a repeat is skipped, for one URL, venue and device, until the shape changes', async () => {
    using server = await scriptedServer([acknowledge()]);
    const state = tempFile('state.json', '');
    const status = async (...args) => (await postTo(server, ['--json', '--state', state, ...args])).json.status;
    assert.deepEqual([await status(), await status()], ['accepted', 'skipped']);
    for (const other of [
      ['--venue-id', 'v'],
      ['--device-id', 'd'],
      ['--url', `${server.url}/other`],
    ])
      assert.equal(await status(...other), 'accepted');
    assert.equal(await status('--url', `${server.url}/`), 'skipped');
    assert.deepEqual([await status('--exclude', 'a'), await status()], ['accepted', 'accepted']);
    assert.equal(server.requests.length, 6);
    assert.ok(!readFileSync(state, 'utf8').includes(TOKEN));
  });

  for (const [what, step] of [
    ['a conflict', answer(409)],
    ['a lost answer', (_request, response) => response.destroy()],
  ]) {
    test(`after ${what}, a return to the acknowledged shape is sent`, async () => {
      using server = await scriptedServer([acknowledge(), step, acknowledge(200)]);
      const flags = ['--json', '--retries', '0', '--state', tempFile('state.json', '')];
      await postTo(server, flags);
      assert.notEqual((await postTo(server, [...flags, '--exclude', 'a'])).code, 0);
      assert.equal((await postTo(server, flags)).json.status, 'unchanged');
    });
  }

  test('after withholding, both the source and what was accepted are skipped', async () => {
    using server = await scriptedServer([refuse('a.x'), acknowledge()]);
    const [state, first, again] = ['state', 'first', 'again'].map((name) => join(tempFolder(), `${name}.json`));
    const { json } = await postTo(server, ['--json', '--state', state, '-o', first]);
    writeFileSync(state, Buffer.from(`\ufeff${readFileSync(state, 'utf8')}`, 'utf16le'));
    const repeat = await postTo(server, ['--json', '--state', state, '-o', again]);
    assert.deepEqual(repeat.json, { ...json, status: 'skipped', http_status: null, change_kind: null });
    assert.deepEqual(readFileSync(again), readFileSync(first));
    assert.match((await postTo(server, ['--state', state], { source: first })).stdout, /^Skipped/);
    assert.equal(server.requests.length, 2);
  });

  test('a file of another kind or a newer version is left alone, and nothing is sent', async () => {
    for (const [content, message] of [
      [CLEAN, /not a state file/],
      [{ format_version: 2, posts: [] }, /newer/],
    ]) {
      const state = tempFile('state.json', content);
      const { code, stderr, requests } = await post([], ['--state', state]);
      assert.deepEqual([code, requests.length, JSON.parse(readFileSync(state, 'utf8'))], [2, 0, content]);
      assert.match(stderr, message);
    }
  });

  test('it must name a file', async () => {
    for (const path of ['', '-']) {
      const { code, requests } = await post([], ['--state', path]);
      assert.deepEqual([code, requests.length], [2, 0]);
    }
  });

  test("a file that can't be written doesn't hide the acceptance", async () => {
    const { code, stderr } = await post([acknowledge()], ['--state', join(tempFolder(), 'missing/state.json')]);
    assert.equal(code, 2);
    assert.match(stderr, /has accepted the declaration\. Can't write/);
  });
});
