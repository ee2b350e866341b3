// The mirror, looked at and tampered with through SQL, on both kinds of storage.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { after, before, describe, test } from 'node:test';
import * as fc from 'fast-check';
import { declare } from '../../src/backend/declare.ts';
import { createRegistry } from '../../src/backend/devices/registry.ts';
import { createExaminer } from '../../src/backend/examine/examiner.ts';
import { readObserved, readStatus } from '../../src/backend/status.ts';
import { openEmbedded } from '../../src/backend/storage/embedded.ts';
import { migrate, MIGRATIONS } from '../../src/backend/storage/migrations.ts';
import { openServer } from '../../src/backend/storage/server.ts';
import { STORES, tillsOf } from '../support/backend.js';
import { column, declaration, table } from '../support/declarations.js';

const TYPES = {
  bool: 'boolean',
  int16: 'smallint',
  int32: 'integer',
  int64: 'bigint',
  decimal: 'numeric',
  money: 'numeric(19,4)',
  double: 'double precision',
  datetime: 'timestamp without time zone',
  date: 'date',
  bytes: 'bytea',
  guid: 'uuid',
  string: 'text',
};
const upsert = (...key_columns) => ({ replication: { strategy: 'upsert', key_columns } });

const anyTable = (name) =>
  fc
    .tuple(
      fc.uniqueArray(
        fc.tuple(fc.constantFrom('id', 'a', 'b', 'año', 'select'), fc.constantFrom(...Object.keys(TYPES))),
        {
          selector: ([each]) => each,
          minLength: 1,
        },
      ),
      fc.boolean(),
    )
    .map(([columns, hasKey]) =>
      table(
        name,
        columns.map(([each, type]) => column(each, { type })),
        hasKey ? upsert(columns[0][0]) : {},
      ),
    );
const anyShape = fc.subarray(['t', '_t', 'u']).chain((names) => fc.tuple(...names.map(anyTable)));

