import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { isCanonicalName } from '../../src/declaration/names.ts';
import { canonicalNames } from '../../src/sources/naming.ts';
import { SEEDED } from '../support/arbitraries.js';

const parts = ['a', 'A', '_', ' ', '-', '$', '1', 'Ñ', 'n\u0303', '\u0303', 'İ', 'Σ', '表', '𠮷', '😀', 'x'.repeat(30)];
const sourceName = fc.oneof(
  fc.string({ unit: fc.constantFrom(...parts), maxLength: 4 }),
  fc.string({ unit: 'binary', maxLength: 40 }),
);

test('a name is composed and lowercased, and each run of other characters becomes _', () => {
  assert.deepEqual(canonicalNames(['CHEQDET', 'An\u0303o Fiscal', 'Tax - %', 'US$', '2nd', '表', '', 'İSTASYON']), [
    'cheqdet',
    'año_fiscal',
    'tax_',
    'us$',
    '2nd',
    '表',
    '_',
    'istasyon',
  ]);
});

// Pinned, since another suffix would change the hash of every database that has such a name.
test('of colliding names, the one spelled canonically keeps its own', () => {
  assert.deepEqual(canonicalNames(['A', 'a']), ['a_559aead0', 'a']);
  assert.deepEqual(canonicalNames(['A', 'B', 'b']), ['a', 'b_df7e70e5', 'b']);
});

test('if none is spelled canonically, each gets a suffix', () => {
  for (const name of canonicalNames(['Order Id', 'Order-Id'])) assert.match(name, /^order_id_[\da-f]{8}$/);
});

test('a suffix never takes a name that the source has', () => {
  const [upper, ...others] = canonicalNames(['A', 'a', 'a_559aead0']);
  assert.deepEqual(others, ['a', 'a_559aead0']);
  assert.match(upper, /^a_(?!559aead0)[\da-f]{8}$/);
});

test('a long name is cut between characters, to 63 bytes with its suffix', () => {
  const [exact, long, longer] = canonicalNames(['表'.repeat(21), `a${'表'.repeat(21)}`, `a${'表'.repeat(22)}`]);
  assert.equal(exact, '表'.repeat(21));
  for (const name of [long, longer]) assert.match(name, /^a表{17}_[\da-f]{8}$/);
  assert.notEqual(long, longer);
});

test('a repeated name is told apart by its occurrence, which later repeats leave alone', () => {
  const three = canonicalNames(['POINT', 'POINT', 'POINT']);
  assert.equal(new Set(three).size, 3);
  assert.deepEqual(canonicalNames(['POINT', 'POINT']), three.slice(0, 2));
});

test('a chosen name wins a collision', () => {
  assert.deepEqual(canonicalNames(['A', 'OTHER'], [undefined, 'a']), ['a_559aead0', 'a']);
});

test('names are always valid and distinct', () => {
  const property = fc.property(fc.array(sourceName, { maxLength: 30 }), (sourceNames) => {
    const names = canonicalNames([...sourceNames, ...sourceNames.slice(0, 2)]);
    assert.deepEqual(
      names.filter((name) => !isCanonicalName(name) || name !== name.normalize()),
      [],
    );
    assert.equal(new Set(names).size, names.length);
  });
  return fc.assert(property, SEEDED);
});

test("no name depends on the catalog's order", () => {
  const byName = (list) => new Map(canonicalNames(list).map((name, index) => [list[index], name]));
  const orders = fc
    .uniqueArray(sourceName, { maxLength: 30 })
    .chain((list) => fc.tuple(fc.constant(list), fc.shuffledSubarray(list, { minLength: list.length })));
  return fc.assert(
    fc.property(orders, ([list, shuffled]) => assert.deepEqual(byName(shuffled), byName(list))),
    SEEDED,
  );
});
