import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { searchLayout } from '../../src/declaration/explain/search.ts';
import { contradiction, SWITCHES } from '../../src/declaration/layout.ts';
import { findCommonLayout, verify } from '../../src/declaration/verify.ts';
import { anyDeclaration, SEEDED } from '../support/arbitraries.js';
import { column, declaration, table, unsealed } from '../support/declarations.js';
import { naiveBytes, naiveDigest } from '../support/naive-encoder.js';
import { nastyDeclaration } from '../support/nasty.js';

const hashedWith = (document, switches) => ({ ...document, schema_hash: naiveDigest(document, switches) });
const simple = unsealed([table('t', ['a', column('b', { max_length: 0 })])]);

for (const name of SWITCHES) {
  test(`${name} is found from the digest alone`, () => {
    const { match, explained_by, explanation } = verify(hashedWith(nastyDeclaration(100), [name]));
    assert.deepEqual([match, explained_by], [false, [name]]);
    assert.match(explanation.at(-1), new RegExp(`--layout ${name}\\b`));
  });
}

test('a mix of four is found, and so is a usual mix of more', () => {
  for (const mix of [
    ['omit-zero', 'hash-withheld', 'ascii-escape', 'no-fold'],
    ['contract-order', 'null-optionals', 'always-generated', 'full-replication', 'dotnet-escape', 'utf16-sort'],
  ]) {
    const document = hashedWith(nastyDeclaration(), mix);
    assert.deepEqual(verify(document).explained_by, mix);
    assert.equal(verify(document, { layout: mix }).match, true);
  }
});

test('whatever the mix, the explanation gives the digest and is no larger', async () => {
  const anyMix = fc.subarray(SWITCHES, { minLength: 1, maxLength: 3 }).filter((mix) => !contradiction(mix));
  await fc.assert(
    fc.property(anyDeclaration, anyMix, (original, mix) => {
      const document = hashedWith(original, mix);
      const { match, explained_by } = verify(document);
      fc.pre(!match);
      assert.equal(naiveDigest(document, explained_by), document.schema_hash);
      assert.ok(explained_by.length <= mix.length);
    }),
    { ...SEEDED, numRuns: 150 },
  );
});

test('a wrong digest is never explained', () => {
  for (const schema_hash of ['f'.repeat(64), naiveDigest(unsealed([table('t', ['a', 'c'])]), ['contract-order'])]) {
    const { explained_by, explanation } = verify({ ...simple, schema_hash });
    assert.equal(explained_by, null);
    assert.match(explanation.join(' '), /No layout explains it.*--bytes/);
  }
});

test('a search that runs out of time says how far it got', () => {
  assert.equal(searchLayout([{ shape: simple, digest: 'f'.repeat(64) }], [], -1).stoppedAfterSize, 0);
});

test('a mistake is told by its rule and the first value that it affects', () => {
  const [sorted] = verify(hashedWith(nastyDeclaration(), ['utf16-sort'])).explanation;
  assert.match(sorted, /UTF-16.*§5\.1 requires UTF-8 byte order.*table "ｚ", where the producer has "𠮷"/);
  assert.match(
    verify(hashedWith(nastyDeclaration(), ['html-escape'])).explanation[0],
    /table "ｚ", column "año", source_type/,
  );
});

test('upper-case hex and a needless layout are named', () => {
  const sealed = hashedWith(simple, []);
  assert.deepEqual(verify({ ...sealed, schema_hash: sealed.schema_hash.toUpperCase() }).explanation, [
    'The producer writes hex in upper case, where §4.1 requires lower case.',
  ]);
  assert.deepEqual(verify(sealed, { layout: ['omit-zero'] }).explained_by, []);
});

test("the producer's bytes show the first difference and its place", () => {
  const document = declaration([table('año', ['a', column('b', { source_type: 'ñx' })])]);
  const right = naiveBytes(document);
  const differenceFrom = (text) => verify(document, { bytes: Buffer.from(text) }).difference;
  assert.equal(differenceFrom(right), undefined);

  const { offset, path, place, expected, actual } = differenceFrom(right.toString().replace('ñx', 'óx'));
  assert.deepEqual(
    [offset, path, place],
    [right.indexOf('ñx') + 1, '/tables/0/columns/1/source_type', 'table "año", column "b", source_type'],
  );
  assert.deepEqual([expected.slice(0, 2), actual.slice(0, 2)], ['ñx', 'óx']);
  assert.equal(differenceFrom(right.toString().replace('"kind"', '"sort"')).path, '/tables/0/kind');
  assert.equal(differenceFrom(`${right.toString()}\r\n`).place, 'the end');
  assert.equal(differenceFrom('').offset, 0);
});

test('several payloads give one layout, and the switches that they leave undecided', () => {
  const mix = ['contract-order', 'omit-zero'];
  const plain = hashedWith(unsealed([table('t')]), mix);
  assert.ok(findCommonLayout([plain]).undecided.includes('omit-zero'));

  const { layout, undecided } = findCommonLayout([plain, hashedWith(simple, mix)]);
  assert.deepEqual(layout, mix);
  assert.ok(undecided.includes('hash-withheld') && !undecided.includes('omit-false'));
  assert.equal(findCommonLayout([plain, hashedWith(simple, [])]).layout, null);
});

test('a hashed source name is placed at itself, in either member order', () => {
  const shape = unsealed([table('t')]);
  const told = (...layout) => verify({ ...shape, schema_hash: naiveDigest(shape, layout) }).explanation.join();
  assert.match(told('hash-source-names'), /first shows at table "t", column "id", source_name\./);
  assert.match(told('contract-order', 'hash-source-names'), /first shows at table "t", source_name\./);
});
