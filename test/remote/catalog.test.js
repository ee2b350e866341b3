import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { inspect } from 'node:util';
import * as fc from 'fast-check';
import { snapshotStatement } from '../../src/catalog/sql.ts';
import { fetchSnapshot } from '../../src/remote/catalog/fetch.ts';
import { answer, scriptedServer } from '../support/scripted-server.js';
import { editedSnapshot, sampleSnapshot, withoutRelationships } from '../support/snapshots.js';

const ABSENT = answer(404, { code: 'PGRST202', hint: null });
const ONE_ROW = answer(200, [sampleSnapshot()]);
const MEANT = 'Perhaps you meant to call the function public.';

async function fetchFrom(steps, options) {
  using server = await scriptedServer(steps);
  const outcome = await fetchSnapshot({ url: server.url, schema: 'shop', ...options }).catch((error) => ({ error }));
  return { ...outcome, requests: server.requests };
}

test('the preferred route takes one request', async () => {
  const { snapshot, route, requests } = await fetchFrom([answer(200, sampleSnapshot())]);
  assert.deepEqual([snapshot, route], [sampleSnapshot(), '/rpc/schema_snapshot']);
  assert.deepEqual(
    requests.map(({ method, url, json }) => [method, url, json]),
    [['POST', '/rpc/schema_snapshot', { schema_name: 'shop' }]],
  );
});

test('a timeout of Infinity waits', async () => {
  const late = (request, response) => setTimeout(answer(200, sampleSnapshot()), 50, request, response);
  assert.equal((await fetchFrom([late], { timeoutSeconds: Infinity })).route, '/rpc/schema_snapshot');
});

describe('it falls back, with one statement, after a 404 that is', () => {
  for (const [what, body] of [
    ['PGRST202', { code: 'PGRST202', hint: null }],
    ['PGRST202 with a hint of another function', { code: 'PGRST202', hint: `${MEANT}old_schema_snapshot` }],
    ['without a code', { message: 'Could not find the public.schema_snapshot(schema_name) function' }],
    ["a gateway's page", '<html>Not Found</html>'],
    ['empty', ''],
    [
      '42883 about the function',
      { code: '42883', message: 'function api.schema_snapshot(schema_name => text) does not exist' },
    ],
  ]) {
    test(what, async () => {
      const { snapshot, route, requests } = await fetchFrom([answer(404, body), ONE_ROW]);
      assert.deepEqual([snapshot, route, requests.length], [sampleSnapshot(), '/rpc/run_query', 2]);
      assert.deepEqual([requests[1].url, requests[1].json], [route, { query_text: snapshotStatement('shop') }]);
    });
  }
});

describe('it does not fall back after', () => {
  for (const [what, step, kind, code, options] of [
    [
      'a hint of another parameter',
      answer(404, { code: 'PGRST202', hint: `${MEANT}schema_snapshot(p_schema)` }),
      'rejected',
      'rpc-mismatch',
    ],
    [
      '42883 about another function',
      answer(404, { code: '42883', message: 'function my_schema_snapshot(text) does not exist' }),
      'rejected',
      'rpc-failed',
    ],
    ['42P01', answer(404, { code: '42P01' }), 'rejected', 'rpc-failed'],
    ['PT404', answer(404, { code: 'PT404' }), 'rejected', 'rpc-failed'],
    ['PGRST125', answer(404, { code: 'PGRST125' }), 'input', 'invalid-url'],
    ['300 PGRST203', answer(300, { code: 'PGRST203' }), 'rejected', 'rpc-failed'],
    ['401', answer(401, { code: 'PGRST301' }), 'denied', 'rpc-denied'],
    ['403', answer(403, { code: '42501' }), 'denied', 'rpc-denied'],
    ['406', answer(406, { code: 'PGRST106' }), 'input', 'schema-not-exposed'],
    ['500', answer(500, { code: 'PGRST202' }), 'unavailable', 'rpc-failed'],
    ['503', answer(503), 'unavailable', 'rpc-failed'],
    ['a timeout', () => {}, 'unavailable', 'timeout', { timeoutSeconds: 1 }],
    ['a redirect', answer(307, '', { location: '/rpc/run_query' }), 'input', 'redirected'],
    ['200 with a page', answer(200, '<html>'), 'rejected', 'invalid-snapshot'],
    [
      '200 with more faults than can be listed',
      answer(200, { ...sampleSnapshot(), columns: Array(60_000).fill({}) }),
      'rejected',
      'invalid-snapshot',
    ],
    ['200 with a row in place of the object', ONE_ROW, 'rejected', 'invalid-snapshot'],
    ['200 without a required capability', answer(200, withoutRelationships()), 'rejected', 'capability-unavailable'],
  ]) {
    test(what, async () => {
      const { error, requests } = await fetchFrom([step, ONE_ROW], options);
      assert.deepEqual([error.kind, error.code, requests.length], [kind, code, 1]);
    });
  }
});

