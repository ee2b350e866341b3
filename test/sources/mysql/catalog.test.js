import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { validate } from '../../../src/declaration/validate.ts';
import { discover } from '../../../src/sources/load.ts';
import { createDatabase, isMariaDb, query, randomName } from '../../support/mysql.js';
import { needsCorpus, needsMysql, sharedPath } from '../../support/needs.js';

/** Discovers as root and as a SELECT-only user, who must get the same valid declaration. */
async function discoverAsBoth(database) {
  const { declaration, notes } = await discover(database.url);
  const asReader = await discover(await database.reader());
  assert.deepEqual(validate(declaration), []);
  assert.deepEqual(asReader.declaration.tables, declaration.tables);
  assert.equal(asReader.declaration.schema_hash, declaration.schema_hash);
  const tables = Object.fromEntries(declaration.tables.map((table) => [table.source_name, table]));
  return { declaration, tables, notes: notes.map(({ reason, subject }) => `${subject}: ${reason}`) };
}

async function discoverScript(sql, options) {
  await using database = await createDatabase(sql, options);
  return await discoverAsBoth(database);
}

const valuesOf = ({ columns }, field) => columns.map((column) => column[field]);
const names = (list) => list.map(({ name }) => name);

describe('a MySQL catalog', needsMysql(), () => {
  test('the cases that other tools get wrong', async () => {
    const { declaration, tables } = await discoverScript(`
      CREATE TABLE cnt (a tinyint unsigned, b smallint unsigned, c int unsigned, d bigint unsigned);
      CREATE TABLE sw (a bit(1) DEFAULT b'0', m bit(12));
      CREATE TABLE doc (j json, t longtext);
      CREATE TABLE pref (a varchar(9), b varchar(9) DEFAULT 'NULL', c varchar(9) DEFAULT 'mx');
      CREATE TABLE link (url varchar(300), UNIQUE KEY u (url(40)));`);
    const { cnt, sw, doc, pref, link } = tables;
    assert.deepEqual(valuesOf(cnt, 'type'), ['int16', 'int32', 'int64', 'decimal']);
    assert.deepEqual(valuesOf(cnt, 'source_type'), [
      'tinyint unsigned',
      'smallint unsigned',
      'int unsigned',
      'bigint unsigned',
    ]);
    assert.deepEqual([cnt.columns[3].precision, cnt.columns[3].scale], [20, 0]);
    assert.deepEqual(valuesOf(sw, 'type'), ['bool', 'bytes']);
    assert.deepEqual(valuesOf(doc, 'type'), ['string', 'string']);
    assert.deepEqual(valuesOf(doc, 'max_length'), [undefined, undefined]);
    assert.deepEqual(valuesOf(pref, 'default_expression'), [undefined, "'NULL'", "'mx'"]);
    assert.deepEqual([link.unique_keys, link.indexes], [[{ name: 'u', columns: ['url'] }], []]);
    assert.deepEqual(declaration.source, {
      dialect: 'mysql',
      product: 'unknown',
      product_version: 'unknown',
      database_schema: '',
    });
  });

  test('each type has its canonical type and bounds', async () => {
    const cases = [
      ['boolean', 'int16', 'tinyint(1)'],
      ['tinyint(3)', 'int16', 'tinyint'],
      ['smallint', 'int16'],
      ['year', 'int16'],
      ['mediumint unsigned', 'int32'],
      ['int(4)', 'int32', 'int'],
      ['int(5) zerofill', 'int64', 'int unsigned zerofill'],
      ['bigint', 'int64'],
      ['numeric', 'decimal', 'decimal(10,0)', { precision: 10, scale: 0 }],
      ['decimal(12,4) unsigned', 'decimal', undefined, { precision: 12, scale: 4 }],
      ['float(7,2)', 'double'],
      ['double', 'double'],
      ['datetime(3)', 'datetime'],
      ['timestamp NULL', 'datetime', 'timestamp'],
      ['date', 'date'],
      ['time(3)', 'string'],
      ['char(3) CHARACTER SET utf8mb4', 'string', 'char(3)', { max_length: 3 }],
      ['varchar(0)', 'string', undefined, { max_length: 0 }],
      ['tinytext', 'string'],
      ["enum('año','b')", 'string'],
      ['point', 'string'],
      ['binary(16)', 'bytes', undefined, { max_length: 16 }],
      ['varbinary(9)', 'bytes', undefined, { max_length: 9 }],
      ['mediumblob', 'bytes'],
    ];
    const { tables } = await discoverScript(
      `CREATE TABLE t (${cases.map(([ddl], index) => `c${index} ${ddl}`).join(', ')})`,
    );
    assert.deepEqual(
      tables.t.columns,
      cases.map(([ddl, type, source_type, bounds], index) => {
        const name = `c${index}`;
        return {
          name,
          source_name: name,
          ordinal: index + 1,
          type,
          source_type: source_type ?? ddl,
          nullable: true,
          ...bounds,
        };
      }),
    );
  });

  test('comments are kept, and only a computed column is generated', async () => {
    const { tables } = await discoverScript(`CREATE TABLE t (
      id int AUTO_INCREMENT PRIMARY KEY COMMENT 'Número', a int, v int AS (a + 1) VIRTUAL, s int AS (a + 2) STORED,
      changed datetime DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP)`);
    assert.deepEqual(valuesOf(tables.t, 'generated'), [undefined, undefined, true, true, undefined]);
    assert.equal(tables.t.columns[0].comment, 'Número');
    assert.match(tables.t.columns[4].default_expression, /^current_timestamp/i);
  });

  test('a NUL in a type, a default or a comment shifts nothing', async () => {
    const { tables } = await discoverScript(
      String.raw`CREATE TABLE t (a enum('x\0y') NOT NULL COMMENT 'p\0q', b varchar(3) DEFAULT '\0', c int NOT NULL)`,
    );
    assert.deepEqual(
      tables.t.columns.map(({ name, type, nullable }) => [name, type, nullable]),
      [
        ['a', 'string', false],
        ['b', 'string', true],
        ['c', 'int32', false],
      ],
    );
  });

  test('tables and databases whose names differ only in case stay apart', async (t) => {
    const name = randomName();
    await using database = await createDatabase('', { name });
    const [{ folds }] = await query(database.url, 'SELECT @@lower_case_table_names AS folds');
    if (folds) return t.skip('needs a server whose names are case-sensitive');
    await using twin = await createDatabase('CREATE TABLE item (id int PRIMARY KEY, extra int)', {
      name: name.toUpperCase(),
    });
    await query(
      database.url,
      `CREATE TABLE item (id int PRIMARY KEY);
       CREATE TABLE Item (code int, near int, far int, UNIQUE KEY u (code),
         CONSTRAINT near FOREIGN KEY (near) REFERENCES item (id),
         CONSTRAINT far FOREIGN KEY (far) REFERENCES ${twin.name}.item (id))`,
    );
    const { tables, notes } = await discoverAsBoth(database);
    assert.deepEqual([names(tables.item.columns), tables.item.unique_keys], [['id'], []]);
    assert.deepEqual([names(tables.Item.columns), tables.Item.primary_key], [['code', 'near', 'far'], []]);
    assert.deepEqual(tables.Item.foreign_keys, [
      { name: 'near', columns: ['near'], referenced_table: 'item', referenced_columns: ['id'] },
    ]);
    assert.match(notes.join(), /Item\.far: .*outside the snapshot/);
  });

  test('a foreign key made before its target, in another letter case, is found', async () => {
    const { tables } = await discoverScript(`SET foreign_key_checks = 0;
      CREATE TABLE line (SaleId int, CONSTRAINT fk FOREIGN KEY (saleid) REFERENCES sale (ID));
      CREATE TABLE sale (Id int PRIMARY KEY)`);
    assert.deepEqual(tables.line.foreign_keys, [
      { name: 'fk', columns: ['saleid'], referenced_table: 'sale', referenced_columns: ['id'] },
    ]);
  });

  test("a database's name is only text, and stays out of the declaration", async () => {
    const name = `${randomName()}\`'; -- ñ?`;
    const { declaration } = await discoverScript('CREATE TABLE `Año Fiscal` (`a``b` int)', { name });
    assert.deepEqual([names(declaration.tables), names(declaration.tables[0].columns)], [['año_fiscal'], ['a_b']]);
    assert.doesNotMatch(JSON.stringify(declaration), /test_|127\.0\.0\.1|root/);
  });

  test('a broken view and a disabled index are left out, and noted', async () => {
    const { tables, notes } = await discoverScript(`
      CREATE TABLE gone (a int); CREATE VIEW broken AS SELECT a FROM gone; DROP TABLE gone;
      CREATE TABLE t (a int, KEY off (a)) ENGINE = MyISAM; ALTER TABLE t DISABLE KEYS;
      CREATE DEFINER = nobody@nowhere VIEW orphan AS SELECT a FROM t`);
    assert.deepEqual(Object.keys(tables), ['orphan', 't']);
    assert.deepEqual(tables.t.indexes, []);
    assert.match(notes.join('\n'), /^broken: The view is broken/m);
    assert.match(notes.join('\n'), /^t\.off: An index is left out, because it is disabled/m);
  });

  test("MariaDB's own types and kinds of table", async (t) => {
    if (!(await isMariaDb())) return t.skip('needs MariaDB');
    const { tables, notes } = await discoverScript(`CREATE SEQUENCE folio;
      CREATE TABLE t (id uuid PRIMARY KEY, note varchar(9) COMPRESSED, hidden int INVISIBLE,
        n int DEFAULT NEXTVAL(folio)) WITH SYSTEM VERSIONING`);
    assert.deepEqual(valuesOf(tables.t, 'source_type'), ['uuid', 'varchar(9)', 'int', 'int']);
    assert.equal(tables.t.columns[3].default_expression, 'nextval(`folio`)');
    assert.deepEqual([tables.t.kind, tables.t.columns[0].type, tables.t.primary_key], ['table', 'guid', ['id']]);
    assert.deepEqual(notes, ['folio: Left out, because it is a sequence']);
  });
});

