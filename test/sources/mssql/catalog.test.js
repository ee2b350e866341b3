// These run on a real server when SCHEMASNAP_TEST_MSSQL names one, except where they ask for a version.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { discover } from '../../../src/sources/load.ts';
import { createDatabase } from '../../support/mssql/database.js';
import { needsCorpus, sharedPath } from '../../support/needs.js';

async function read(ddl, options, databaseOptions) {
  await using database = await createDatabase(ddl, databaseOptions);
  const { declaration, notes } = await discover(database.url, options);
  return {
    hash: declaration.schema_hash,
    declaration,
    tables: Object.fromEntries(declaration.tables.map((table) => [table.name, table])),
    notes: notes.map(({ reason, subject }) => `${subject}: ${reason}`).sort(),
  };
}

const pick = (items, ...fields) => items.map((item) => fields.map((field) => item[field]));

// As declared; then the canonical type, the bounds, and source_type where it differs.
const TYPES = [
  ['bit', 'bool'],
  ['tinyint', 'int16'],
  ['smallint', 'int16'],
  ['integer', 'int32', {}, 'int'],
  ['bigint', 'int64'],
  ['numeric(18,2)', 'decimal', { precision: 18, scale: 2 }],
  ['decimal', 'decimal', { precision: 18, scale: 0 }, 'decimal(18,0)'],
  ['money', 'money'],
  ['smallmoney', 'money'],
  ['real', 'double'],
  ['float(24)', 'double', {}, 'real'],
  ['float(53)', 'double', {}, 'float'],
  ['datetime', 'datetime'],
  ['smalldatetime', 'datetime'],
  ['datetime2(7)', 'datetime', {}, 'datetime2'],
  ['datetime2(3)', 'datetime'],
  ['datetime2(0)', 'datetime'],
  ['datetimeoffset', 'datetime'],
  ['date', 'date'],
  ['time', 'string'],
  ['time(0)', 'string'],
  ['binary(16)', 'bytes', { max_length: 16 }],
  ['varbinary(max)', 'bytes'],
  ['image', 'bytes'],
  ['rowversion', 'bytes', {}, 'timestamp'],
  ['uniqueidentifier', 'guid'],
  ['char', 'string', { max_length: 1 }, 'char(1)'],
  ['varchar(8000)', 'string', { max_length: 8000 }],
  ['nchar(10)', 'string', { max_length: 10 }],
  ['nvarchar(4000)', 'string', { max_length: 4000 }],
  ['nvarchar(max)', 'string'],
  ['text', 'string'],
  ['ntext', 'string'],
  ['xml', 'string'],
  ['sql_variant', 'string'],
  ['hierarchyid', 'string'],
  ['geography', 'string'],
  ['sysname', 'string', { max_length: 128 }, 'nvarchar(128)'],
  ['price', 'decimal', { precision: 9, scale: 3 }, 'decimal(9,3)'],
];

test('maps each type, and resolves an alias to its base', async () => {
  const { tables } = await read(`
    CREATE TYPE price FROM decimal(9, 3)
    GO
    CREATE TABLE t (${TYPES.map(([declared], index) => `c${index} ${declared} NOT NULL`).join()})`);
  assert.deepEqual(
    tables.t.columns,
    TYPES.map(([declared, type, bounds, source_type = declared], index) => {
      const name = `c${index}`;
      return { name, source_name: name, ordinal: index + 1, type, source_type, nullable: false, ...bounds };
    }),
  );
});

