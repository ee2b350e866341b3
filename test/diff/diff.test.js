import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { hash } from '../../src/declaration/canonical.ts';
import { diff } from '../../src/diff/diff.ts';
import { RULES } from '../../src/diff/types.ts';
import { anyDeclaration, disguised, HASHED_EDITS, SEEDED, withHashedEdit } from '../support/arbitraries.js';
import { column, table, unsealed } from '../support/declarations.js';

const key = (name, ...columns) => ({ name, columns });
const index = (name, unique, ...columns) => ({ name, columns, unique });
const link = (name, columns, referenced_columns) => ({ name, columns, referenced_table: 't', referenced_columns });

const withTable = (overrides) => unsealed([table('t', ['a', 'b', 'c'], overrides)]);
const withColumns = (columns, overrides) => unsealed([table('t', columns, overrides)]);
const withColumn = (overrides) => withColumns([column('a', overrides)]);
const withSource = (overrides) =>
  unsealed([], { source: { dialect: 'mssql', product: 'p', product_version: '1', ...overrides } });
const at = (name, ordinal) => column(name, { ordinal });

/** Each case: two shapes, the rules from the first to the second, and the rules on the way back. */
const CASES = {
  dialect: [withSource(), withSource({ dialect: 'dbf' }), 'source-changed', 'source-changed'],
  schema: [withSource(), withSource({ database_schema: 'dbo' }), 'source-changed', 'source-changed'],
  release: [withSource(), withSource({ product_version: '2' }), 'product-version-changed', 'product-version-changed'],
  table: [unsealed([]), unsealed([table('__proto__', ['a', 'b'])]), 'table-added', 'table-removed'],
  kind: [withTable(), withTable({ kind: 'view' }), 'table-kind-changed', 'table-kind-changed'],
  'a column in the middle': [
    withColumns(['a', 'c']),
    withColumns(['a', '__proto__', 'c']),
    'column-added',
    'column-removed',
  ],
  'a gap left by a column': [withColumns(['a', at('c', 3)]), withTable(), 'column-added', 'column-removed'],
  'a wider integer': [
    withColumn(),
    withColumn({ type: 'int64', source_type: 'bigint' }),
    'column-type-changed',
    'column-type-changed',
  ],
  length: [
    withColumn({ max_length: 9 }),
    withColumn({ max_length: 10, source_type: 'x' }),
    'column-widened',
    'column-narrowed',
  ],
  'no bound': [withColumn({ max_length: 0 }), withColumn(), 'column-widened', 'column-narrowed'],
  precision: [
    withColumn({ precision: 9, scale: 2 }),
    withColumn({ precision: 10, scale: 3 }),
    'column-widened',
    'column-narrowed',
  ],
  'scale at the cost of digits': [
    withColumn({ precision: 9, scale: 2 }),
    withColumn({ precision: 9, scale: 3 }),
    'column-narrowed',
    'column-narrowed',
  ],
  'scale without precision': [
    withColumn({ precision: null, scale: 2 }),
    withColumn({ scale: 4 }),
    'column-widened',
    'column-narrowed',
  ],
  nullable: [withColumn(), withColumn({ nullable: true }), 'column-became-nullable', 'column-became-required'],
  generated: [withColumn(), withColumn({ generated: true }), 'column-generated-changed', 'column-generated-changed'],
  'source type': [
    withColumn(),
    withColumn({ source_type: 'integer' }),
    'column-source-type-changed',
    'column-source-type-changed',
  ],
  order: [withTable(), withColumns(['c', 'a', 'b']), 'columns-reordered', 'columns-reordered'],
  'order beside an addition': [
    withColumns(['a', 'b']),
    withColumns(['b', 'a', 'c']),
    'column-added columns-reordered',
    'column-removed columns-reordered',
  ],
  ordinals: [withTable(), withColumns(['a', 'b', at('c', 9)]), 'columns-reordered', 'columns-reordered'],
  withheld: [
    withTable({ indexes: [index('ix', true, 'b')] }),
    withColumns(['a', at('c', 3)], { withheld_columns: 1 }),
    'column-withheld',
    'column-added index-added',
  ],
  'withheld, but its ordinal is taken': [
    withTable(),
    withColumns(['a', 'c'], { withheld_columns: 1 }),
    'column-removed',
    'column-added',
  ],
  'withheld, but the count covers one of two': [
    withTable(),
    withColumns(['a'], { withheld_columns: 1 }),
    'column-removed column-withheld',
    'column-added column-added',
  ],
  'primary key': [withTable(), withTable({ primary_key: ['a'] }), 'primary-key-added', 'primary-key-changed'],
  'primary key order': [
    withTable({ primary_key: ['a', 'b'] }),
    withTable({ primary_key: ['b', 'a'] }),
    'primary-key-changed',
    'primary-key-changed',
  ],
  'unique key': [withTable(), withTable({ unique_keys: [key('uq', 'a')] }), 'unique-key-added', 'unique-key-removed'],
  'unique key renamed': [
    withTable({ unique_keys: [key('x', 'a', 'b')] }),
    withTable({ unique_keys: [key('y', 'b', 'a')] }),
    'key-redefined',
    'key-redefined',
  ],
  'unique key on fewer columns': [
    withTable({ unique_keys: [key('x', 'a', 'b')] }),
    withTable({ unique_keys: [key('x', 'a')] }),
    'key-redefined',
    'unique-key-removed',
  ],
  'unique key as an index': [
    withTable({ unique_keys: [key('x', 'a')] }),
    withTable({ indexes: [index('x', true, 'a')] }),
    'key-redefined',
    'key-redefined',
  ],
  'unique key that the primary key covers': [
    withTable({ primary_key: ['a'], unique_keys: [key('x', 'a', 'b')] }),
    withTable({ primary_key: ['a'] }),
    'key-redefined',
    'unique-key-added',
  ],
  index: [withTable(), withTable({ indexes: [index('ix', false, 'a')] }), 'index-added', 'index-removed'],
  'unique index': [withTable(), withTable({ indexes: [index('ix', true, 'a')] }), 'index-added', 'unique-key-removed'],
  'index made unique': [
    withTable({ indexes: [index('ix', false, 'a')] }),
    withTable({ indexes: [index('ix', true, 'a')] }),
    'index-changed',
    'unique-key-removed',
  ],
  'index columns': [
    withTable({ indexes: [index('ix', false, 'a')] }),
    withTable({ indexes: [index('ix', false, 'b')] }),
    'index-changed',
    'index-changed',
  ],
  'foreign key': [
    withTable(),
    withTable({ foreign_keys: [link('fk', ['a'], ['b'])] }),
    'foreign-key-added',
    'foreign-key-removed',
  ],
  'foreign key, same pairs': [
    withTable({ foreign_keys: [link('x', ['a', 'b'], ['b', 'c'])] }),
    withTable({ foreign_keys: [link('y', ['b', 'a'], ['c', 'b'])] }),
    'key-redefined',
    'key-redefined',
  ],
  'foreign key, other pairs': [
    withTable({ foreign_keys: [link('x', ['a', 'b'], ['b', 'c'])] }),
    withTable({ foreign_keys: [link('x', ['a', 'b'], ['c', 'b'])] }),
    'foreign-key-removed foreign-key-added',
    'foreign-key-removed foreign-key-added',
  ],
  replication: [
    withTable(),
    withTable({ replication: { strategy: 'upsert', key_columns: ['a'] } }),
    'replication-changed',
    'replication-changed',
  ],
  'keys not collected': [
    withTable({ primary_key: ['a'], unique_keys: [key('x', 'b')] }),
    withTable({ primary_key: null, unique_keys: null }),
    'collection-changed collection-changed',
    'collection-changed collection-changed',
  ],
  'none, or not collected': [
    withTable(),
    withTable({ foreign_keys: null }),
    'collection-changed',
    'collection-changed',
  ],
};

