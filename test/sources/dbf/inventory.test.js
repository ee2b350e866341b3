import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { discover } from '../../../src/sources/load.ts';
import { database, dbf, POS } from '../../support/dbf.js';
import { tempFolder } from '../../support/files.js';
import { columnNames, discoverFiles, keysOf, refuses, without } from './helpers.js';

const FREE = dbf(['ID I']);
const namesIn = async (files, options) => Object.keys((await discoverFiles(files, options)).tables);
const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, bytes]) => [`${folder}/${name}`, bytes]));

/** A container whose table `t` is said to be at `path`, and a table `kept` beside it. */
function pointingAt(path) {
  const edit = (rows) => rows.with(0, Object.assign(rows[0], { properties: { 1: path } }));
  return without(database({ t: { fields: ['long_identifier I'] }, kept: { fields: ['id I'] } }, { edit }), 't.dbf');
}

test("a folder gives its container's tables and its free ones, and a .dbc only its own", async () => {
  const files = { ...database(POS), 'free.dbf': FREE, '._free.dbf': 'macOS', 'old.dbf/free.dbf': FREE, 'a.txt': '' };
  assert.deepEqual(await namesIn(files), ['free', 'order_line_items', 'orders']);
  assert.equal((await discoverFiles(files, { path: 'pos.dbc' })).hash, (await discoverFiles(database(POS))).hash);
});

test('one .dbf has the name, columns and keys that its container gives it', async () => {
  const { tables, notes } = await discoverFiles(database(POS), { path: 'orditems.dbf' });
  const whole = (await discoverFiles(database(POS))).tables.order_line_items;
  assert.deepEqual(tables, { order_line_items: { ...whole, foreign_keys: [] } });
  assert.match(notes.join(), /outside the snapshot: order_line_items\.Relation 1$/);
});

test('the hash depends on neither the case of file names nor the order in which files were made', async () => {
  const free = ['a b', 'a_b', 'orders', 'x'.repeat(70)].map((name) => [`${name}.dbf`, dbf([`F${name.length} I`])]);
  const files = [...Object.entries(database({ ...POS, orders: { ...POS.orders, file: 'hdr.dbf' } })), ...free];
  const { hash, tables } = await discoverFiles(Object.fromEntries(files));
  assert.equal(Object.keys(tables).length, 6);
  const recased = files.map(([name, bytes]) => fc.tuple(fc.mixedCase(fc.constant(name)), fc.constant(bytes)));
  const shuffled = fc.tuple(...recased).chain((all) => fc.shuffledSubarray(all, { minLength: all.length }));
  await fc.assert(
    fc.asyncProperty(shuffled, async (entries) =>
      assert.equal((await discoverFiles(Object.fromEntries(entries))).hash, hash),
    ),
    { seed: 1, numRuns: 25 },
  );
});

test('deleted rows leave no trace', async () => {
  const gone = { type: 'Table', name: 'orders', properties: { 1: 'gone.dbf' }, deleted: true };
  const edit = (rows) => [
    gone,
    { type: 'Field', name: 'id', parent: gone },
    ...rows.flatMap((row) => [{ ...row, name: 'old', deleted: true }, row]),
  ];
  assert.equal((await discoverFiles(database(POS, { edit }))).hash, (await discoverFiles(database(POS))).hash);
});

test('views are noted, and neither they nor connections nor procedures are read', async () => {
  const view = { type: 'View', name: 'open_orders', properties: { 42: 'UNREAD' } };
  const others = [
    view,
    { type: 'Field', name: 'id', parent: view, properties: { 7: 'UNREAD' } },
    { type: 'Connection', name: 'office', properties: { 66: 'UNREAD' } },
    { type: 'Database', name: 'StoredProceduresSource', properties: { 7: 'UNREAD' } },
  ];
  const files = database(POS, { edit: (rows) => [...rows, ...others] });
  // Reading any of their memos would now fail.
  const memos = files['pos.dct'];
  memos.fill(0xff, memos.indexOf('UNREAD') - 15);
  const { hash, notes } = await discoverFiles(files);
  assert.equal(hash, (await discoverFiles(database(POS))).hash);
  assert.deepEqual(notes, ['Left out, because no file holds the types of a view: open_orders']);
});

test('a copy of a table that the container does not list has short names, and keys that are not collected', async () => {
  const files = database(POS);
  const { tables } = await discoverFiles({ ...files, 'orders - copy.dbf': files['orders.dbf'] });
  assert.deepEqual(Object.values(keysOf(tables.orders_copy)), [null, null, null, null]);
  assert.deepEqual(tables.orders.primary_key, ['order_id']);
});

test('tables of one name stay apart, and relations keep their targets', async () => {
  const other = database({ orders: { file: 'b.dbf', fields: ['id I'] } }, { name: 'archive' });
  const pos = database({ ...POS, orders: { ...POS.orders, file: 'a.dbf' } });
  const targetIn = async (files) => {
    const { tables } = await discoverFiles(files);
    return [Object.keys(tables), tables.order_line_items.foreign_keys[0].referenced_table];
  };
  assert.deepEqual(await targetIn({ ...pos, 'orders.dbf': FREE }), [
    ['order_line_items', 'orders', 'orders_dbf'],
    'orders',
  ]);
  assert.deepEqual(await targetIn({ ...pos, ...other }), [
    ['archive_orders', 'order_line_items', 'pos_orders'],
    'pos_orders',
  ]);
});

