import assert from 'node:assert/strict';
import { globSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { canonicalize, hash } from '../../src/declaration/canonical.ts';
import { contradiction, parseLayout, SWITCHES } from '../../src/declaration/layout.ts';
import { fold } from '../../src/declaration/names.ts';
import { parseDeclaration } from '../../src/declaration/parse.ts';
import { serialize } from '../../src/declaration/serialize.ts';
import { anyDeclaration, disguised, HASHED_EDITS, SEEDED, withHashedEdit } from '../support/arbitraries.js';
import { ROOT } from '../support/cli.js';
import { column, table, unsealed } from '../support/declarations.js';
import { naiveBytes } from '../support/naive-encoder.js';

for (const file of globSync(join(ROOT, 'vectors/*.json'))) {
  test(`vector ${basename(file)} matches byte for byte, in both encoders`, () => {
    const declaration = parseDeclaration(readFileSync(file));
    const pinned = readFileSync(file.replace(/json$/, 'canonical'));
    assert.deepEqual(canonicalize(declaration), pinned);
    assert.deepEqual(naiveBytes(declaration), pinned);
    assert.equal(hash(declaration), declaration.schema_hash);
  });
}

test('order, spelling and excluded metadata never change a digest', async () => {
  await fc.assert(
    fc.property(anyDeclaration, (original) => hash(disguised(original)) === original.schema_hash),
    SEEDED,
  );
});

for (const field of Object.keys(HASHED_EDITS)) {
  test(`a change of ${field} changes the digest`, async () => {
    await fc.assert(
      fc.property(anyDeclaration, (original) => {
        const edited = withHashedEdit(original, field);
        fc.pre(edited !== undefined);
        assert.notEqual(hash(edited), original.schema_hash);
      }),
      { ...SEEDED, numRuns: 20 },
    );
  });
}

test('every layout gives the bytes that the naive encoder gives', async () => {
  const anyLayout = fc.subarray(SWITCHES, { maxLength: 7 }).filter((layout) => !contradiction(layout));
  await fc.assert(
    fc.property(anyDeclaration, anyLayout, (declaration, layout) => {
      assert.equal(canonicalize(declaration, layout).toString(), naiveBytes(declaration, layout).toString());
    }),
    { ...SEEDED, numRuns: 1000 },
  );
});

test('a serialized declaration reads back the same', async () => {
  await fc.assert(
    fc.property(anyDeclaration, (original) =>
      assert.deepEqual(JSON.parse([...serialize(original)].join('')), original),
    ),
    SEEDED,
  );
});

test('folding trims and lowercases as Go does', () => {
  assert.equal(fold('\u0085 İZMİR ΣΑΣ\u3000'), 'izmir σασ');
  assert.equal(fold('\ufeffA'), '\ufeffa');
});

const key = { name: 'k', columns: ['id'] };
for (const [what, tables] of Object.entries({
  table: [table('año'), table('an\u0303o')],
  column: [table('t', ['id', 'id'])],
  ordinal: [table('t', [column('a', { ordinal: 2 }), 'b'])],
  key: [table('t', ['id'], { unique_keys: [key, key] })],
})) {
  test(`a repeated ${what} leaves the order undefined`, () => {
    assert.throws(() => hash(unsealed(tables)), { code: 'undefined-order', kind: 'rejected' });
  });
}

test('a number that JavaScript would round is refused, not hashed wrongly', () => {
  assert.throws(() => hash(unsealed([table('t', [column('a', { max_length: 2 ** 63 })])])), { code: 'inexact-number' });
});

test('a broken payload hashes as Go would decode it', () => {
  const whole = unsealed([table('t', [column('a', { type: 'xml', max_length: 2_147_483_647 })], { indexes: null })]);
  const broken = structuredClone(whole);
  delete broken.tables[0].indexes;
  delete broken.tables[0].columns[0].nullable;
  broken.tables[0].columns[0].pg_type = 'xml';
  broken.venue_id = 7;
  assert.deepEqual(canonicalize(parseDeclaration(JSON.stringify(broken))), naiveBytes(whole));
});

test('a hashed field of the wrong type is refused, with its line', () => {
  const text = JSON.stringify(unsealed([table('t', [column('a', { nullable: 'no' })])]), null, 1);
  const line = text.split('\n').findIndex((each) => each.includes('"no"')) + 1;
  assert.throws(() => parseDeclaration(text), {
    code: 'not-a-declaration',
    message: new RegExp(`^line ${line}, .*nullable must be true or false`),
  });
});

test('layouts are read in any order, and slips and contradictions are named', () => {
  assert.deepEqual(parseLayout('omit-zero, contract-order'), ['contract-order', 'omit-zero']);
  assert.deepEqual(parseLayout('default'), []);
  assert.throws(() => parseLayout('omit-zeros'), /Did you mean "omit-zero"/);
  assert.throws(() => parseLayout('omit-empty,empty-as-null'), /contradict/);
});
