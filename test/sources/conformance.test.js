// The same schema, and the same expectations, on every SQL dialect.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, before, describe, test } from 'node:test';
import { validate } from '../../src/declaration/validate.ts';
import { diff } from '../../src/diff/diff.ts';
import { discover } from '../../src/sources/load.ts';
import * as mssql from '../support/mssql/database.js';
import * as mysql from '../support/mysql.js';
import { needsCorpus, needsMysql, sharedPath } from '../support/needs.js';
import * as postgres from '../support/postgres.js';
import { foreignKey, names } from '../support/raw.js';

const DIALECTS = {
  postgresql: {
    create: postgres.createDatabase,
    run: (database, sql) => postgres.query(database.url, sql),
    schema: 'public',
    quote: (name) => `"${name}"`,
    ddl: {
      bool: 'boolean',
      double: 'double precision',
      datetime: 'timestamp',
      bytes: 'bytea',
      varchar: 'varchar',
      text: 'text',
      identity: 'int GENERATED ALWAYS AS IDENTITY',
      computed: (expression) => `int GENERATED ALWAYS AS (${expression}) STORED`,
    },
  },
  mysql: {
    needs: needsMysql(),
    create: mysql.createDatabase,
    run: (database, sql) => mysql.query(database.url, sql),
    schema: '',
    quote: (name) => `\`${name}\``,
    ddl: {
      bool: 'bit(1)',
      double: 'double',
      datetime: 'datetime',
      bytes: 'blob',
      varchar: 'varchar',
      text: 'text',
      identity: 'int AUTO_INCREMENT',
      computed: (expression) => `int AS (${expression})`,
    },
  },
  mssql: {
    create: mssql.createDatabase,
    run: (database, sql) => database.run(sql),
    schema: 'dbo',
    quote: (name) => `[${name}]`,
    ddl: {
      bool: 'bit',
      double: 'float',
      datetime: 'datetime2',
      bytes: 'varbinary(max)',
      varchar: 'nvarchar',
      text: 'nvarchar(max)',
      identity: 'int IDENTITY',
      computed: (expression) => `AS (${expression})`,
    },
  },
};

const statements = ({ ddl, quote }) => [
  `CREATE TABLE kinds (a ${ddl.bool}, b smallint, c int, d bigint, e decimal(12,3), f ${ddl.double}, g ${ddl.datetime},
     h date, i ${ddl.bytes}, j ${ddl.varchar}(40), k ${ddl.text}, l time)`,
  'CREATE TABLE shift (pos int NOT NULL, dropped int, num int NOT NULL, CONSTRAINT pk_shift PRIMARY KEY (num, pos))',
  'ALTER TABLE shift DROP COLUMN dropped',
  `CREATE TABLE sale (id ${ddl.identity} NOT NULL, pos int NOT NULL, num int, twice ${ddl.computed('pos * 2')},
     area ${ddl.varchar}(9) DEFAULT 'bar', CONSTRAINT pk_sale PRIMARY KEY (id))`,
  'CREATE INDEX ix_shift ON sale (num, pos)',
  'ALTER TABLE sale ADD CONSTRAINT fk_shift FOREIGN KEY (num, pos) REFERENCES shift (num, pos)',
  `CREATE TABLE waiter (badge int, password ${ddl.varchar}(60) NOT NULL, code int NOT NULL,
     CONSTRAINT uq_badge UNIQUE (badge), CONSTRAINT uq_code UNIQUE (code), CONSTRAINT uq_login UNIQUE (password))`,
  `CREATE TABLE ${quote('Año Fiscal')} (${quote('Tax %')} int)`,
  'CREATE VIEW sale_ids AS SELECT id FROM sale',
];

