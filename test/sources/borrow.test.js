import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { hash } from '../../src/declaration/canonical.ts';
import { diff } from '../../src/diff/diff.ts';
import { loadPair } from '../../src/sources/pair.ts';
import { ROOT, schemasnap } from '../support/cli.js';
import { column, declaration, table } from '../support/declarations.js';
import { tempFile } from '../support/files.js';
import { createDatabase as createSqlServerDatabase } from '../support/mssql/database.js';
import { createDatabase } from '../support/postgres.js';
import { build, foreignKey, INT, names, rawColumn, rawTable, TEXT } from '../support/raw.js';

const rules = ({ changes }) =>
  changes.map(({ rule, table: name, column: field }) => [rule, name, field].filter(Boolean).join(' ')).sort();

/** What an agent sent, with names, a type and replication of its own. */
function sent({ dialect = 'mssql', database_schema = 'dbo', source_type = 'int' } = {}) {
  const from = (source_name, name, overrides) => column(name, { source_name, source_type, ...overrides });
  const orders = table('orders', [from('FOLIO', 'id')], {
    source_name: 'CHEQUES',
    primary_key: ['id'],
    replication: { strategy: 'replace_all' },
  });
  const lines = table(
    'order_lines',
    [from('FOLIODET', 'order_id'), from('MOVIMIENTO', 'place'), from('IMPRESO', 'printed', { type: 'bool' })],
    {
      source_name: 'CHEQDET',
      foreign_keys: [foreignKey('fk', ['order_id'], 'orders', ['id'])],
      replication: { strategy: 'replace_groups', key_columns: ['place'], replace_key: 'order_id' },
    },
  );
  return declaration([orders, lines], {
    source: { dialect, product: 'demopos', product_version: '10', database_schema },
  });
}

describe('a database beside a declaration', () => {
  const till = (columns = ['FOLIODET', 'MOVIMIENTO', 'IMPRESO']) => [
    rawTable('CHEQUES', ['FOLIO'], { primary_key: ['FOLIO'] }),
    rawTable('CHEQDET', columns, { foreign_keys: [foreignKey('FK', ['FOLIODET'], 'CHEQUES', ['FOLIO'])] }),
  ];
  const changes = (tables, options, lender = sent()) => rules(diff(lender, build(tables, options, lender).declaration));

  test('has its hash, if untouched', () => {
    assert.equal(hash(build(till(), {}, sent()).declaration), sent().schema_hash);
  });

  test('matches source names in another letter case, and else pairs canonical names', () => {
    const lender = sent();
    lender.tables[1].source_name = 'CheqDet';
    lender.tables[0].source_name = 'dbo.ORDERS';
    const [orders, lines] = till();
    lines.foreign_keys[0].referenced_table = orders.name = 'ORDERS';
    assert.deepEqual(changes([orders, lines], {}, lender), []);
  });

  test('still shows what was added, even under a name that is lent', () => {
    const found = changes([...till(['FOLIODET', 'MOVIMIENTO', 'IMPRESO', 'PLACE']), rawTable('TURNOS')]);
    assert.match(found.join(), /^column-added order_lines place_[\da-f]{8},table-added turnos$/);
  });

  test('borrows no type once the source type differs, or is only an alias', () => {
    for (const facts of [
      { type: 'int64', source_type: 'bigint' },
      { ...INT, isAlias: true },
    ])
      assert.deepEqual(changes(till(['FOLIODET', 'MOVIMIENTO', rawColumn('IMPRESO', facts)])), [
        'column-type-changed order_lines printed',
      ]);
  });

  test('borrows replication only while its columns exist', () => {
    assert.deepEqual(changes(till(['FOLIODET', 'OTHER', 'IMPRESO'])), [
      'column-added order_lines other',
      'column-removed order_lines place',
      'replication-changed order_lines',
    ]);
  });

  test("doesn't withhold a column that the declaration has", () => {
    const lender = declaration([table('t', ['id', column('secret_menu', TEXT)])]);
    assert.deepEqual(changes([rawTable('T', ['ID', rawColumn('SECRET_MENU', TEXT)])], {}, lender), []);
  });

  test('takes from the flags what they give', () => {
    assert.deepEqual(changes(till(), { productVersion: '11' }), ['product-version-changed']);
  });

  describe('under a scheme', () => {
    const scheme = (CHEQDET) => ({ scheme: { tables: { CHEQUES: {}, CHEQDET } } });

    test("borrows all that the scheme doesn't give", () => {
      assert.deepEqual(changes([...till(), rawTable('UNLISTED')], scheme({})), []);
    });

    test("takes the scheme's types and replication", () => {
      assert.deepEqual(changes(till(), scheme({ columns: { IMPRESO: { type: 'int32' } } })), [
        'column-type-changed order_lines printed',
      ]);
      const replication = { strategy: 'upsert', key_columns: ['movimiento'] };
      assert.deepEqual(build(till(), scheme({ replication }), sent()).tables.order_lines.replication, replication);
    });

    test("takes the scheme's names, which are lent to nothing else", () => {
      const { lines } = build(till(), scheme({ name: 'lines', columns: { IMPRESO: 'place' } }), sent()).tables;
      assert.deepEqual(names(lines.columns), ['order_id', 'movimiento', 'place']);
    });
  });
});

describe('diff of a live till', () => {
  const file = tempFile('sent.json', sent({ dialect: 'postgresql', database_schema: 'pos', source_type: 'integer' }));
  let database;
  before(async () => {
    database = await createDatabase(`CREATE SCHEMA pos;
      CREATE TABLE pos."CHEQUES" ("FOLIO" int PRIMARY KEY);
      CREATE TABLE pos."CHEQDET" ("FOLIODET" int NOT NULL CONSTRAINT fk REFERENCES pos."CHEQUES", "MOVIMIENTO" int NOT NULL, "IMPRESO" int NOT NULL)`);
  });
  after(() => database.drop());

  const changeOf = async (old, next, options) =>
    diff(...(await loadPair(old, next, options)).map((side) => side.declaration));

  test("is unchanged beside its agent's declaration, whose schema is the one read", async () => {
    const { code, json } = await schemasnap(['diff', file, database.url, '--json']);
    assert.deepEqual([code, json.change_kind], [0, 'unchanged']);
    assert.equal((await changeOf(database.url, file)).change_kind, 'unchanged');
  });

  test('is unchanged under a filter on either name of a table', async () => {
    for (const name of ['orders', 'cheques']) {
      for (const options of [{ include: [name] }, { exclude: [name] }])
        assert.equal((await changeOf(file, database.url, options)).change_kind, 'unchanged');
    }
  });

  test('applies the identity flags to the database alone', async () => {
    assert.deepEqual(rules(await changeOf(file, database.url, { productVersion: '11' })), ['product-version-changed']);
  });
});

test("a SQL Server schema keeps the other side's letter case", async () => {
  await using database = await createSqlServerDatabase('CREATE TABLE CHEQUES (FOLIO int PRIMARY KEY)');
  const [, live] = await loadPair(tempFile('sent.json', sent({ database_schema: 'DBO' })), database.url);
  assert.equal(live.declaration.source.database_schema, 'DBO');
});

test('beside a catalog snapshot, views are not compared', async () => {
  const lender = declaration([table('t'), table('v', ['id'], { kind: 'view' })]);
  const [old] = await loadPair(tempFile('sent.json', lender), join(ROOT, 'examples/snapshot.json'));
  assert.deepEqual(names(old.declaration.tables), ['t']);
  assert.equal(old.notes[0].subject, 'v');
});
