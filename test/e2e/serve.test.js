// The whole conversation, with the real `post` and `status` against the real `serve`, on both kinds of storage.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { seal } from '../../src/declaration/canonical.ts';
import { ADMIN_TOKEN, devicesFile, manyRestaurants, startBackend, STORES } from '../support/backend.js';
import { schemasnap } from '../support/cli.js';
import { column, declaration, table, unsealed } from '../support/declarations.js';
import { tempFile } from '../support/files.js';

const text = (name, overrides) => column(name, { type: 'string', source_type: 'text', ...overrides });
const upsert = (...key_columns) => ({ replication: { strategy: 'upsert', key_columns } });
const numbered = (count, prefix) => Array.from({ length: count }, (_, index) => `${prefix}${index}`);
const sound = numbered(4, 'sound').map((name) => table(name, numbered(4, 'c')));
const release = (...columns) => declaration([table('orders', ['id', ...columns], upsert('id'))]);
/** A repeated name or ordinal has no digest. */
const sealedIfPossible = (document) => {
  try {
    return seal(document);
  } catch {
    return document;
  }
};
const key = (columns, name = 'k') => ({ name, columns });

const DOCUMENT_FAULTS = [
  ['unknown-format-version', 422, declaration(sound, { format_version: 2 })],
  ['malformed-hash', 422, unsealed(sound, { schema_hash: 'ABC' })],
  ['hash-mismatch', 422, unsealed(sound)],
  ['invalid-timestamp', 422, declaration(sound, { captured_at: '2026-11-02T09:15:00-06:00' })],
  ['wrong-venue', 403, declaration(sound, { venue_id: 'ven_other' })],
  ['empty-field', 422, declaration(sound, { device_id: '' })],
  ['nul-character', 422, declaration([table('t', [column('a\0b')])])],
  ['lone-surrogate', 422, declaration([table('t', [column('id', { comment: '\ud800' })])])],
  ['unknown-dialect', 422, declaration(sound, { source: { dialect: 'oracle' } })],
  ['missing-field', 422, unsealed(undefined)],
  ['wrong-type', 422, unsealed({})],
  ['wrong-type', 422, unsealed([1])],
  ['too-many-tables', 422, declaration(numbered(501, 't').map((name) => table(name)))],
  ['duplicate-table', 422, unsealed([table('t'), table('t')])],
  ['unknown-field', 400, declaration(sound, { restaurant_id: 'other' })],
  ['trailing-data', 400, `${JSON.stringify(declaration(sound))} {}`],
  ['malformed-json', 400, '{"tables": ['],
];

/** Each is a table, and the column to withhold from it, or `''` for all of it. */
const OBJECT_FAULTS = [
  [table('bad_name', ['id', 'Total Due']), 'Total Due'],
  [table('column_twice', ['id', 'a', 'a']), 'a'],
  [table('bad_ordinal', ['id', column('a', { ordinal: 0 })]), 'a'],
  [table('bad_type', ['id', column('a', { type: 'xml' })]), 'a'],
  [table('bad_length', ['id', text('a', { max_length: 2_147_483_647 })]), 'a'],
  [table('bad_precision', ['id', column('a', { precision: 1001 })]), 'a'],
  [table('bad_scale', ['id', column('a', { precision: 2, scale: 3 })]), 'a'],
  [table('credential', ['id', text('password')]), 'password'],
  [table('system_column', ['id', 'xmin']), 'xmin'],
  [table('bad_kind', ['id'], { kind: 'synonym' }), ''],
  [table('no_columns', []), ''],
  [table('too_wide', numbered(401, 'c')), ''],
  [table('key_undeclared', ['id'], { primary_key: ['other'] }), ''],
  [table('key_repeats', ['id'], { unique_keys: [key(['id', 'id'])] }), ''],
  [table('key_empty', ['id'], { indexes: [{ ...key([]), unique: false }] }), ''],
  [table('key_twice', ['id'], { unique_keys: [key(['id']), key(['id'])] }), ''],
  [table('no_key_columns', ['id'], { replication: { strategy: 'upsert' } }), ''],
  [table('no_replace_key', ['id'], { replication: { strategy: 'replace_groups', key_columns: ['id'] } }), ''],
  [table('bad_strategy', ['id'], { replication: { strategy: 'delete_keys' } }), ''],
  [table('wide_key', numbered(33, 'c'), upsert(...numbered(33, 'c'))), ''],
];

