import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { parseDeclaration } from '../../src/declaration/parse.ts';
import { serialize } from '../../src/declaration/serialize.ts';
import { parseWithCache } from '../../src/fleet/parse.ts';
import { TableCache } from '../../src/fleet/table-cache.ts';
import { anyDeclaration } from '../support/arbitraries.js';
import { hostileDeclaration } from '../support/hostile.js';
import { changedTables, installation } from '../support/pos.js';

function outcome(parse) {
  try {
    return JSON.parse(JSON.stringify(parse()));
  } catch (error) {
    return error.message;
  }
}

const cache = new TableCache();
const assertAgrees = (text) =>
  assert.deepEqual(
    outcome(() => parseWithCache(text, cache)),
    outcome(() => parseDeclaration(text)),
  );

test('any declaration reads as it does without the cache, however it is laid out', async () => {
  const property = fc.property(anyDeclaration, ({ tables, ...envelope }) => {
    assertAgrees(JSON.stringify({ ...envelope, tables }));
    assertAgrees(JSON.stringify({ tables, ...envelope }, null, '\t').replaceAll('\n', '\r\n'));
    assertAgrees([...serialize({ ...envelope, tables })].join(''));
    assertAgrees(JSON.stringify({ ...envelope, tables: tables.toReversed() }));
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test('damage anywhere gives the same declaration or the same error', async () => {
  const text = JSON.stringify(installation('a'));
  const scraps = fc.constantFrom('', ...'{}[],:"\\ 1\u00a0'.split(''), '"tables":[', '"x":1,', ',{}');
  const property = fc.property(fc.nat(text.length), fc.nat(2), scraps, (at, cut, scrap) => {
    assertAgrees(text);
    assertAgrees(text.slice(0, at) + scrap + text.slice(at + cut));
  });
  await fc.assert(property, { seed: 1, numRuns: 1500 });
});

test('a list that only looks like the tables is not taken for them', () => {
  const members = JSON.stringify(installation('a')).slice(1, -1);
  const decoy = `"tables":${JSON.stringify(changedTables())}`;
  for (const text of [
    `{${decoy},${members}}`,
    `{${members},${decoy}}`,
    `{"extra":{${decoy}},${members}}`,
    `{"x\\${decoy},${members}}`,
    `{${members},"t\\u0061bles":[]}`,
    `[{${members}}]`,
    `{${members.slice(0, -1)},]}`,
    `{${members}}{${members}}`,
  ])
    assertAgrees(text);
});

test('tables of the same text are one object, braces and quotes in strings or not', () => {
  const [first, second] = ['x', 'y', 'z', 'a', 'b']
    .map((venue_id) => parseWithCache(JSON.stringify({ ...hostileDeclaration(), venue_id }), cache))
    .slice(-2);
  assert.equal(second.venue_id, 'b');
  assert.ok(first.tables.every((table, index) => table === second.tables[index]));
});

test('a file of many new tables is parsed whole, and the cache still comes to know them', () => {
  const [stock] = changedTables();
  const tables = Array.from({ length: 100 }, (_, index) => ({ ...stock, name: `t${index}` }));
  const text = JSON.stringify(installation('a', tables));
  const fresh = new TableCache();
  const last = () => parseWithCache(text, fresh).tables.at(-1);
  assert.notEqual(last(), last());
  for (let reads = 0; reads < 20; reads++) assert.equal(last().name, 't99');
  assert.equal(last(), last());
});

test('the cache forgets, so that it stays small', () => {
  const read = (comment) => {
    const declaration = installation('a');
    declaration.tables[0].columns[0].comment = comment;
    return parseWithCache(JSON.stringify(declaration), cache).tables[0];
  };
  const first = read('first');
  for (let index = 0; index < 100; index++) read(String(index).repeat(50_000));
  assert.notEqual(read('first'), first);
  assert.deepEqual(read('first'), first);
});