test('reads columns: order, nullability, computed ones, defaults and comments', async () => {
  const { tables } = await read(`
    CREATE TABLE [Línea de Venta] (Id int IDENTITY PRIMARY KEY, Old int, [Año]]s] int NOT NULL DEFAULT 0,
      Twice AS CAST(Id * 2 AS bigint), Sold datetime DEFAULT GETDATE())
    ALTER TABLE [Línea de Venta] DROP COLUMN Old
    GO
    EXEC sp_addextendedproperty 'MS_Description', N'Fecha de venta ✓', 'SCHEMA', 'dbo', 'TABLE', N'Línea de Venta', 'COLUMN', 'Sold'
    EXEC sp_addextendedproperty 'Owner', 'Sales', 'SCHEMA', 'dbo', 'TABLE', N'Línea de Venta', 'COLUMN', 'Id'`);
  const { columns } = tables.línea_de_venta;
  assert.deepEqual(pick(columns, 'source_name', 'ordinal', 'nullable', 'generated', 'default_expression', 'comment'), [
    ['Id', 1, false, undefined, undefined, undefined],
    ['Año]s', 2, false, undefined, '((0))', undefined],
    ['Twice', 3, true, true, undefined, undefined],
    ['Sold', 4, true, undefined, '(getdate())', 'Fecha de venta ✓'],
  ]);
});

test('reads keys in their own order, and says which indexes it leaves out', async () => {
  const { tables, notes } = await read(`
    CREATE SCHEMA other
    GO
    CREATE TABLE other.parent (id int PRIMARY KEY)
    CREATE TABLE parent (a int NOT NULL, b int NOT NULL, doc xml, CONSTRAINT pk_parent PRIMARY KEY (b, a))
    CREATE PRIMARY XML INDEX ix_xml ON parent (doc)
    CREATE TABLE child (x int NOT NULL, y int NOT NULL, z int, CONSTRAINT uq_child UNIQUE (y, x),
      CONSTRAINT fk_parent FOREIGN KEY (y, x) REFERENCES parent (b, a),
      CONSTRAINT fk_other FOREIGN KEY (z) REFERENCES other.parent (id))
    CREATE UNIQUE INDEX ix_covering ON child (z DESC, x) INCLUDE (y)
    CREATE UNIQUE INDEX ix_filtered ON child (z) WHERE z IS NOT NULL
    CREATE INDEX ix_hypothetical ON child (x) WITH (STATISTICS_ONLY = 1)
    CREATE INDEX ix_disabled ON child (y)
    ALTER INDEX ix_disabled ON child DISABLE
    GO
    CREATE VIEW pairs WITH SCHEMABINDING AS SELECT a, b FROM dbo.parent
    GO
    CREATE UNIQUE CLUSTERED INDEX ix_view ON pairs (a, b)`);
  const { child, parent, pairs } = tables;
  assert.deepEqual([parent.primary_key, parent.indexes, child.primary_key], [['b', 'a'], [], []]);
  assert.deepEqual(child.unique_keys, [{ name: 'uq_child', columns: ['y', 'x'] }]);
  assert.deepEqual(child.foreign_keys, [
    { name: 'fk_parent', columns: ['y', 'x'], referenced_table: 'parent', referenced_columns: ['b', 'a'] },
  ]);
  assert.deepEqual(child.indexes, [
    { name: 'ix_covering', columns: ['z', 'x'], unique: true },
    { name: 'ix_filtered', columns: ['z'], unique: false },
  ]);
  assert.deepEqual([pairs.kind, pairs.indexes], ['view', []]);
  assert.deepEqual(notes, [
    'child.fk_other: A foreign key is left out, because its target is outside the snapshot',
    'child.ix_disabled: An index is left out, because it is disabled',
    'child.ix_hypothetical: An index is left out, because it is hypothetical',
    'pairs.ix_view: An index is left out, because it is on a view',
    'parent.ix_xml: An index is left out, because it is an XML, spatial or columnstore index, which has no key columns',
  ]);
});

test("leaves out Microsoft's own tables, and hidden columns", async () => {
  const { tables, notes } = await read(`
    CREATE TABLE dtproperties (id int)
    CREATE TABLE sysdiagrams (id int)
    CREATE TABLE MSreplication_objects (id int)
    CREATE TABLE prices (id int PRIMARY KEY, since datetime2 GENERATED ALWAYS AS ROW START HIDDEN NOT NULL,
      till datetime2 GENERATED ALWAYS AS ROW END HIDDEN NOT NULL, amount money, PERIOD FOR SYSTEM_TIME (since, till))
    GO
    EXEC sp_addextendedproperty 'microsoft_database_tools_support', 1, 'SCHEMA', 'dbo', 'TABLE', 'sysdiagrams'
    EXEC sp_MS_marksystemobject 'dbo.MSreplication_objects'`);
  assert.deepEqual(Object.keys(tables), ['prices']);
  assert.deepEqual(pick(tables.prices.columns, 'name', 'ordinal'), [
    ['id', 1],
    ['amount', 2],
  ]);
  assert.deepEqual(
    notes.map((note) => note.split(':')[0]),
    ['MSreplication_objects', 'dtproperties', 'prices.since', 'prices.till', 'sysdiagrams'],
  );
});