function assertRules(from, to, expected) {
  const { change_kind, changes } = diff(from, to);
  assert.equal(changes.map(({ rule }) => rule).join(' '), expected);
  assert.equal(change_kind, expected.split(' ').some((rule) => RULES[rule] === 'breaking') ? 'breaking' : 'compatible');
}

for (const [name, [first, second, forward, back]] of Object.entries(CASES)) {
  test(`${name}: ${forward}, and back, ${back}`, () => {
    assertRules(first, second, forward);
    assertRules(second, first, back);
  });
}

test('what only a layout hashes is spelling-changed', () => {
  const { changes } = diff(withColumn(), withColumn({ source_name: 'x' }), { layout: ['hash-source-names'] });
  assert.deepEqual(
    changes.map(({ rule }) => rule),
    ['spelling-changed'],
  );
});

test('every rule has a case, and these are the ones that break', () => {
  const covered = Object.values(CASES).flatMap(([, , forward, back]) => `${forward} ${back}`.split(' '));
  assert.deepEqual(new Set([...covered, 'spelling-changed']), new Set(Object.keys(RULES)));
  assert.equal(
    Object.keys(RULES)
      .filter((rule) => RULES[rule] === 'breaking')
      .join(' '),
    'source-changed table-removed table-kind-changed column-removed column-type-changed column-narrowed column-became-nullable primary-key-changed unique-key-removed foreign-key-removed replication-changed',
  );
});

