// Real files, against what a separate decoder found in them.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { validateJson } from '../../../src/declaration/validate.ts';
import { discover } from '../../../src/sources/load.ts';
import { needsCorpus, sharedPath } from '../../support/needs.js';
import { keysOf } from './helpers.js';

const CONTAINERS = { 'godbase-expenses': 'EXPENSES.DBC', 'infused-foxprodb': 'FOXPRO-DB-TEST.DBC' };
const ENCODINGS = { 'header-only': 'cp950', 'infused-free': 'utf8' };
const FOLDERS = [...Object.keys({ ...CONTAINERS, ...ENCODINGS }), 'olemb-free', 'yortus-free'];
// expected.json has neither of these flags, which are in the headers.
const BINARY_COLUMNS = ['dbase_32.NAME', 'vfp_gb2312_memo.CONTENTS'];
const FLAG_A_MISSING_INDEX = ['cp1251', 'dbase_31', 'dbase_8c', 'dbase_30', 'vfp_gb2312_memo'];
// Every B in the corpus is Visual FoxPro's.
const LETTERS = {
  bool: 'L',
  int32: 'I+',
  decimal: 'NF',
  money: 'Y',
  double: 'B',
  datetime: 'T',
  date: 'D',
  bytes: 'G',
  string: 'CVM',
};

function expectedColumn({ name, type, length, decimals, nullable, default: defaultExpression }, index, hasNullFlag) {
  return {
    source_name: name,
    ordinal: index + 1,
    type: Object.keys(LETTERS).find((canonical) => LETTERS[canonical].includes(type)),
    source_type: type,
    nullable: nullable || !hasNullFlag,
    ...('CV'.includes(type) && { source_type: `${type}(${length})`, max_length: length }),
    ...('NF'.includes(type) && { source_type: `${type}(${length},${decimals})`, precision: null, scale: decimals }),
    ...(defaultExpression && { default_expression: defaultExpression }),
  };
}

function expectedKeys(name, { backlink, primary_key, tags, relations = [] }) {
  const list = (isCandidate, extra) =>
    FLAG_A_MISSING_INDEX.includes(name)
      ? null
      : tags
          .filter((tag) => tag.candidate === isCandidate && tag.name !== primary_key?.tag)
          .map((tag) => ({ name: tag.name, columns: tag.columns.map((column) => column.toLowerCase()), ...extra }));
  const foreignKeys = relations.map((relation) => ({
    name: relation.name.toLowerCase().replace(' ', '_'),
    columns: relation.columns,
    referenced_table: relation.parent_table,
    referenced_columns: relation.parent_columns,
  }));
  return {
    primary_key: backlink ? null : (primary_key?.columns ?? []),
    unique_keys: list(true),
    foreign_keys: backlink ? null : foreignKeys,
    indexes: list(false, { unique: false }),
  };
}

for (const folder of FOLDERS) {
  test(`${folder} agrees with its expected.json, and is a valid declaration`, needsCorpus(), async () => {
    const path = sharedPath('corpus/dbf', folder);
    const expected = Object.entries(JSON.parse(readFileSync(`${path}/expected.json`, 'utf8')))
      .filter(([, { columns }]) => columns.length > 0)
      .map(([file, table]) => [file.replace(/\.dbf$/i, ''), table]);
    const { declaration } = await discover(path, { encoding: ENCODINGS[folder] });
    const tables = new Map(declaration.tables.map((table) => [table.source_name, table]));

    assert.deepEqual([...tables.keys()].sort(), expected.map(([name]) => name).sort());
    for (const [name, table] of expected) {
      const hasNullFlag = /^0x3[012]$/.test(table.version ?? '0x30');
      assert.deepEqual(
        tables.get(name).columns.map(({ name: _canonical, ...column }) => column),
        table.columns.map((column, index) => ({
          ...expectedColumn(column, index, hasNullFlag),
          ...(BINARY_COLUMNS.includes(`${name}.${column.name}`) && { type: 'bytes' }),
        })),
      );
      assert.deepEqual(keysOf(tables.get(name)), expectedKeys(name, table), name);
    }
    assert.deepEqual(validateJson(JSON.stringify(declaration)).findings, []);
  });
}

test('a real container gives the same hash as its folder', needsCorpus(), async () => {
  const hashOf = async (...path) => (await discover(sharedPath('corpus/dbf', ...path))).declaration.schema_hash;
  for (const [folder, file] of Object.entries(CONTAINERS))
    assert.equal(await hashOf(folder, file), await hashOf(folder));
});

test('real names in an unstated code page are never guessed', needsCorpus(), async () => {
  for (const folder of Object.keys(ENCODINGS))
    await assert.rejects(discover(sharedPath('corpus/dbf', folder)), { code: 'encoding-needed' });
});
