import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { validate } from '../../src/declaration/validate.ts';
import { withhold } from '../../src/declaration/withhold.ts';
import { diff } from '../../src/diff/diff.ts';
import { anyDeclaration, SEEDED } from '../support/arbitraries.js';
import { declaration, table } from '../support/declarations.js';

const refuse = (name, column = '') => ({ table: name, column, reason: 'Refused.' });
const toChecks = { name: 'fk', columns: ['check_id'], referenced_table: 'checks', referenced_columns: ['año'] };
const sample = declaration([
  table('checks', ['año', 'note', 'total'], {
    primary_key: ['año'],
    unique_keys: [{ name: 'uq', columns: ['note', 'año'] }],
    indexes: [{ name: 'ix', columns: ['total'], unique: false }],
    replication: { strategy: 'upsert', key_columns: ['año'] },
    withheld_columns: 1,
  }),
  table('lines', ['check_id'], { foreign_keys: [toChecks] }),
]);

test('a column goes with all that names it, and all of that is reported', () => {
  const {
    declaration: thinned,
    withheld,
    consequences,
  } = withhold(sample, [refuse('checks', 'an\u0303o'), refuse('nowhere')]);
  const [checks, lines] = thinned.tables;
  assert.deepEqual(
    checks.columns.map(({ ordinal }) => ordinal),
    [2, 3],
  );
  assert.deepEqual(
    [
      checks.primary_key,
      checks.unique_keys,
      checks.indexes.length,
      checks.replication,
      checks.withheld_columns,
      lines.foreign_keys,
    ],
    [null, [], 1, { strategy: 'replace_all' }, 2, []],
  );
  assert.deepEqual(withheld, [refuse('checks', 'año')]);
  assert.deepEqual(
    consequences.map(({ subject }) => subject),
    [
      'checks: unique key uq',
      'checks: primary key',
      'checks: upsert replication, now replace_all',
      'lines: foreign key fk',
    ],
  );
  assert.equal(sample.tables[0].columns.length, 3);
});

test('a table goes with the foreign keys to it, and so does one that loses every column', () => {
  assert.deepEqual(withhold(sample, [refuse('checks')]).declaration.tables, [table('lines', ['check_id'])]);
  assert.deepEqual(
    withhold(sample, [refuse('lines', 'check_id')]).withheld.map(({ column }) => column),
    [''],
  );
});

test('withholding leaves a valid declaration, and a diff sees only withheld columns', async () => {
  await fc.assert(
    fc.property(anyDeclaration, fc.nat(), (original, pick) => {
      const { name, columns } = original.tables[0];
      fc.pre(columns.length > 1);
      const thinned = withhold(original, [refuse(name, columns[pick % columns.length].name)]).declaration;
      assert.deepEqual(validate(thinned), []);
      assert.deepEqual(
        diff(original, thinned).changes.map(({ rule }) => rule),
        ['column-withheld'],
      );
    }),
    SEEDED,
  );
});
