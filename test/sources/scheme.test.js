import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { seal } from '../../src/declaration/canonical.ts';
import { validate } from '../../src/declaration/validate.ts';
import { readScheme } from '../../src/sources/scheme.ts';
import { schemasnap } from '../support/cli.js';
import { tempFile } from '../support/files.js';
import { createDatabase } from '../support/postgres.js';
import { build, foreignKey, names, rawColumn, rawTable, TEXT } from '../support/raw.js';

const PRICE = { type: 'decimal', source_type: 'numeric(9,2)', precision: 9, scale: 2 };
const TILL = [
  rawTable('CHEQUES', ['FOLIO', rawColumn('SECRET_MENU', TEXT)], { primary_key: ['FOLIO'] }),
  rawTable(
    'CHEQDET',
    ['FOLIODET', 'MOVIMIENTO', rawColumn('COMENTARIO', TEXT), 'IMPRESO', rawColumn('PRECIO', PRICE)],
    {
      foreign_keys: [foreignKey('FK', ['FOLIODET'], 'CHEQUES', ['FOLIO'])],
      indexes: [{ name: 'IX', columns: ['COMENTARIO'], unique: false }],
    },
  ),
  rawTable('AÑO'),
];
const SCHEME = {
  tables: {
    cheques: { name: 'orders', columns: { Folio: 'id' } },
    CHEQDET: {
      name: 'order_lines',
      columns: { FOLIODET: 'order_id', COMENTARIO: null, IMPRESO: { name: 'printed', type: 'bool' } },
      replication: { strategy: 'replace_groups', key_columns: ['movimiento'], replace_key: 'order_id' },
    },
  },
};

const under = (tables, source = TILL, options = {}) => build(source, { scheme: { tables }, ...options });

describe('a scheme', () => {
  const { declaration, tables, notes } = under(SCHEME.tables);
  const lines = tables.order_lines;

  test('renames, in keys too, and both spellings survive', () => {
    assert.deepEqual(validate(seal(declaration)), []);
    assert.deepEqual([lines.source_name, lines.columns[0].source_name], ['CHEQDET', 'FOLIODET']);
    assert.deepEqual(lines.foreign_keys, [foreignKey('fk', ['order_id'], 'orders', ['id'])]);
  });

  test('leaves out unlisted tables, withholds on null, and keeps other columns', () => {
    assert.deepEqual(Object.keys(tables), ['order_lines', 'orders']);
    assert.deepEqual(
      lines.columns.map(({ name, ordinal }) => `${ordinal} ${name}`),
      ['1 order_id', '2 movimiento', '4 printed', '5 precio'],
    );
    assert.deepEqual([lines.withheld_columns, lines.indexes], [1, []]);
    assert.ok(notes.includes("AÑO: Left out, because the scheme doesn't list it"));
    assert.ok(notes.includes('order_lines.comentario: Withheld: The scheme says so'));
  });

  test('sets replication, which is else chosen as usual', () => {
    assert.deepEqual(lines.replication, SCHEME.tables.CHEQDET.replication);
    assert.deepEqual(tables.orders.replication, { strategy: 'upsert', key_columns: ['id'] });
  });

  test('changes a type, with only the bounds that still mean something', () => {
    const typed = (name, type) => {
      const column = under({ CHEQDET: { columns: { [name]: { type } } } }).tables.cheqdet.columns.find(
        (each) => each.source_name === name,
      );
      return [column.type, column.source_type, column.max_length, column.precision];
    };
    assert.deepEqual(typed('PRECIO', 'money'), ['money', 'numeric(9,2)', undefined, undefined]);
    assert.deepEqual(typed('PRECIO', 'decimal'), ['decimal', 'numeric(9,2)', undefined, 9]);
    assert.deepEqual(typed('COMENTARIO', 'bytes'), ['bytes', 'varchar(20)', 20, undefined]);
    assert.deepEqual(typed('COMENTARIO', 'guid'), ['guid', 'varchar(20)', undefined, undefined]);
  });

  test('keeps a credential-like column only under a name that is not', () => {
    const kept = (columns) => names(under({ CHEQUES: { columns } }).tables.cheques.columns);
    assert.deepEqual(kept({}), ['folio']);
    assert.deepEqual(kept({ SECRET_MENU: 'secret_dishes' }), ['folio']);
    assert.deepEqual(kept({ SECRET_MENU: 'off_menu' }), ['folio', 'off_menu']);
  });

  test('matches in any case and composition, and an exact spelling first', () => {
    assert.deepEqual(Object.keys(under({ 'an\u0303o': { name: 'an\u0303os' } }).tables), ['años']);
    const twins = [rawTable('Item'), rawTable('ITEM')];
    assert.equal(under({ Item: { name: 'x' } }, twins).tables.x.source_name, 'Item');
    assert.throws(() => under({ item: {} }, twins), /Spell it exactly/);
  });

  test('may swap names, or reuse one that it withholds', () => {
    const columns = { FOLIODET: 'movimiento', MOVIMIENTO: 'foliodet', COMENTARIO: null, IMPRESO: 'comentario' };
    assert.deepEqual(names(under({ CHEQDET: { columns } }).tables.cheqdet.columns), [
      'movimiento',
      'foliodet',
      'comentario',
      'precio',
    ]);
  });

  test('is narrowed by filters on either name, and an excluded table need not exist', () => {
    const kept = (options, extra) => Object.keys(under({ ...SCHEME.tables, ...extra }, TILL, options).tables);
    assert.deepEqual(kept({ include: ['order_*'] }), ['order_lines']);
    assert.deepEqual(kept({ exclude: ['cheqdet', 'damaged'] }, { DAMAGED: { columns: { A: null } } }), ['orders']);
  });

  for (const [what, entries, message] of [
    ['an unknown table', { CHEQDETS: {} }, /"CHEQDETS", which is not a table of the source/],
    ['an unknown column', { CHEQDET: { columns: { NOTAS: null } } }, /"NOTAS", which is not a column of "CHEQDET"/],
    ['one table twice', { CHEQDET: {}, cheqdet: {} }, /twice, in different letter case/],
    ['a name that is not canonical', { CHEQDET: { name: 'Order Lines' } }, /"CHEQDET" a bad name.*"order_lines"/],
    ['an empty name', { CHEQDET: { columns: { PRECIO: '' } } }, /"PRECIO" of "CHEQDET" a bad name/],
    [
      'one name for two tables',
      { CHEQDET: { name: 'x' }, CHEQUES: { name: 'x' } },
      /the name "x", which "CHEQDET" has too/,
    ],
    ["another column's name", { CHEQDET: { columns: { FOLIODET: 'precio' } } }, /"precio", which "PRECIO" has too/],
    ['replication with no key', { CHEQDET: { replication: { strategy: 'upsert' } } }, /"CHEQDET".*needs key_columns/],
    [
      'replication by source names',
      { CHEQDET: { replication: { strategy: 'upsert', key_columns: ['PRECIO'] } } },
      /canonical name, "precio"/,
    ],
  ]) {
    test(`with ${what} is an error`, () =>
      assert.throws(() => under(entries), { kind: 'input', code: 'invalid-scheme', message }));
  }
});