/** A table as SHOW CREATE TABLE gives it, which doesn't go through information_schema. */
async function shown(url, table) {
  const [{ 'Create Table': ddl = '' }] = await query(url, `SHOW CREATE TABLE \`${table}\``);
  const list = (text) => Array.from(text.toLowerCase().matchAll(/`(\w+)`/g), ([, name]) => name);
  const keys = (pattern, toKey) =>
    Array.from(ddl.matchAll(pattern), ([, name, columns, ...rest]) => ({
      name: name.toLowerCase(),
      columns: list(columns),
      ...toKey?.(...rest),
    })).sort((a, b) => (a.name < b.name ? -1 : 1));
  const columns = await query(url, `SHOW COLUMNS FROM \`${table}\``);
  return {
    kind: ddl ? 'table' : 'view',
    columns: columns.map((column) => [
      column.Field,
      column.Type.replace(/(int|year)\((?!1\)$)\d+\)/, '$1'),
      column.Null === 'YES',
    ]),
    primary_key: list(/^ {2}PRIMARY KEY (.*)/m.exec(ddl)?.[1] ?? ''),
    unique_keys: keys(/^ {2}UNIQUE KEY `(\w+)` (.*)/gm),
    indexes: keys(/^ {2}(?:FULLTEXT |SPATIAL )?KEY `(\w+)` (.*)/gm, () => ({ unique: false })),
    foreign_keys: keys(/^ {2}CONSTRAINT `(\w+)` FOREIGN KEY (.*) REFERENCES `(\w+)` (.*)/gm, (target, referenced) => ({
      referenced_table: target.toLowerCase(),
      referenced_columns: list(referenced),
    })),
  };
}

describe('the MySQL corpus', { skip: needsMysql().skip || needsCorpus().skip }, () => {
  for (const [file, withheld] of [
    ['chinook.sql', []],
    ['sakila.sql', ['staff.password']],
  ]) {
    test(`${file} agrees with the server, as root and as a SELECT-only user`, async () => {
      await using database = await createDatabase(readFileSync(sharedPath('corpus/mysql', file), 'utf8'));
      const { tables, notes } = await discoverAsBoth(database);
      const listed = (await query(database.url, 'SHOW TABLES')).flatMap(Object.values);
      assert.deepEqual(new Set(Object.keys(tables)), new Set(listed));
      for (const name of listed) {
        const { kind, columns, primary_key, unique_keys, indexes, foreign_keys } = tables[name];
        const expected = await shown(database.url, name);
        expected.columns = expected.columns.filter(([column]) => !withheld.includes(`${name}.${column}`));
        const facts = columns.map((column) => [column.source_name, column.source_type, column.nullable]);
        assert.deepEqual({ kind, columns: facts, primary_key, unique_keys, indexes, foreign_keys }, expected);
      }
      assert.deepEqual(
        notes,
        withheld.map((column) => `${column}: Withheld: The name reads as a credential`),
      );
    });
  }
});