for (const [name, dialect] of Object.entries(DIALECTS)) {
  describe(`${name} conforms`, dialect.needs ?? {}, () => {
    let database;
    let declaration;
    let notes;
    let tables;
    before(async () => {
      database = await dialect.create();
      for (const statement of statements(dialect)) await dialect.run(database, statement);
      ({ declaration, notes } = await discover(database.url));
      tables = Object.fromEntries(declaration.tables.map((table) => [table.name, table]));
    });
    after(() => database.drop());

    test('with no flags it gives a valid declaration, which names no server, database or user', () => {
      assert.deepEqual(validate(declaration), []);
      assert.deepEqual(declaration.source, {
        dialect: name,
        product: 'unknown',
        product_version: 'unknown',
        database_schema: dialect.schema,
      });
      const { hostname, pathname, username } = new URL(database.url);
      for (const word of [hostname, pathname.slice(1), username])
        assert.doesNotMatch(JSON.stringify(declaration), new RegExp(`\\b${RegExp.escape(word)}\\b`));
    });

    test('names are canonical, beside the originals', () => {
      assert.deepEqual(Object.keys(tables), ['año_fiscal', 'kinds', 'sale', 'sale_ids', 'shift', 'waiter']);
      const {
        source_name,
        columns: [column],
      } = tables.año_fiscal;
      assert.deepEqual([source_name, column.name, column.source_name], ['Año Fiscal', 'tax_', 'Tax %']);
    });

    test('types are canonical, with only the bounds that were declared', () => {
      const described = tables.kinds.columns.map(({ type, max_length, precision, scale }) =>
        [type, max_length, precision, scale].filter((part) => part !== undefined).join(' '),
      );
      assert.deepEqual(described, [
        'bool',
        'int16',
        'int32',
        'int64',
        'decimal 12 3',
        'double',
        'datetime',
        'date',
        'bytes',
        'string 40',
        'string',
        'string',
      ]);
    });

    test('a dropped column leaves no gap, and a withheld one does', () => {
      assert.deepEqual(
        tables.shift.columns.map(({ ordinal }) => ordinal),
        [1, 2],
      );
      assert.deepEqual(
        tables.waiter.columns.map(({ ordinal }) => ordinal),
        [1, 3],
      );
      assert.equal(tables.waiter.withheld_columns, 1);
      assert.deepEqual(
        notes.map(({ subject }) => subject),
        ['waiter.password', 'waiter: unique key uq_login'],
      );
    });

    test('nullability and defaults are read, and only a computed column is generated', () => {
      const [id, pos, num, , area] = tables.sale.columns;
      assert.deepEqual([id.nullable, pos.nullable, num.nullable], [false, false, true]);
      assert.deepEqual(names(tables.sale.columns.filter(({ generated }) => generated)), ['twice']);
      assert.match(area.default_expression, /'bar'/);
    });

    test("keys keep their order, and a constraint's index is not repeated", () => {
      const { shift, sale, waiter } = tables;
      assert.deepEqual([shift.primary_key, shift.unique_keys, shift.indexes], [['num', 'pos'], [], []]);
      assert.deepEqual(sale.foreign_keys, [foreignKey('fk_shift', ['num', 'pos'], 'shift', ['num', 'pos'])]);
      assert.deepEqual(sale.indexes, [{ name: 'ix_shift', columns: ['num', 'pos'], unique: false }]);
      assert.deepEqual(
        [waiter.primary_key, names(waiter.unique_keys), waiter.indexes],
        [[], ['uq_badge', 'uq_code'], []],
      );
    });

    test('a view has columns and no keys', () => {
      const { kind, columns, primary_key, unique_keys, foreign_keys, indexes } = tables.sale_ids;
      assert.deepEqual(
        [kind, names(columns), primary_key, unique_keys, foreign_keys, indexes],
        ['view', ['id'], [], [], [], []],
      );
    });

    test('replication is on the primary key, else on a required unique key, else on none', () => {
      assert.deepEqual(
        [tables.shift, tables.waiter, tables.kinds].map(({ replication }) => replication),
        [
          { strategy: 'upsert', key_columns: ['num', 'pos'] },
          { strategy: 'upsert', key_columns: ['code'] },
          { strategy: 'replace_all' },
        ],
      );
    });

    test('a filter takes the foreign keys to what it leaves out', async () => {
      const { declaration: filtered } = await discover(database.url, { include: ['SALE'] });
      assert.deepEqual(filtered.tables, [{ ...tables.sale, foreign_keys: [] }]);
    });

    test('a second discovery has the same hash, and a change shows as just that', async () => {
      assert.equal((await discover(database.url)).declaration.schema_hash, declaration.schema_hash);
      await dialect.run(database, 'ALTER TABLE sale ADD tip int');
      const { change_kind, changes } = diff(declaration, (await discover(database.url)).declaration);
      assert.deepEqual([change_kind, changes.map(({ rule }) => rule)], ['compatible', ['column-added']]);
    });
  });
}

/** Chinook's tables, columns and relationships, in a form that `album_id` and `AlbumId` share. */
async function chinook(name) {
  await using database = await DIALECTS[name].create(readFileSync(sharedPath('corpus', name, 'chinook.sql'), 'utf8'));
  const { declaration } = await discover(database.url);
  const plain = (text) => String(text).replaceAll('_', '');
  return new Map(
    declaration.tables.map((table) => [
      plain(table.name),
      {
        columns: table.columns.map((each) => [
          plain(each.name),
          each.type,
          each.nullable,
          each.max_length,
          each.precision,
          each.scale,
        ]),
        primaryKey: plain(table.primary_key),
        relationships: new Set(
          table.foreign_keys.map((key) => [key.columns, key.referenced_table, key.referenced_columns].map(plain)),
        ),
      },
    ]),
  );
}

describe('Chinook', needsCorpus(), () => {
  let expected;
  before(async () => (expected = await chinook('postgresql')));

  test('has 11 tables, 64 columns and 11 relationships on PostgreSQL', () => {
    const total = (count) => expected.values().reduce((sum, table) => sum + count(table), 0);
    assert.deepEqual(
      [expected.size, total(({ columns }) => columns.length), total(({ relationships }) => relationships.size)],
      [11, 64, 11],
    );
  });

  for (const name of ['mysql', 'mssql'])
    test(`has the same on ${name}`, DIALECTS[name].needs ?? {}, async () =>
      assert.deepEqual(await chinook(name), expected),
    );
});