describe('a scheme file', () => {
  test('gives the same as Windows tools save it', async () => {
    const scheme = { $schema: 'scheme.schema.json', tables: { ...SCHEME.tables, AÑO: {} } };
    const text = `\ufeff${JSON.stringify(scheme, null, 2).replaceAll('\n', '\r\n')}\r\n`;
    for (const bytes of [Buffer.from(text), Buffer.from(text, 'utf16le'), Buffer.from(text, 'utf16le').swap16()])
      assert.deepEqual(await readScheme(tempFile('scheme.json', bytes)), scheme);
  });

  for (const [what, content, message] of [
    ['is in an ANSI code page', Buffer.from('{"tables": {"AÑO": {}}}', 'latin1'), /UTF-8/],
    ['has a stray comma', '{"tables": {\n"A": {},}}', /line 2, column 9: .*comma/],
    ['has no tables', '{}', /tables is required/],
    ['is a list', '[]', /must be of type object/],
    ['misspells a field', '{"tables": {"A": {\n  "colums": {}}}}', /line 2, column 3: "colums" is not a field/],
    ['names an unknown type', '{"tables": {"A": {"columns": {"B": {"type": "boolean"}}}}}', /Use one of bool, int16/],
    ['names an unknown strategy', '{"tables": {"A": {"replication": {"strategy": "merge"}}}}', /Use one of upsert/],
    ['has false for a column', '{"tables": {"A": {"columns": {"B": false}}}}', /string or object or null/],
    [
      'repeats an entry',
      '{"tables": {"A": {"columns": {"B": null}},\n"A": {}}}',
      /line 2, column 1: "A" is here twice/,
    ],
  ]) {
    test(`that ${what} is refused by name`, async () => {
      const path = tempFile('scheme.json', content);
      await assert.rejects(readScheme(path), (error) => {
        assert.match(error.message, message);
        return error.kind === 'input' && error.message.startsWith(path);
      });
    });
  }
});

describe('--scheme', () => {
  let database;
  before(async () => {
    database = await createDatabase(`CREATE TABLE cheques (folio int PRIMARY KEY); CREATE TABLE turnos (id int);
      CREATE TABLE cheqdet (foliodet int REFERENCES cheques, movimiento int, comentario text, impreso smallint)`);
  });
  after(() => database.drop());

  test('shapes what discover writes, and a diff without it shows only what it left out', async () => {
    const { code, json, stdout, stderr } = await schemasnap([
      'discover',
      database.url,
      '--scheme',
      tempFile('scheme.json', SCHEME),
    ]);
    assert.deepEqual([code, validate(json), names(json.tables)], [0, [], ['order_lines', 'orders']]);
    assert.match(stderr, /turnos/);

    const compared = await schemasnap(['diff', '-', database.url, '--json'], { input: stdout });
    assert.deepEqual(compared.json.changes.map(({ rule }) => rule).sort(), ['column-added', 'table-added']);
  });

  test('exits 2 and writes nothing when a name matches nothing', async () => {
    const scheme = tempFile('scheme.json', { tables: { cheqes: {} } });
    const { code, stdout, stderr } = await schemasnap(['discover', database.url, '--scheme', scheme]);
    assert.deepEqual([code, stdout], [2, '']);
    assert.match(stderr, /Did you mean "cheques"/);
  });
});
