import assert from 'node:assert/strict';
import fs, { truncateSync, writeFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { SchemasnapError } from '../../../src/common/errors.ts';
import { validateJson } from '../../../src/declaration/validate.ts';
import { discover } from '../../../src/sources/load.ts';
import { cdx, CONTAINER_LAYOUT, database, dbf, POS } from '../../support/dbf.js';
import { tempFolder } from '../../support/files.js';
import { refuses, without } from './helpers.js';

const { headerBytes, recordBytes, parentAt, typeAt, blockAt } = CONTAINER_LAYOUT;
const FILES = {
  ...database(POS),
  'old.dbf': dbf(['CODE C(300)', 'PRICE N(8,2)'], { version: 0xf5, flags: 1, records: [Buffer.alloc(309, ' ')] }),
  'old.cdx': cdx({ a: 'code', b: 'price', c: 'code' }, { perLeaf: 2 }),
  'seven.dbf': dbf(['Id +', 'Long name C(9)'], { version: 0x04 }),
};

const row = (index) => headerBytes + index * recordBytes;
const lastRow = FILES['pos.dbc'].length - 1 - recordBytes;
const patched = (name, offset, bytes) => {
  const copy = Buffer.from(FILES[name]);
  copy.set(Buffer.from(bytes), offset);
  return { [name]: copy };
};

const DAMAGE = {
  'an empty table': [{ 'old.dbf': '' }, /old\.dbf: it ends before its header does/],
  'a table cut in its records': [
    { 'old.dbf': FILES['old.dbf'].subarray(0, -9) },
    /old\.dbf: it is cut short of the 1 record/,
  ],
  'text named as a table': [{ 'old.dbf': 'name,price\r\n'.repeat(9) }, /old\.dbf: it is not a dBase or FoxPro file/],
  'a container named as a table': [{ 'old.dbf': FILES['pos.dbc'] }, /old\.dbf: it is a database container/],
  'fields that end early': [patched('old.dbf', 64, [0x0d]), /old\.dbf: its fields don't add up/],
  'fields that never end': [patched('old.dbf', 96, 'X'), /old\.dbf: its list of fields has no end/],
  'a field that poses as hidden': [patched('old.dbf', 75, '0'), /old\.dbf: its field "PRICE" has the unknown type "0"/],
  'a table from another release': [
    { 'orders.dbf': dbf(['ID I']) },
    /orders\.dbf: it has 1 field, not the 4 that pos\.dbc lists/,
  ],
  'a table named as a container': [
    { 'pos.dbc': FILES['orders.dbf'] },
    /pos\.dbc: it is not a Visual FoxPro database container/,
  ],
  'a container that counts too many rows': [patched('pos.dbc', 4, [255, 255, 255, 255]), /pos\.dbc: it is cut short/],
  'a container that counts too few rows': [patched('pos.dbc', 4, [9]), /pos\.dbc: it has more records than/],
  'a row of no known type': [patched('pos.dbc', lastRow + typeAt, 'X'), /pos\.dbc: its record 17 has/],
  'a relation without a table': [
    patched('pos.dbc', lastRow + parentAt, [99]),
    /pos\.dbc: a relation in it belongs to no table/,
  ],
  'a pointer past the memos': [
    patched('pos.dbc', row(1) + blockAt, [255, 255, 255, 255]),
    /pos\.dct: it ends before a memo/,
  ],
  'a memo of 4 GB': [patched('pos.dct', 516, [255, 255, 255, 255]), /pos\.dct: a memo in it has an impossible length/],
  'a property of no length': [patched('pos.dct', 520, [0]), /pos\.dct: a list of properties in it is malformed/],
  'blocks of no size': [patched('pos.dct', 6, [0, 0]), /pos\.dct: it is cut short, or is not a memo file/],
  'a table named as an index': [{ 'old.cdx': FILES['pos.dbc'] }, /old\.cdx: it is not a FoxPro compound index/],
  "another table's index": [
    { 'orders.cdx': FILES['orditems.cdx'] },
    /orders\.cdx: it lacks the key "station" that pos\.dbc lists/,
  ],
  'a page that is its own child': [
    patched('old.cdx', 1024 + 26, [0, 0, 4, 0]),
    /old\.cdx: its directory of tags loops/,
  ],
  'a leaf that is its own neighbour': [
    patched('old.cdx', 2048 + 8, [0, 8, 0, 0]),
    /old\.cdx: its directory of tags is malformed/,
  ],
  'a page that lost a child': [patched('old.cdx', 1024 + 2, [1]), /old\.cdx: its directory of tags is malformed/],
  'two tags at one place': [patched('old.cdx', 1536 + 28, [0, 10]), /old\.cdx: its directory of tags is malformed/],
  'a leaf that lost a tag': [patched('old.cdx', 1536 + 2, [1]), /old\.cdx: its directory of tags is malformed/],
};

for (const [what, [files, message]] of Object.entries(DAMAGE))
  test(`${what} fails by name`, () => refuses(Object.assign({}, FILES, files), message));

test("a container's missing memo file or table fails by name", async () => {
  await refuses(without(FILES, 'pos.dct'), /its memo file .*pos\.dct is missing/);
  await refuses(without(FILES, 'orditems.dbf'), /"orditems\.dbf", which is missing.*--exclude "order_line_items"/);
});

test('rows that all point at one large memo are refused, not read again and again', async () => {
  const table = { fields: ['a I', 'b I', 'c I'], properties: { a: { 7: 'x'.repeat(50_000) } } };
  const files = database({ t: table });
  files['pos.dbc'].copy(files['pos.dbc'], row(3) + blockAt, row(2) + blockAt, row(2) + blockAt + 4);
  await refuses(files, /pos\.dct: a memo in it has an impossible length/);
});

test('a container past the size limit is refused, and a table of any size is not', async () => {
  const count = [0, 0, 32, 0];
  const folder = tempFolder({ ...FILES, ...patched('old.dbf', 4, count), ...patched('pos.dbc', 4, count) });
  for (const name of ['old.dbf', 'pos.dbc']) truncateSync(join(folder, name), 2 ** 30);
  await assert.rejects(discover(folder), { code: 'too-large' });
  assert.equal((await discover(join(folder, 'old.dbf'))).declaration.tables[0].columns.length, 2);
});

const folder = tempFolder(FILES);
const clean = await discover(folder);

// Only Windows locks files, and root may read anything, so the system's answers are simulated.
test('a file that is locked or forbidden fails by name, with its own kind of failure', async (t) => {
  const { openSync } = fs;
  t.after(() => {
    t.mock.restoreAll();
    syncBuiltinESMExports();
  });
  for (const [code, kind] of Object.entries({ EBUSY: 'unavailable', EACCES: 'denied' })) {
    t.mock.restoreAll();
    t.mock.method(fs, 'openSync', (path, ...rest) => {
      if (path === join(folder, 'orders.cdx')) throw Object.assign(new Error(code), { code });
      return openSync(path, ...rest);
    });
    syncBuiltinESMExports();
    await assert.rejects(discover(folder), { kind, message: /orders\.cdx: .*--exclude "orders"/ });
    assert.equal((await discover(folder, { exclude: ['orders'] })).declaration.tables.length, 3);
  }
});

/** The result with one file replaced, or nothing if that gives an error which names one of the files. */
async function discoverWith(name, bytes) {
  writeFileSync(join(folder, name), bytes);
  try {
    return await discover(folder);
  } catch (error) {
    assert.ok(error instanceof SchemasnapError, error);
    assert.match(error.message, /\.(dbf|dbc|dct|cdx)\b/);
    return undefined;
  } finally {
    writeFileSync(join(folder, name), FILES[name]);
  }
}

const anyFile = (arbitrary) =>
  fc.constantFrom(...Object.keys(FILES)).chain((name) => fc.tuple(fc.constant(name), arbitrary(FILES[name])));

test('a file cut anywhere fails by name, or lost nothing that counts', async () => {
  const cuts = anyFile((bytes) => fc.nat(bytes.length - 1));
  const holds = async ([name, length]) => {
    const result = await discoverWith(name, FILES[name].subarray(0, length));
    if (result) assert.equal(result.declaration.schema_hash, clean.declaration.schema_hash);
  };
  await fc.assert(fc.asyncProperty(cuts, holds), { seed: 1, numRuns: 400, unbiased: true });
});

/** A key may turn into an index when a flag changes, which nothing can detect. None may vanish. */
function sizeOf({ tables }) {
  const total = (count) => tables.reduce((sum, table) => sum + count(table), 0);
  return {
    tables: tables.length,
    columns: total((table) => table.columns.length),
    tags: total((table) => (table.primary_key?.length ? 1 : 0) + table.unique_keys?.length + table.indexes?.length),
    relations: total((table) => table.foreign_keys?.length),
  };
}

/** Edits that give another database, and a sound one: deleting a row, or dropping a free table's index. */
const isSoundEdit = (name, offset, byte) =>
  (name === 'pos.dbc' && byte === 0x2a && (offset - headerBytes) % recordBytes === 0) ||
  (name === 'old.dbf' && offset === 28);

test('changed bytes fail by name, or give a valid declaration that is no thinner without a note', async () => {
  const edits = anyFile((bytes) => {
    // Most of these files is padding, so edits go on or beside the bytes in use.
    const isUsed = (byte) => byte !== undefined && byte !== 0 && byte !== 0x20;
    const offsets = [...bytes.keys()].filter((at) => [-3, -2, -1, 0, 1].some((step) => isUsed(bytes[at + step])));
    const byte = fc.oneof(fc.constantFrom(0, 1, 2, 4, 0x0d, 0x20, 0x30, 0x7f, 0x80, 0xff), fc.nat(255));
    return fc.array(fc.tuple(fc.constantFrom(...offsets), byte), { minLength: 1, maxLength: 3 });
  });
  const outcomes = { refused: 0, read: 0 };
  const holds = async ([name, changes]) => {
    fc.pre(!changes.some((change) => isSoundEdit(name, ...change)));
    const bytes = Buffer.from(FILES[name]);
    for (const [offset, byte] of changes) bytes[offset] = byte;
    const result = await discoverWith(name, bytes);
    outcomes[result ? 'read' : 'refused']++;
    if (!result) return;
    assert.deepEqual(validateJson(JSON.stringify(result.declaration)).findings, []);
    if (result.notes.length === 0) assert.deepEqual(sizeOf(result.declaration), sizeOf(clean.declaration));
  };
  assert.deepEqual(clean.notes, []);
  await fc.assert(fc.asyncProperty(edits, holds), { seed: 1, numRuns: 1200, unbiased: true });
  assert.ok(outcomes.refused > 200 && outcomes.read > 200, JSON.stringify(outcomes));
});
