import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, describe, test } from 'node:test';
import pg from 'pg';
import { discover } from '../../../src/sources/load.ts';
import { tempFile } from '../../support/files.js';
import { needsPostgres } from '../../support/needs.js';
import { createDatabase, query } from '../../support/postgres.js';
import { asReadOnlyRole } from './databases.js';

const fixture = (name) => readFileSync(join(import.meta.dirname, 'fixtures', name), 'utf8');
const script = fixture('cases.sql') + fixture('types.sql');
const database = await createDatabase(script);
after(database.drop);

async function read(source, schema) {
  const { declaration, notes } = await discover(source, { schema });
  const tables = Object.fromEntries(declaration.tables.map((table) => [table.name, table]));
  return {
    tables,
    hash: declaration.schema_hash,
    noteOn: (name) => notes.find(({ subject }) => subject === name)?.reason,
  };
}

const pick = (items, ...fields) => items.map((item) => fields.map((field) => item[field]));
const links = ({ foreign_keys }) => pick(foreign_keys, 'columns', 'referenced_table', 'referenced_columns');

const scriptFile = tempFile('cases.sql', script);

for (const [name, { tables, noteOn }, kinds] of [
  ['a server', await read(database.url), await read(database.url, 'kinds')],
  ['a script', await read(scriptFile), await read(scriptFile, 'kinds')],
]) {
  describe(`from ${name}`, () => {
    test('keys keep the order of their columns', () => {
      assert.deepEqual(tables.bin.primary_key, ['slot', 'aisle']);
      assert.deepEqual(links(tables.box), [[['y', 'x'], 'bin', ['aisle', 'slot']]]);
    });

    test('a foreign key to another schema is left out, with a note', () => {
      assert.deepEqual(tables.item.foreign_keys, []);
      assert.match(noteOn('item.item_t_fkey'), /outside the snapshot/);
    });

    test('a partitioned table is one table, with one foreign key to it', () => {
      assert.deepEqual(
        Object.keys(tables).filter((table) => /^(bill|tip)/.test(table)),
        ['bill', 'tip'],
      );
      assert.deepEqual(links(tables.tip), [[['yr', 'no'], 'bill', ['yr', 'no']]]);
      assert.match(noteOn('bill_a'), /partition/);
    });

    test("a domain has its base's type and bounds", () => {
      assert.deepEqual(pick(tables.stock.columns, 'type', 'max_length', 'precision', 'scale', 'nullable'), [
        ['string', 12, undefined, undefined, false],
        ['decimal', undefined, 7, 2, true],
      ]);
    });

    test('a numeric has only the bounds that it declares', () => {
      assert.deepEqual(pick(tables.rate.columns, 'precision', 'scale'), [
        [undefined, undefined],
        [6, 0],
      ]);
    });

    test('a table with no columns is left out, with a note', () => {
      assert.equal(tables.hollow, undefined);
      assert.match(noteOn('hollow'), /no columns/);
    });

    test('a dropped column leaves no trace', () => {
      assert.deepEqual(pick(tables.seat.columns, 'name', 'ordinal'), [
        ['a', 1],
        ['c', 2],
      ]);
      assert.deepEqual(pick(tables.seat.unique_keys, 'columns'), [[['c']]]);
    });

    test('a partial unique index is not unique', () => {
      assert.deepEqual(tables.booking.indexes, [{ name: 'one_live', columns: ['seat'], unique: false }]);
    });

    test('a foreign key may rest on a unique index', () => {
      assert.deepEqual(links(tables.part), [[['u'], 'unit', ['code']]]);
    });

    test('each type has its canonical type, spelling and length', () => {
      const { columns } = kinds.tables.sample;
      assert.deepEqual(
        columns.map(({ type, source_type, max_length }) => [type, source_type, max_length].join(' ').trim()),
        [
          'bool boolean',
          'int16 smallint',
          'int32 integer',
          'int64 bigint',
          'int64 oid',
          'decimal numeric(9,3)',
          'money money',
          'double real',
          'double double precision',
          'datetime timestamp(3) without time zone',
          'datetime timestamp with time zone',
          'date date',
          'bytes bytea',
          'guid uuid',
          'string character varying(5) 5',
          'string text',
          'string jsonb',
          'string character varying(5)[]',
          'string time without time zone',
          'string kinds.currency 3',
          'string kinds."two\nlines"',
          'string kinds."integer"',
        ],
      );
      assert.deepEqual(
        pick(
          columns.filter(({ nullable }) => !nullable),
          'name',
        ),
        [['t']],
      );
    });

    test('only a computed column is generated, and defaults and comments are kept', () => {
      assert.deepEqual(pick(kinds.tables.sale.columns.slice(0, 4), 'generated', 'default_expression', 'comment'), [
        [undefined, undefined, undefined],
        [undefined, '0', 'Before tax'],
        [true, undefined, undefined],
        [undefined, "'2020-03-04 05:06:07+00'::timestamp with time zone", undefined],
      ]);
    });

    test('included columns are not key columns, and an index with an expression is left out', () => {
      assert.deepEqual(kinds.tables.sale.unique_keys, [{ name: 'one_note', columns: ['note'] }]);
      assert.deepEqual(kinds.tables.sale.indexes, [{ name: 'by_time', columns: ['opened', 'id'], unique: false }]);
      assert.match(kinds.noteOn('sale.by_lower'), /expression/);
    });

    test('views and materialized views are views', () => {
      assert.deepEqual([kinds.tables.recent.kind, kinds.tables.totals.kind], ['view', 'view']);
    });
  });
}