test('a copy of a container is refused until it is excluded by its file name', async () => {
  const pos = database(POS);
  const files = { ...pos, 'copy.dbc': pos['pos.dbc'], 'copy.dct': pos['pos.dct'] };
  await refuses(files, /both list orders\.dbf.*--exclude "copy\.dbc"/);
  await refuses({ ...pos, 'z.dbc': pos['pos.dbc'], 'z.dct': pos['pos.dct'] }, /--exclude "z\.dbc"/);
  await refuses(files, /both list/, { exclude: ['c*'] });
  assert.equal((await discoverFiles(files, { exclude: ['COPY.dbc'] })).hash, (await discoverFiles(pos)).hash);
});

test(
  'files that differ only in case are refused',
  { skip: process.platform !== 'linux' && 'needs names that differ in case' },
  async () => {
    await refuses({ 't.dbf': FREE, 'T.DBF': FREE }, /T\.DBF: "t\.dbf" differs from it only in letter case/);
  },
);

test('a folder without tables says so', () => refuses({ 'data/t.dbf': FREE }, /has no DBF tables/));

test('relative paths are followed in any case, from the container and back to it', async () => {
  const table = { fields: ['long_identifier I'], file: '..\\Shared\\t.dbf', backlink: '..\\DATA\\pos.dbc' };
  const { '../Shared/t.dbf': bytes, ...rest } = database({ t: table });
  const files = { ...under('data', rest), 'SHARED/T.DBF': bytes };
  for (const path of ['data', 'data/pos.dbc', 'SHARED', 'SHARED/T.DBF'])
    assert.deepEqual(columnNames((await discoverFiles(files, { path })).tables.t), ['long_identifier'], path);
});

test('a table with an absolute or outdated path is looked for only beside its container', async () => {
  const elsewhere = join(tempFolder({ 't.dbf': FREE }), 't.dbf');
  for (const path of ['C:\\POS\\DATA\\T.DBF', 'c:t.dbf', 'old\\t.dbf', elsewhere, elsewhere.replaceAll('/', '\\')]) {
    await refuses(pointingAt(path), /pos\.dbc: its table "t" is in .*, which is missing.*--exclude "t"/);
    assert.deepEqual(columnNames((await discoverFiles({ ...pointingAt(path), 't.dbf': FREE })).tables.t), [
      'long_identifier',
    ]);
  }
});

test('a path in a container leads to nothing but a DBF table', async () => {
  const outside = { 'notes.txt': FREE, 'fake.dbf': 'Private words, long enough to be taken for a header.' };
  const at = (path) => ({ ...outside, ...under('data', pointingAt(path)) });
  await refuses(at('..\\notes.txt'), /only \.dbf files are read/, { path: 'data' });
  await refuses(at('..\\notes.txt:x.dbf'), /which is missing/, { path: 'data' });
  await refuses(at('..\\fake.dbf'), /^(?!.*Private).*fake\.dbf: it is not a dBase or FoxPro file/, { path: 'data' });
  assert.deepEqual(await namesIn(at('..\\notes.txt'), { path: 'data', exclude: ['t'] }), ['kept']);

  const folder = tempFolder(at('..\\t.dbf'));
  mkdirSync(join(folder, 't.dbf'));
  await assert.rejects(discover(join(folder, 'data')), /t\.dbf: it is not an ordinary file/);
});

test(
  'a link leads only to another DBF file',
  { skip: process.platform === 'win32' && 'needs symbolic links' },
  async () => {
    const folder = tempFolder({ ...under('data', pointingAt('t.dbf')), 'notes.txt': FREE, 'real.dbf': FREE });
    symlinkSync('../notes.txt', join(folder, 'data/t.dbf'));
    symlinkSync('../real.dbf', join(folder, 'data/linked.dbf'));
    await assert.rejects(discover(join(folder, 'data')), /t\.dbf: it is a link to another kind of file/);
    const { declaration } = await discover(join(folder, 'data'), { exclude: ['t'] });
    assert.deepEqual(
      declaration.tables.map(({ name }) => name),
      ['kept', 'linked'],
    );
  },
);

test("a table's link is followed only to a .dbc", async () => {
  const pos = database({ t: { fields: ['long_identifier I'], backlink: 'pos.txt' } });
  const { tables } = await discoverFiles({ ...without(pos, 'pos.dbc'), 'pos.txt': pos['pos.dbc'] });
  assert.deepEqual([columnNames(tables.t), tables.t.primary_key], [['long_ident'], null]);
});

test('--exclude, --include and a scheme each get past a damaged table', async () => {
  const files = { ...database(POS), 'orders.cdx': 'damaged', 'bad.dbf': '' };
  const selections = [
    { exclude: ['orders', 'BAD'] },
    { include: ['*items'] },
    { scheme: { tables: { ORDER_LINE_ITEMS: {} } } },
  ];
  for (const options of selections) {
    const { tables, notes } = await discoverFiles(files, options);
    assert.deepEqual(Object.keys(tables), ['order_line_items']);
    assert.deepEqual(tables.order_line_items.foreign_keys, []);
    assert.deepEqual(notes.map((note) => note.split(': ').at(-1)).sort(), [
      'bad',
      'order_line_items.Relation 1',
      'orders',
    ]);
  }
});

test('a damaged container can be excluded, which leaves its tables their short names', async () => {
  const files = { ...database(POS), 'pos.dbc': '' };
  await refuses(files, /pos\.dbc: it ends before its header does.*--exclude "pos\.dbc"/);
  await refuses(files, /--exclude "pos\.dbc"/, { path: 'orders.dbf' });
  await refuses(files, /another copy of it\.$/, { path: 'pos.dbc' });
  assert.deepEqual(await namesIn(files, { exclude: ['pos.dbc'] }), ['orders', 'orditems']);
});
