import assert from 'node:assert/strict';
import { test } from 'node:test';
import { coversLiveRecords, namesIn } from '../../../src/sources/dbf/expression.ts';
import { cdx, database, dbf, POS } from '../../support/dbf.js';
import { columnNames, discoverFiles, keysOf, without } from './helpers.js';

const key = (expression, filter) => ({ expression, filter, key: true });

async function freeTable(tags, options) {
  const files = { 't.dbf': dbf(['A C(5)', 'B C(5)', 'M I', 'N I'], { flags: 1 }), 't.cdx': cdx(tags, options) };
  const { tables, notes } = await discoverFiles(files);
  return { ...keysOf(tables.t), notes };
}

test('an expression names fields, and not functions, literals, operators or aliases', () => {
  const cases = {
    'STR(b)+STR(a)': ['b', 'a'],
    'ALLTRIM(UPPER (territoryid))': ['territoryid'],
    'DTOS(date)+STR(str,5,0)+STR(1e3)': ['date', 'str'],
    [`a+"b"+'c'+[d]+DTOS({^2020-01-01 10:00 AM})`]: ['a'],
    'IIF(paid.AND..NOT.void.OR.(NOT notes OR order),.T.,.NULL.)': ['paid', 'void', 'notes', 'order'],
    'orders.id+orders->año': ['id', 'año'],
    'CAST(ask AS C(5))+CAST(b AS I)': ['ask', 'b'],
    'RECNO()': [],
  };
  for (const [expression, names] of Object.entries(cases)) assert.deepEqual(namesIn(expression), names, expression);
});

test('only a condition on deletion alone keeps an index whole', () => {
  for (const filter of ['', '.NOT.DELETED()', 'not deleted()', '!DELE()', '.NOT. (DELETED())', 'DELETED() = .F.'])
    assert.equal(coversLiveRecords(filter), true, filter);
  for (const filter of ['DELETED()', '!DELETED().AND.active', '.NOT.deleted', '!dele', 'notdeleted()', 'DELETED()=.T.'])
    assert.equal(coversLiveRecords(filter), false, filter);
});

test('a container gives long names by position, composite keys and relations', async () => {
  const { tables, notes } = await discoverFiles(database(POS));
  assert.deepEqual(columnNames(tables.order_line_items), ['order_id', 'line_no', 'contact_type_id', 'contact_type']);
  assert.deepEqual(keysOf(tables.order_line_items), {
    primary_key: ['order_id', 'line_no'],
    unique_keys: [],
    foreign_keys: [
      { name: 'relation_1', columns: ['order_id'], referenced_table: 'orders', referenced_columns: ['order_id'] },
    ],
    indexes: [{ name: 'kind', columns: ['contact_type'], unique: false }],
  });
  assert.deepEqual(tables.orders.unique_keys, [{ name: 'station', columns: ['station_number', 'station_name'] }]);
  assert.deepEqual(tables.orders.replication, { strategy: 'upsert', key_columns: ['order_id'] });
  const { comment, default_expression } = tables.orders.columns.at(-1);
  assert.deepEqual([comment, default_expression, notes], ['With tax', '0', []]);
});

test('a candidate is a key on the columns that it names, unless it is filtered', async () => {
  const { primary_key, unique_keys, indexes } = await freeTable({
    wrapped: key('STR(n)+ALLTRIM(UPPER(a))+STR(n)'),
    live: key('b', '!DELETED()'),
    partial: key('m', 'n>0'),
    hides: { expression: 'a', unique: true },
  });
  assert.deepEqual(primary_key, []);
  assert.deepEqual(unique_keys, [
    { name: 'live', columns: ['b'] },
    { name: 'wrapped', columns: ['n', 'a'] },
  ]);
  assert.deepEqual(indexes, [
    { name: 'hides', columns: ['a'], unique: false },
    { name: 'partial', columns: ['m'], unique: false },
  ]);
});

test('any other index is declared only if it is on plain columns', async () => {
  const { indexes, notes } = await freeTable({ both: 'b + a', upper: 'UPPER(a)', sum: 'm+n', gone: 'DELETED()' });
  assert.deepEqual(indexes, [{ name: 'both', columns: ['b', 'a'], unique: false }]);
  assert.deepEqual(
    notes,
    ['GONE', 'SUM', 'UPPER'].map((tag) => `An index is left out, because it has an expression: t.${tag}`),
  );
});