test('one shape is initial', () => {
  assert.deepEqual(diff(null, withTable()), {
    change_kind: 'initial',
    from_hash: null,
    to_hash: hash(withTable()),
    changes: [],
  });
});

test('a rename suggests the likely new name', () => {
  assert.match(
    diff(withColumns(['a', 'note']), withColumns(['a', 'remarks', 'tip'])).changes[0].message,
    /renamed to remarks/,
  );
  assert.match(
    diff(unsealed([table('bills')]), unsealed([table('checks'), table('tips', ['x'])])).changes[0].message,
    /renamed to checks/,
  );
});

test('ignored changes are counted, and no longer judged', () => {
  const before = unsealed([table('tmp_1'), table('checks')]);
  assert.equal(diff(before, unsealed([]), { ignore: ['table-removed:TMP_*'] }).changes[0].table, 'checks');
  const { change_kind, changes, ignored } = diff(before, unsealed([]), { ignore: ['table-removed'] });
  assert.deepEqual([change_kind, changes, ignored], ['compatible', [], 2]);
  assert.throws(() => diff(null, before, { ignore: ['table-remove'] }), /Did you mean "table-removed"/);
});

test('unchanged exactly when the digests are equal, and a rule explains every difference', async () => {
  const successor = (original) =>
    fc.oneof(
      fc.constant(disguised(original)),
      fc.constantFrom(...Object.keys(HASHED_EDITS)).map((field) => withHashedEdit(original, field) ?? original),
      anyDeclaration.map(({ tables }) => ({
        ...original,
        tables: [{ ...tables[0], name: original.tables[0].name }, ...original.tables.slice(1)],
      })),
    );
  await fc.assert(
    fc.property(
      anyDeclaration.chain((original) => fc.tuple(fc.constant(original), successor(original))),
      ([before, after]) => {
        const { change_kind, changes } = diff(before, after);
        assert.equal(change_kind === 'unchanged', hash(before) === hash(after));
        assert.equal(changes.length === 0, change_kind === 'unchanged');
        assert.ok(changes.every(({ rule }) => rule !== 'spelling-changed'));
        assert.equal(
          change_kind === 'breaking',
          changes.some(({ kind }) => kind === 'breaking'),
        );
      },
    ),
    { ...SEEDED, numRuns: 2000 },
  );
});

test('of two columns that went, the withheld one is the one that a backend refuses', () => {
  const old = withColumns(['a', 'b', column('password', { type: 'string' })]);
  assert.deepEqual(
    diff(old, withColumns(['a'], { withheld_columns: 1 })).changes.map((change) => [change.rule, change.column]),
    [
      ['column-removed', 'b'],
      ['column-withheld', 'password'],
    ],
  );
});
