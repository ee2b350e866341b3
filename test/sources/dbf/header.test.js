import assert from 'node:assert/strict';
import { test } from 'node:test';
import { database, dbf } from '../../support/dbf.js';
import { columnNames, discoverFiles, keysOf, refuses } from './helpers.js';

async function typesOf(fields, options) {
  const { tables } = await discoverFiles({
    't.dbf': dbf(
      fields.map((type, index) => `F${index} ${type}`),
      options,
    ),
  });
  return tables.t.columns.map(({ name: _name, source_name: _source, ordinal: _ordinal, ...facts }) => facts);
}

test("Visual FoxPro's types and flags", async () => {
  const cases = {
    'C(20) null': { type: 'string', source_type: 'C(20)', max_length: 20, nullable: true },
    'V(9)': { type: 'string', source_type: 'V(9)', max_length: 9 },
    M: { type: 'string', source_type: 'M' },
    'C(16) binary': { type: 'bytes', source_type: 'C(16)', max_length: 16 },
    'V(16) binary': { type: 'bytes', source_type: 'V(16)', max_length: 16 },
    'M binary': { type: 'bytes', source_type: 'M' },
    'Q(8)': { type: 'bytes', source_type: 'Q(8)', max_length: 8 },
    W: { type: 'bytes', source_type: 'W' },
    G: { type: 'bytes', source_type: 'G' },
    'N(10,2)': { type: 'decimal', source_type: 'N(10,2)', precision: null, scale: 2 },
    'F(8,0)': { type: 'decimal', source_type: 'F(8,0)', precision: null, scale: 0 },
    'I binary': { type: 'int32', source_type: 'I' },
    'Y(8,4) binary': { type: 'money', source_type: 'Y' },
    'B(8,2) binary': { type: 'double', source_type: 'B' },
    'T binary': { type: 'datetime', source_type: 'T' },
    D: { type: 'date', source_type: 'D' },
    L: { type: 'bool', source_type: 'L' },
  };
  assert.deepEqual(
    await typesOf(Object.keys(cases), { version: 0x32 }),
    Object.values(cases).map((facts) => ({ nullable: false, ...facts })),
  );
});

test("dBase's types are nullable, and the byte of flags is junk there", async () => {
  const columns = await typesOf(['+', 'O', '@', 'B(10)', 'P(10)', 'C(5) binary'], { version: 0x04 });
  assert.deepEqual(
    columns.map(({ type }) => type),
    ['int32', 'double', 'datetime', 'bytes', 'bytes', 'string'],
  );
  assert.ok(columns.every(({ nullable, generated }) => nullable && !generated));
});

test("a text's decimals are its length's high byte only if the record needs them", async () => {
  const lengthsOf = async (fields) => (await typesOf(fields, { version: 0x03 })).map(({ max_length }) => max_length);
  assert.deepEqual(await lengthsOf(['C(300)', 'C(10)']), [300, 10]);
  assert.deepEqual(await lengthsOf(['C(44,1)', 'C(10)']), [44, 10]);
});

test('a free table has no keys, and nothing in the declaration tells where it is', async () => {
  const { tables, declaration } = await discoverFiles({ 'Bar Joe/Menu.DBF': dbf(['ID I']) }, { path: 'Bar Joe' });
  assert.deepEqual(keysOf(tables.menu), { primary_key: [], unique_keys: [], foreign_keys: [], indexes: [] });
  assert.equal(tables.menu.source_name, 'Menu');
  assert.equal(declaration.source.database_schema, '');
  assert.doesNotMatch(JSON.stringify(declaration), /joe|schemasnap-test/i);
});

test('a repeated field keeps both columns, and a table without fields is noted', async () => {
  const { tables, notes } = await discoverFiles({ 't.dbf': dbf(['id I', 'id C(4)']), 'empty.dbf': dbf([]) });
  assert.match(columnNames(tables.t).join(), /^id,id_[0-9a-f]{8}$/);
  assert.deepEqual(notes, ['Left out, because it has no columns: empty']);
});

const CP850 = { driver: 0x02, encoding: 'cp850' };
const UNSTATED = { driver: 0, encoding: 'cp850' };

test('code page 850 is read in tables, containers, paths and indexes', async () => {
  const files = database(
    {
      compañías: {
        fields: ['año_de_creación I', 'dueño C(9)'],
        tags: { año: { expression: 'año_de_creación', key: true }, dueño: 'DUEÑO' },
        primary: 'año',
        properties: { dueño: { 7: 'Razón social' } },
      },
    },
    CP850,
  );
  const { tables } = await discoverFiles({ ...files, 'libre.dbf': dbf(['AÑO I'], CP850) });
  assert.deepEqual(tables.compañías.primary_key, ['año_de_creación']);
  assert.deepEqual(tables.compañías.indexes, [{ name: 'dueño', columns: ['dueño'], unique: false }]);
  assert.equal(tables.compañías.columns[1].comment, 'Razón social');
  assert.equal(tables.libre.columns[0].source_name, 'AÑO');
});

test('dBase 7 names its code page', async () => {
  for (const [driverName, encoding, name] of [
    ['DB866RU0', 'cp866', 'Цена'],
    ['DBWINUS0', 'cp1252', 'Año fiscal'],
  ]) {
    const { tables } = await discoverFiles({
      't.dbf': dbf([`${name} I`], { version: 0x04, driver: 0, driverName, encoding }),
    });
    assert.equal(tables.t.columns[0].source_name, name);
  }
});

test('--encoding is needed for, and applies to, only the files that state no code page', async () => {
  const files = { 'dos.dbf': dbf(['AÑO I'], UNSTATED), 'windows.dbf': dbf(['AÑO I']) };
  await refuses(files, /dos\.dbf: it states no code page.*--encoding/);
  await refuses(files, /dos\.dbf: .* not valid utf8/, { encoding: 'utf8' });
  for (const encoding of ['cp850', '850', 'IBM850']) {
    const { tables } = await discoverFiles(files, { encoding });
    assert.deepEqual([columnNames(tables.dos), columnNames(tables.windows)], [['año'], ['año']]);
  }
});

test('--encoding must be a code page, needed or not', async () => {
  for (const encoding of ['ansi', 'utf16le', 'hex', ''])
    await refuses({ 't.dbf': dbf(['ID I']) }, /is not a code page/, { encoding });
});

test('only names need a code page: a comment is dropped, and a literal is skipped', async () => {
  const table = {
    fields: ['name C(9)'],
    tags: { name: { expression: 'CHRTRAN(name,"ñ","n")', key: true } },
    properties: { name: { 7: 'Razón social' } },
  };
  const { tables, notes } = await discoverFiles(database({ t: table }, UNSTATED));
  assert.deepEqual(tables.t.unique_keys, [{ name: 'name', columns: ['name'] }]);
  assert.equal(tables.t.columns[0].comment, undefined);
  assert.match(notes.join(), /comment or default is dropped.*: t\.name$/);
});