for (const store of STORES) {
  describe(`the mirror on ${store.name}`, store.options, () => {
    const resources = new AsyncDisposableStack();
    const examiner = resources.use(createExaminer([]));
    let database;
    before(async () => {
      const { url, flags } = resources.use(await store.create());
      database = resources.use(await (url ? openServer(url) : openEmbedded(flags[1])));
      await migrate(database);
    });
    after(() => resources.disposeAsync());

    function restaurant(id = randomUUID()) {
      const tills = tillsOf(id);
      const registry = createRegistry({ admin_token: 'admin', devices: tills });
      const schema = `"r_${id.replaceAll('"', '""')}"`;
      const sql = (script) =>
        database.transaction(
          async (each) => (await each.exec(`SET LOCAL search_path = ${schema}; ${script}`)).at(-1).rows,
        );
      const status = async () => (await readStatus(database, registry, id)).restaurants[0];
      return {
        sql,
        status,
        post: async (tables, till = 0) => {
          const submission = await examiner.examine(Buffer.from(JSON.stringify(declaration(tables))), 'ven_test');
          // These cases change the mirror from outside, as only a server's operator can while the backend runs.
          return database.transaction((each) =>
            declare({ ...each, soleSession: undefined }, registry, tills[till], submission),
          );
        },
        observed: () => readObserved(database, registry, id),
        departures: async () =>
          (await status()).observed.departures.map((each) => [each.kind, each.table, each.column].join(' ').trim()),
        columns: async () => {
          const rows = await sql(`
            SELECT relname || '.' || attname AS name, format_type(atttypid, atttypmod) AS type
            FROM pg_class c JOIN pg_attribute ON attrelid = c.oid AND attnum > 0 AND NOT attisdropped
            WHERE relkind = 'r' AND relnamespace = to_regnamespace('${schema}')`);
          return Object.fromEntries(rows.map(({ name, type }) => [name, type]));
        },
      };
    }

    test('whatever is declared, by whichever device, no column is ever lost or retyped', async () => {
      const steps = fc.array(fc.tuple(anyShape, fc.nat(2)), { minLength: 3, maxLength: 6 });
      const property = fc.property(steps, async (declarations) => {
        const { post, columns } = restaurant();
        const expected = {};
        for (const [tables, till] of declarations) {
          const accepted = (await post(tables, till)) === 'conflict' ? [] : tables;
          for (const each of accepted)
            for (const { name, type } of each.columns) expected[`${each.name}.${name}`] ??= TYPES[type];
          assert.deepEqual(await columns(), expected);
        }
      });
      await fc.assert(property, { seed: 4, numRuns: 20 });
    });

    test('each canonical type has its PostgreSQL type, and is observed as itself', async () => {
      const { post, columns, observed } = restaurant('Quoted "id"; ñ');
      const types = Object.keys(TYPES);
      await post([
        table(
          't',
          types.map((type) => column(type, { type, max_length: 5, precision: 9, scale: 2 })),
        ),
      ]);
      assert.deepEqual(await columns(), Object.fromEntries(types.map((type) => [`t.${type}`, TYPES[type]])));
      assert.deepEqual(
        (await observed()).tables[0].columns.map(({ type }) => type),
        types,
      );
    });

    test('it has the replication key, and no other key, default or NOT NULL', async () => {
      const { post, sql } = restaurant();
      const keys = {
        primary_key: ['id'],
        unique_keys: [{ name: 'u', columns: ['code'] }],
        indexes: [{ name: 'i', columns: ['code'], unique: false }],
        foreign_keys: [{ name: 'f', columns: ['code'], referenced_table: 'plain', referenced_columns: ['id'] }],
      };
      const code = column('code', { default_expression: '1); DROP TABLE plain; --' });
      await post([
        table('plain', ['id', code], { ...keys, kind: 'view' }),
        table('keyed', ['id', code], { ...keys, ...upsert('id') }),
      ]);
      await sql(`INSERT INTO keyed VALUES (1, 7), (2, 7), (NULL, NULL);
        INSERT INTO keyed VALUES (1, 8) ON CONFLICT (id) DO UPDATE SET code = 8;
        INSERT INTO plain (id) VALUES (1), (1)`);
      assert.deepEqual(await sql('SELECT tablename FROM pg_indexes WHERE schemaname = current_schema()'), [
        { tablename: 'keyed' },
      ]);
      assert.deepEqual(await sql('SELECT DISTINCT code FROM plain'), [{ code: null }]);
    });

    test('a redelivery repairs whatever was lost, to the same fingerprint', async () => {
      const { post, sql, status, departures } = restaurant('repaired');
      const tables = [table('t', ['id', 'total'], upsert('id')), table('u')];
      await post(tables);
      const { fingerprint } = (await status()).observed;
      const dropKey = `DO $$ BEGIN EXECUTE (SELECT format('ALTER TABLE t DROP CONSTRAINT %I', conname)
        FROM pg_constraint WHERE conrelid = 't'::regclass); END $$`;
      for (const [damage, expected] of [
        ['DROP TABLE u', ['table-missing u']],
        ['ALTER TABLE t DROP total', ['column-missing t total']],
        [dropKey, ['key-missing t']],
        ['DROP SCHEMA r_repaired CASCADE', ['table-missing t', 'table-missing u']],
      ]) {
        // This one finds the mirror whole, which the next must not take for granted.
        await post(tables);
        await sql(damage);
        assert.deepEqual(await departures(), expected);
        assert.notEqual((await status()).observed.fingerprint, fingerprint);
        assert.equal((await post(tables)).status, 'unchanged');
        assert.deepEqual([await departures(), (await status()).observed.fingerprint], [[], fingerprint]);
      }
      await post(tables);
      await sql('ALTER TABLE t RENAME TO t_backup; ALTER TABLE u RENAME id TO old_id');
      await post(tables);
      assert.deepEqual(await departures(), ['column-undeclared u old_id', 'table-undeclared t_backup']);
    });

    test('a new replication key is added once the rows allow it, and the old one stays', async () => {
      const { post, sql, departures } = restaurant();
      await post([table('t', ['id', 'code'], upsert('id'))]);
      await sql('INSERT INTO t VALUES (1, 7), (2, 7)');
      const rekeyed = [table('t', ['id', 'code'], upsert('code'))];
      assert.equal((await post(rekeyed)).change_kind, 'breaking');
      await post(rekeyed);
      assert.deepEqual(await departures(), ['key-missing t', 'key-undeclared t']);
      await sql('DELETE FROM t WHERE id = 2');
      await post(rekeyed);
      assert.deepEqual(await departures(), ['key-undeclared t']);
    });

    test('a declared key or relationship is observed only where the mirror bears it out', async () => {
      const { post, observed, departures } = restaurant();
      const shop = (type) => [
        table('lines', ['id', 'order_id'], {
          primary_key: ['id'],
          foreign_keys: [{ name: 'f', columns: ['order_id'], referenced_table: 'orders', referenced_columns: ['id'] }],
        }),
        table('orders', [column('id', { type })], { primary_key: ['id'], unique_keys: null }),
      ];
      const keys = async () =>
        (await observed()).tables.map((each) => [each.primary_key, each.foreign_keys.length, each.unique_keys]);
      await post(shop('int32'));
      assert.deepEqual(await keys(), [
        [['id'], 1, []],
        [['id'], 0, null],
      ]);
      await post(shop('int64'));
      assert.deepEqual(await keys(), [
        [['id'], 0, []],
        [null, 0, null],
      ]);
      assert.deepEqual(await departures(), ['type-differs orders id']);
    });

    test("the observed schema has the mirror's own names, whatever they read as", async () => {
      const { post, sql, observed } = restaurant();
      await post([table('t')]);
      await sql('ALTER TABLE t ADD password text, ADD "Added By" text, ADD "ID" text');
      assert.deepEqual(
        (await observed()).tables[0].columns.map(({ name }) => name),
        ['id', 'password', 'Added By', 'ID'],
      );
    });

    test('a table that PostgreSQL cannot hold is refused, and nothing of that post stays', async () => {
      const { post, sql, status } = restaurant();
      const wide = (round) =>
        table(
          'wide',
          Array.from({ length: 400 }, (_, index) => `c${round}_${index}`),
        );
      for (const round of [1, 2, 3, 4]) await post([wide(round)]);
      await sql("CREATE TYPE taken AS ENUM ('x')");
      const failure = await post([table('fine'), table('taken'), wide(5)]).catch((error) => error);
      assert.deepEqual([failure.status, failure.body.refused.map((each) => each.table)], [422, ['taken', 'wide']]);
      const { versions, observed } = await status();
      assert.deepEqual([versions.length, observed.tables], [4, 1]);
    });

    test('storage migrates forward with its data, and a newer format is refused', async () => {
      const { post, sql } = restaurant('migrated');
      await post([table('t')]);
      const later = [...MIGRATIONS, 'ALTER TABLE schemasnap.restaurants ADD note text'];
      await migrate(database, later);
      await migrate(database, later);
      assert.deepEqual(await sql("SELECT note FROM schemasnap.restaurants WHERE restaurant_id = 'migrated'"), [
        { note: null },
      ]);
      await assert.rejects(migrate(database), { code: 'newer-storage' });
    });
  });
}