test('a read-only role with settings of its own reads the same as the owner', async () => {
  for (const schema of ['public', 'kinds']) {
    const owner = await read(database.url, schema);
    const reader = await asReadOnlyRole(database.url, ['public', 'kinds'], (url) => read(url, schema));
    assert.deepEqual([reader.hash, reader.tables], [owner.hash, owner.tables]);
  }
});

test("a schema's name is only a name, and a missing one lists those that have tables", async () => {
  assert.deepEqual(Object.keys((await read(database.url, "it's \\ odd")).tables), ['lone']);
  await assert.rejects(read(database.url, 'Kinds'), { code: 'schema-not-found', message: /kinds, other, public/ });
});

test('an invalid index is left out, with a note', async () => {
  await query(database.url, 'CREATE INDEX unfinished ON ONLY bill (no)');
  const { tables, noteOn } = await read(database.url);
  assert.deepEqual(tables.bill.indexes, []);
  assert.match(noteOn('bill.unfinished'), /invalid/);
});

test('a NOT NULL that is not yet validated leaves its column nullable', async () => {
  const sql = 'CREATE TABLE t (a int, b int NOT NULL); ALTER TABLE t ADD NOT NULL a NOT VALID';
  const { tables } = await read(tempFile('unchecked.sql', sql));
  assert.deepEqual(pick(tables.t.columns, 'nullable'), [[true], [false]]);
});

async function whileLocked(sql, work) {
  const client = await new pg.Client(database.url).connect();
  try {
    await client.query(`BEGIN; ${sql}`);
    return await work();
  } finally {
    await client.end();
  }
}

test('a migration under way neither blocks discovery nor shows in it', needsPostgres(), async () => {
  const { hash } = await read(database.url, 'kinds');
  const during = await whileLocked('ALTER TABLE kinds.sale ADD tip int', () => read(database.url, 'kinds'));
  assert.equal(during.hash, hash);
});

test('a lock on the catalog is a timeout that says so', needsPostgres(), async () => {
  await whileLocked('LOCK pg_description', () =>
    assert.rejects(discover(database.url, { timeoutSeconds: 2 }), { code: 'timeout', message: /holds a lock/ }),
  );
});
