import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, test } from 'node:test';
import { snapshotFunction, snapshotStatement } from '../../src/catalog/sql.ts';
import { validate } from '../../src/declaration/validate.ts';
import { schemasnap } from '../support/cli.js';
import { tempFile } from '../support/files.js';
import { answer, scriptedServer } from '../support/scripted-server.js';
import { editedSnapshot, sampleSnapshot, withoutRelationships } from '../support/snapshots.js';

const SIDE_BY_SIDE = { concurrency: 4 };
const saved = (content) => tempFile('snapshot.json', content);
const fetchFrom = (url, args = [], env) => schemasnap(['catalog', 'fetch', url, '--schema', 'shop', ...args], { env });

describe('catalog fetch', SIDE_BY_SIDE, () => {
  test("both routes get Supabase's prefix and headers, and the route is named", async () => {
    using server = await scriptedServer([answer(404), answer(200, [sampleSnapshot()])]);
    const { json, stderr } = await fetchFrom(
      'env:API',
      [
        '--api-key-file',
        tempFile('key.txt', '\ufeffkey-1\r\n'),
        '--header',
        'Content-Profile: api',
        '--header',
        'X-Key: env:KEY',
      ],
      { API: `${server.url}/rest/v1/rpc/schema_snapshot`, SCHEMASNAP_TOKEN: 'tok-1', KEY: 'key-2' },
    );
    assert.deepEqual(json, sampleSnapshot());
    assert.equal(stderr, 'Fetched through /rpc/run_query, the fallback: 2 tables, 5 columns, 1 relationship.\n');
    assert.deepEqual(
      server.requests.map(({ url, headers: h }) => [url, h.authorization, h.apikey, h['content-profile'], h['x-key']]),
      ['schema_snapshot', 'run_query'].map((rpc) => [`/rest/v1/rpc/${rpc}`, 'Bearer tok-1', 'key-1', 'api', 'key-2']),
    );
  });

  test('--require chooses the capabilities that matter', async () => {
    using server = await scriptedServer([answer(200, withoutRelationships())]);
    assert.equal((await fetchFrom(server.url)).code, 1);
    assert.equal((await fetchFrom(server.url, ['--require', 'tabels'])).code, 2);
    const file = saved('');
    const { json, stderr } = await fetchFrom(server.url, ['--require', 'tables,columns', '-o', file, '--json']);
    assert.deepEqual(
      [json.route, JSON.parse(readFileSync(file, 'utf8'))],
      ['/rpc/schema_snapshot', withoutRelationships()],
    );
    assert.match(stderr, /relationships unavailable/);
  });

  for (const [step, exitCode] of [
    [answer(200, { ...sampleSnapshot(), PLANTED: 'PLANTED' }), 1],
    [answer(404, 'PLANTED'), 1],
    [answer(500, { code: 'XX000', message: 'PLANTED' }), 3],
    [answer(401, { message: 'PLANTED' }), 4],
  ]) {
    test(`a failure that exits ${exitCode} keeps the file, and shows no body or token under debug settings`, async () => {
      using server = await scriptedServer([step]);
      const file = saved('earlier');
      const env = { DEBUG: '*', NODE_DEBUG: 'http,net', SCHEMASNAP_TOKEN: 'PLANTED', SCHEMASNAP_API_KEY: 'PLANTED' };
      const { code, json, stdout, stderr } = await fetchFrom(server.url, ['-o', file, '--json'], env);
      assert.deepEqual([code, Object.keys(json)], [exitCode, ['error']]);
      assert.deepEqual([readFileSync(file, 'utf8'), readdirSync(dirname(file))], ['earlier', ['snapshot.json']]);
      assert.doesNotMatch(stdout + stderr, /PLANTED/);
    });
  }
});

describe('catalog validate and sql', SIDE_BY_SIDE, () => {
  test('a snapshot is valid however it was saved', async () => {
    const text = JSON.stringify(sampleSnapshot(), null, 2).replaceAll('\n', '\r\n');
    const files = ['examples/snapshot.json', saved(`\ufeff${text}`), saved(Buffer.from(`\ufeff${text}`, 'utf16le'))];
    const { code, json } = await schemasnap(['catalog', 'validate', ...files, '--json']);
    assert.deepEqual([code, json], [0, files.map((file) => ({ file, valid: true, findings: [] }))]);
  });

  test('findings have their line, and exit 1', async () => {
    const files = [saved({ extra: 1, ...sampleSnapshot() }), saved('{"tables": [')];
    const { code, stdout } = await schemasnap(['catalog', 'validate', ...files]);
    assert.equal(code, 1);
    assert.match(stdout, /snapshot\.json:2:3: unknown-field[^]*snapshot\.json:1:13: malformed-json/);
  });

  test('sql prints the statement or the function', async () => {
    const sql = (...args) => schemasnap(['catalog', 'sql', ...args]);
    assert.equal((await sql('--schema', 'shop')).stdout, `${snapshotStatement('shop')}\n`);
    assert.deepEqual((await sql('--function', '--json')).json, { sql: snapshotFunction() });
    assert.deepEqual([(await sql()).code, (await sql('--schema', "x'")).code], [2, 2]);
  });
});

describe('a snapshot as a source', SIDE_BY_SIDE, () => {
  test('it gives a valid declaration, with null for what it cannot tell', async () => {
    const shuffled = editedSnapshot(({ columns, relationships }) => {
      columns.reverse();
      relationships[0].columns.reverse();
    });
    const { json } = await schemasnap(['discover', saved(shuffled), '--schema', 'shop']);
    const [bin, box] = json.tables;
    assert.deepEqual([validate(json), json.source.dialect, json.source.database_schema], [[], 'postgresql', 'shop']);
    assert.deepEqual(
      [bin.primary_key, bin.foreign_keys, bin.unique_keys, bin.indexes],
      [['slot', 'aisle'], [], null, null],
    );
    assert.deepEqual(box.foreign_keys, [
      { name: 'box_bin', columns: ['y', 'x'], referenced_table: 'bin', referenced_columns: ['aisle', 'slot'] },
    ]);
    const { name, type, max_length, nullable, comment } = box.columns[2];
    assert.deepEqual([name, type, max_length, nullable, comment], ['label', 'string', 12, true, 'Año']);
  });

  test('unavailable relationships are null, and a target elsewhere is left out with a note', async () => {
    assert.equal((await schemasnap(['discover', saved(withoutRelationships())])).json.tables[1].foreign_keys, null);
    const elsewhere = editedSnapshot(({ relationships }) => (relationships[0].targetTableName = 'depot'));
    const { json, stderr } = await schemasnap(['discover', saved(elsewhere)]);
    assert.deepEqual(json.tables[1].foreign_keys, []);
    assert.match(stderr, /outside the snapshot: box\.box_bin/);
  });

  test('an endpoint hashes as its saved snapshot does', async () => {
    using server = await scriptedServer([answer(200, sampleSnapshot())]);
    const { json } = await schemasnap(['hash', server.url, saved(sampleSnapshot()), '--json']);
    assert.deepEqual([json[0].schema_hash, server.requests[0].json], [json[1].schema_hash, { schema_name: 'public' }]);
  });

  test('an invalid one exits 2, so that diff\'s 1 still means "breaking"', async () => {
    const invalid = { ...sampleSnapshot(), schemaVersion: 2 };
    using server = await scriptedServer([answer(200, invalid)]);
    for (const source of [server.url, saved(invalid)]) assert.equal((await schemasnap(['diff', source])).code, 2);
  });
});