for (const store of STORES) {
  describe(`serve on ${store.name}`, store.options, () => {
    const restaurants = manyRestaurants(20);
    const resources = new AsyncDisposableStack();
    let backend;
    before(async () => {
      const { flags } = resources.use(await store.create());
      backend = resources.use(await startBackend([...flags, '--devices', devicesFile(restaurants.devices)]));
    });
    after(() => resources.disposeAsync());

    const cli = (token, ...args) => schemasnap([...args, '--url', backend.url], { env: { SCHEMASNAP_TOKEN: token } });
    const post = ({ token }, body, ...flags) => cli(token, 'post', tempFile('schema.json', body), '--json', ...flags);
    const status = ({ restaurant_id }) => cli(ADMIN_TOKEN, 'status', '--restaurant', restaurant_id);
    const outcome = async (device, body, ...flags) => {
      const { http_status, schema_version, change_kind } = (await post(device, body, ...flags)).json;
      return [http_status, schema_version, change_kind];
    };
    const states = async (device) => (await backend.statusOf(device)).devices.map(({ state }) => state);

    test('an upgrade across two devices gives two versions and no conflict', async () => {
      const [a, b] = restaurants.next();
      assert.deepEqual(await outcome(a, release('old')), [201, 1, 'initial']);
      assert.deepEqual(await outcome(b, release('old'), '--gzip'), [200, 1, 'unchanged']);
      assert.deepEqual(await outcome(a, release('new')), [201, 2, 'breaking']);
      assert.deepEqual(await states(a), ['current', 'behind', 'never-seen']);
      assert.deepEqual(await outcome(b, release('new')), [200, 2, 'unchanged']);

      const { versions, conflicts, semantic_status, observed } = await backend.statusOf(a);
      assert.deepEqual(
        versions.map(({ schema_version, devices }) => [schema_version, devices]),
        [
          [1, ['a', 'b']],
          [2, ['a', 'b']],
        ],
      );
      assert.deepEqual([conflicts, semantic_status], [[], 'stale']);
      assert.deepEqual(
        observed.departures.map((each) => [each.kind, each.column]),
        [['column-undeclared', 'old']],
      );
    });

    test('the acknowledgement has the fields of §6, and unhashed metadata makes no version', async () => {
      const [a, b] = restaurants.next();
      const { schema_hash } = release();
      const rest = { schema_hash, schema_version: 1, semantic_status: 'pending' };
      assert.deepEqual((await backend.post(a, release())).body, {
        status: 'accepted',
        change_kind: 'initial',
        ...rest,
      });
      const again = { ...release(), snapshot_id: 'other', device_id: 'claimed' };
      again.tables[0].columns[0].comment = 'The order';
      assert.deepEqual((await backend.post(b, again)).body, { status: 'unchanged', change_kind: 'unchanged', ...rest });
      assert.deepEqual((await backend.statusOf(a)).versions[0].devices, ['a', 'b']);
    });

    test('a second database is a conflict, which leaves the mirror alone and clears once the devices agree', async () => {
      const [a, b] = restaurants.next();
      await backend.post(a, release('total'));
      const { fingerprint } = (await backend.statusOf(a)).observed;
      assert.equal((await post(b, release('tip'))).code, 5);

      const during = await backend.statusOf(a);
      assert.deepEqual([during.versions.length, during.observed.fingerprint], [1, fingerprint]);
      assert.deepEqual(await states(a), ['current', 'conflict', 'never-seen']);
      const shown = await status(a);
      assert.equal(shown.code, 1);
      assert.match(
        shown.stdout,
        /unsupported source mismatch[^]*breaking +total: .*column-removed[^]*compatible +tip: /,
      );

      const { status: code, body } = await backend.post(a, release('tip'));
      assert.deepEqual([code, body.schema_version], [201, 2]);
      assert.deepEqual(await states(a), ['current', 'current', 'never-seen']);
      assert.equal((await status(a)).code, 0);

      await backend.post(a, release('next'));
      assert.deepEqual(await states(a), ['current', 'behind', 'never-seen'], 'the next upgrade does not bring it back');
    });

    test('another device may add to the current shape, or declare a part of it', async () => {
      const [a, b, c] = restaurants.next();
      await backend.post(a, release('x'));
      assert.equal((await backend.post(b, release('x', 'y'))).body.change_kind, 'compatible');
      assert.equal((await backend.post(c, release())).status, 201);
      const { conflicts, observed } = await backend.statusOf(a);
      assert.deepEqual([conflicts, observed.columns], [[], 3]);
    });

    test("a lagging device keeps its old version without undoing the upgrade, and the upgrader's rollback does", async () => {
      const [a, b] = restaurants.next();
      for (const device of [a, b]) await backend.post(device, release('old'));
      await backend.post(a, release('new'));
      const { status: code, body } = await backend.post(b, release('old'));
      assert.deepEqual([code, body.schema_version], [200, 1]);
      assert.equal((await backend.statusOf(a)).current_version, 2);
      assert.deepEqual(await states(a), ['current', 'conflict', 'never-seen']);

      await backend.post(a, release('old'));
      const { current_version, conflicts } = await backend.statusOf(a);
      assert.deepEqual([current_version, conflicts], [1, []]);
    });

    test('a wrong token is denied', async () => {
      const [a] = restaurants.next();
      assert.equal((await post({ token: 'unknown' }, release())).code, 4);
      assert.equal((await backend.post({ token: ADMIN_TOKEN }, release())).status, 401);
      assert.equal((await cli(a.token, 'status')).code, 4);
      assert.deepEqual((await backend.statusOf(a)).versions, []);
    });

    test('each document-level refusal is terminal, and lists nothing to withhold', async () => {
      const [a] = restaurants.next();
      for (const [code, expected, body] of DOCUMENT_FAULTS) {
        const reply = await backend.post(a, body);
        assert.deepEqual([reply.status, reply.body.error.code, reply.body.refused], [expected, code, undefined]);
        const replayed = await post(a, body, '--as-is');
        assert.equal(replayed.code, expected === 403 ? 4 : 1, code);
        assert.match(replayed.stdout, new RegExp(String(expected)));
      }
      const { versions, observed, refusals } = await backend.statusOf(a);
      assert.deepEqual([versions, observed, refusals.length], [[], null, 10]);
    });

    test('too many columns in all is terminal', async () => {
      const wide = declaration(numbered(251, 't').map((name) => table(name, numbered(400, 'c'))));
      const { code, stdout } = await post(restaurants.next()[0], JSON.stringify(wide), '--as-is');
      assert.equal(code, 1);
      assert.match(stdout, /100,400 columns in all/);
    });

    test('each object-level refusal names what to withhold', async () => {
      const [a] = restaurants.next();
      for (const [faulty, name] of OBJECT_FAULTS) {
        const { status: code, body } = await backend.post(a, sealedIfPossible(unsealed([...sound, faulty])));
        assert.equal(code, 422, faulty.name);
        assert.deepEqual(
          body.refused.map((each) => [each.table, each.column, each.reason.length > 0]),
          [[faulty.name, name, true]],
        );
      }
      assert.equal((await backend.statusOf(a)).observed, null);
    });

    test('post withholds every refused object and is accepted, and the status shows what went', async () => {
      const [a] = restaurants.next();
      const ballast = numbered(40, 'ballast').map((name) => table(name, numbered(30, 'c')));
      const faulty = unsealed([...ballast, ...OBJECT_FAULTS.map(([each]) => each)]);
      const expected = OBJECT_FAULTS.map(([{ name }, withheld]) => `${name}.${withheld}`).sort();
      const named = (list) => [...new Set(list.map((each) => `${each.table}.${each.column}`))].sort();
      assert.deepEqual(named((await backend.post(a, faulty)).body.refused), expected);
      assert.equal((await post(a, faulty, '--as-is')).code, 1);

      const { code, json } = await post(a, faulty);
      assert.deepEqual([code, json.http_status, named(json.withheld)], [0, 201, expected]);
      const { devices, observed } = await backend.statusOf(a);
      assert.deepEqual([devices[0].withheld_columns, observed.tables, observed.departures], [10, 49, []]);
      assert.match((await status(a)).stdout, /Withheld\n +10 columns, by a\n[^]*Refused[^]*system_column\.xmin: /);
    });

    test('names that are awkward in PostgreSQL are mirrored as they are', async () => {
      const [a] = restaurants.next();
      const long = 'ñ'.repeat(31);
      const tables = ['select', 'xmin', 'pg_class', 'text', 'orders', '_orders', '__orders', 'orders_pkey'];
      tables.push('orders_id_key', '1st', '$1', '__proto__', `${long}a`, `${long}b`, 'restaurants', 'pg_toast');
      const columns = ['id', 'select', 'oid', '$$', '__proto__', `${long}a`, `${long}b`, text('user'), 'password'];
      const awkward = declaration(tables.map((name) => table(name, columns, upsert('id', `${long}a`))));
      assert.equal((await backend.post(a, awkward)).status, 201);
      assert.equal((await backend.post(a, awkward)).status, 200);
      assert.deepEqual((await backend.statusOf(a)).observed.departures, []);
      assert.deepEqual((await backend.observedOf(a)).tables.map(({ name }) => name).sort(), tables.sort());
    });

    test("names that use up an array type's spellings are accepted or refused, never an error", async () => {
      const [a] = restaurants.next();
      const crowded = Array.from({ length: 63 }, (_, index) => table('_'.repeat(index + 1)));
      const { status: code, body } = await backend.post(a, declaration(crowded));
      assert.ok(code === 201 || (code === 422 && body.refused.length > 0), JSON.stringify(body));
    });

    test('a name sent as NFD is the same mirror column as its NFC form', async () => {
      const [a] = restaurants.next();
      const year = (name) => table('t', [name], upsert(name));
      await backend.post(a, declaration([year('an\u0303o')]));
      await backend.post(a, declaration([year('año'), table('u')]));
      const [{ columns, replication }] = (await backend.observedOf(a)).tables;
      assert.deepEqual([columns.map(({ name }) => name), replication.key_columns], [['año'], ['año']]);
    });

    test('a declaration with no tables is accepted', async () => {
      const [a] = restaurants.next();
      assert.equal((await backend.post(a, declaration([]))).status, 201);
      assert.equal((await backend.statusOf(a)).observed.tables, 0);
    });

    test('it stops cleanly, and its log has no token, body or error of its own', async () => {
      await backend.post(restaurants.next()[0], declaration([table('confidential')]));
      assert.equal(await backend.stop(), 0);
      assert.ok(backend.log.map((line) => JSON.parse(line)).every(({ status: code }) => code < 500));
      assert.doesNotMatch(backend.log.join('\n'), /token-|-token|confidential|orders/);
    });
  });
}
