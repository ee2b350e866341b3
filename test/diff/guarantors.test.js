import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { guarantorAmong } from '../../src/diff/guarantors.ts';
import { SEEDED } from '../support/arbitraries.js';

test('the guarantor is a longest key whose columns are all among the given ones', async () => {
  const anyColumns = fc.shuffledSubarray(['a', 'b', 'c', 'd', '__proto__']);
  await fc.assert(
    fc.property(fc.array(fc.record({ columns: anyColumns })), anyColumns, (keys, wanted) => {
      const fitting = keys.filter(
        ({ columns }) => columns.length > 0 && columns.every((name) => wanted.includes(name)),
      );
      const found = guarantorAmong(keys)(wanted);
      assert.equal(found?.columns.length ?? 0, Math.max(0, ...fitting.map(({ columns }) => columns.length)));
      assert.ok(found === undefined || fitting.includes(found));
    }),
    SEEDED,
  );
});