test('a key that names a variable is not taken for a key on its other columns', async () => {
  const { unique_keys, indexes, notes } = await freeTable({ a: key('a'), odd: key('b+gcBranch'), n: 'n' });
  assert.equal(unique_keys, null);
  assert.equal(indexes.length, 1);
  assert.match(notes.join(), /unique_keys is not collected.*: t\.ODD$/);
});

test('a filtered primary tag is no key, and one on no column is not collected', async () => {
  const table = (tag) => ({ fields: ['id I'], tags: { pk: tag }, primary: 'pk' });
  const { tables } = await discoverFiles(database({ a: table(key('id', 'id>0')), b: table(key('RECNO()')) }));
  assert.deepEqual([tables.a.primary_key, tables.a.indexes], [[], [{ name: 'pk', columns: ['id'], unique: false }]]);
  assert.equal(tables.b.primary_key, null);
});

test('a directory of several pages gives every tag', async () => {
  const tags = Object.fromEntries(Array.from({ length: 70 }, (_, index) => [`tag${index}`, 'a']));
  const { indexes } = await freeTable(tags, { perLeaf: 20 });
  assert.deepEqual(
    indexes.map(({ name }) => name),
    Object.keys(tags).sort(),
  );
});

test('a relation pairs tags of different forms, by names in any case and length', async () => {
  const { tables } = await discoverFiles(
    database({
      areas: {
        fields: ['site I', 'code C(4)', 'parent C(4)'],
        tags: { primary_key_tag: key('STR(site)+ALLTRIM(UPPER(code))'), up: 'STR(site)+parent+code' },
        primary: 'primary_key_tag',
        relations: [['UP', 'Areas', 'primary_key_tag']],
      },
    }),
  );
  assert.deepEqual(tables.areas.foreign_keys, [
    {
      name: 'relation_1',
      columns: ['site', 'parent'],
      referenced_table: 'areas',
      referenced_columns: ['site', 'code'],
    },
  ]);
});

test('what depends on a missing index is null, and the rest is kept', async () => {
  const child = await discoverFiles(without(database(POS), 'orditems.cdx'));
  assert.deepEqual(Object.values(keysOf(child.tables.order_line_items)), [null, null, null, null]);
  assert.match(child.notes[0], /index file is missing.*: order_line_items$/);

  const { tables } = await discoverFiles(without(database(POS), 'orders.cdx'));
  assert.deepEqual(keysOf(tables.orders), { primary_key: null, unique_keys: null, foreign_keys: [], indexes: null });
  assert.deepEqual(tables.order_line_items.primary_key, ['order_id', 'line_no']);
  assert.equal(tables.order_line_items.foreign_keys, null);
});

test('an .mdx is not collected, and an index that the header does not flag is stale', async () => {
  const { tables } = await discoverFiles({
    'a.dbf': dbf(['ID N(4,0)'], { version: 0x8b, flags: 1 }),
    'a.mdx': 'unread',
    'b.dbf': dbf(['ID I']),
    'b.cdx': 'unread',
  });
  assert.deepEqual(keysOf(tables.a), { primary_key: [], unique_keys: null, foreign_keys: [], indexes: null });
  assert.deepEqual(keysOf(tables.b), { primary_key: [], unique_keys: [], foreign_keys: [], indexes: [] });
});

test('without its container, a long name in a tag is matched only where no field was renumbered', async () => {
  const { tables, notes } = await discoverFiles(without(database(POS), 'pos.dbc', 'pos.dct'));
  assert.deepEqual(keysOf(tables.orders), {
    primary_key: null,
    unique_keys: [
      { name: 'pk', columns: ['order_id'] },
      { name: 'station', columns: ['station_nu', 'station_na'] },
    ],
    foreign_keys: null,
    indexes: [{ name: 'station_nm', columns: ['station_na'], unique: false }],
  });
  assert.deepEqual(columnNames(tables.orditems).slice(2), ['contact_ty', 'contact_t2']);
  assert.equal(tables.orditems.indexes, null);
  assert.equal(notes.filter((note) => note.includes('the container is missing')).length, 2);
});