describe('the fallback fails on', () => {
  for (const [what, step, code] of [
    ['no such function', ABSENT, 'no-route'],
    ['a refused statement', answer(400, { code: 'P0001' }), 'rpc-failed'],
    ['an error under 200', answer(200, { error: 'no' }), 'invalid-snapshot'],
    ['no rows', answer(200, []), 'invalid-snapshot'],
    ['null', answer(200, 'null'), 'invalid-snapshot'],
    ['two rows', answer(200, [sampleSnapshot(), sampleSnapshot()]), 'invalid-snapshot'],
    ['a bare object', answer(200, sampleSnapshot()), 'invalid-snapshot'],
    ['a wrapped row', answer(200, [{ result: sampleSnapshot() }]), 'invalid-snapshot'],
    ['an extra column', answer(200, [{ ...sampleSnapshot(), at: 1 }]), 'invalid-snapshot'],
    ['a missing capability', answer(200, [withoutRelationships()]), 'capability-unavailable'],
  ]) {
    test(what, async () => {
      const { error, requests } = await fetchFrom([ABSENT, step]);
      assert.deepEqual([error.kind, error.code, requests.length], ['rejected', code, 2]);
    });
  }
});

test('a schema name that is no identifier makes no request', async () => {
  for (const schema of ['', "a'b", 'a b', 'a.b', '"a"', 'a\\', 'a\n', 'ñ'.repeat(32)]) {
    const { error, requests } = await fetchFrom([], { schema });
    assert.deepEqual([error.code, requests.length], ['invalid-schema-name', 0]);
  }
});

test('no text planted in a reply reaches an error', async () => {
  let steps;
  using server = await scriptedServer([(request, response) => steps.shift()(request, response)]);
  const inSnapshot = [
    (s, text) => (s[text] = text),
    (s, text) => (s.capabilities[text] = { [text]: 1 }),
    (s, text) => (s.schemaVersion = text),
    (s, text) => (s.tables = { [text]: text }),
    (s, text) => s.tables.push(...Array(2).fill({ name: text, sourceComment: text })),
    (s, text) => (s.columns[0].tableName = text),
    (s, text) => (s.columns[0].isNullable = text),
    (s, text) => (s.relationships[0].deleteRule = text),
    (s, text) => (s.relationships[0].columns[0].sourceColumnName = text),
  ].map((plant) => (text) => editedSnapshot((snapshot) => plant(snapshot, text)));
  const body = fc.constantFrom(
    ...inSnapshot,
    (text) => text,
    (text) => `{"tables": ${text}`,
    (text) => ({ error: text }),
    (text) => ({ code: text, message: text, details: text, hint: text }),
    (text) => ({ code: 'PGRST202', hint: `schema_snapshot(${text}) run_query(${text})` }),
  );
  const status = fc.constantFrom(200, 200, 200, 300, 302, 400, 401, 404, 500);
  await fc.assert(
    fc.asyncProperty(
      body,
      status,
      fc.boolean(),
      fc.oneof(fc.constant(''), fc.string()),
      async (make, code, isFallback, tail) => {
        const planted = make(`ZQXJK${tail}`);
        const step = answer(code, isFallback && inSnapshot.includes(make) ? [planted] : planted, {
          location: '/ZQXJK',
        });
        steps = [isFallback ? ABSENT : step, step];
        await assert.rejects(fetchSnapshot({ url: server.url, schema: 'shop' }), (error) => {
          assert.equal(error.name, 'SchemasnapError');
          return !inspect(error).includes('ZQXJK');
        });
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});