const UNNAMED_TABLES = `
  CREATE TABLE a (id int PRIMARY KEY) CREATE TABLE b (id int PRIMARY KEY)
  CREATE TABLE Sale (x int NOT NULL, y int NOT NULL, x_y int NOT NULL)`;
const UNNAMED_CONSTRAINTS = [
  'UNIQUE (x, y)',
  'UNIQUE (x_y)',
  'UNIQUE (y)',
  'FOREIGN KEY (x) REFERENCES a',
  'FOREIGN KEY (x) REFERENCES b',
  'FOREIGN KEY (y) REFERENCES a',
];
const installation = (constraints) =>
  [UNNAMED_TABLES, ...constraints.map((constraint) => `ALTER TABLE Sale ADD ${constraint}`)].join('\n');

test('installations give one hash, whatever their generated names and the order of their constraints', async () => {
  const first = await read(installation(UNNAMED_CONSTRAINTS));
  assert.deepEqual(first.tables.sale.unique_keys.at(-1), { name: 'uq_sale_y', columns: ['y'] });
  assert.equal(first.tables.sale.foreign_keys.at(-1).name, 'fk_sale_y');
  await fc.assert(
    fc.asyncProperty(fc.shuffledSubarray(UNNAMED_CONSTRAINTS, { minLength: 6 }), async (constraints) => {
      assert.equal((await read(installation(constraints))).hash, first.hash);
    }),
    { seed: 1, numRuns: 8 },
  );
});

test('a case-sensitive database may have names that differ only in case', async () => {
  const { declaration } = await read(
    `CREATE TABLE item (id int PRIMARY KEY) CREATE TABLE ITEM (id int, ID int REFERENCES item)`,
    {},
    { caseSensitive: true },
  );
  const [lower, upper] = declaration.tables;
  assert.deepEqual([lower.name, lower.source_name, upper.source_name], ['item', 'item', 'ITEM']);
  assert.deepEqual(pick(upper.foreign_keys, 'columns', 'referenced_table'), [[[upper.columns[1].name], 'item']]);
});

test('a schema matches in any letter case, and is declared as the catalog spells it', async () => {
  await using database = await createDatabase(`
    CREATE SCHEMA [Ven'tas]]]
    GO
    CREATE TABLE [Ven'tas]]].t (id int)`);
  const { declaration } = await discover(database.url, { schema: "VEN'TAS]" });
  assert.equal(declaration.source.database_schema, "Ven'tas]");
  for (const schema of [undefined, "x'; DROP TABLE t --"])
    await assert.rejects(discover(database.url, { schema }), { code: 'schema-not-found', message: /: Ven'tas\]\.$/ });
});

for (const [name, counts] of [
  ['chinook', [11, 0, 64, 11]],
  ['sakila', [16, 5, 88, 22]],
]) {
  test(`${name} has one hash on 2005 and on 2022, for its owner and for a reader`, needsCorpus(), async () => {
    const ddl = readFileSync(sharedPath('corpus/mssql', `${name}.sql`), 'utf8');
    const hashes = new Set();
    for (const version of [2005, 2022]) {
      await using database = await createDatabase(ddl, { version });
      for (const url of [database.url, await database.createLogin()])
        hashes.add((await discover(url)).declaration.schema_hash);
    }
    assert.equal(hashes.size, 1);

    const { table, view = [] } = Object.groupBy((await read(ddl)).declaration.tables, ({ kind }) => kind);
    const total = (field) => table.flatMap((each) => each[field]).length;
    assert.deepEqual([table.length, view.length, total('columns'), total('foreign_keys')], counts);
  });
}
