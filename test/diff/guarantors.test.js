import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { guarantorAmong } from '../../src/diff/guarantors.ts';
import { SEEDED } from '../support/arbitraries.js';

test('a guarantor is a key on the given columns if there is one, and otherwise any on fewer of them', async () => {
  const anyColumns = fc.shuffledSubarray(['a', 'b', 'c', 'd', '__proto__']);
  await fc.assert(
    fc.property(fc.array(fc.record({ columns: anyColumns })), anyColumns, (keys, wanted) => {
      const fitting = keys.filter(
        ({ columns }) => columns.length > 0 && columns.every((name) => wanted.includes(name)),
      );
      const found = guarantorAmong(keys)(wanted);
      const exact = fitting.filter(({ columns }) => columns.length === wanted.length);
      if (fitting.length === 0) assert.equal(found, undefined);
      else assert.ok((exact.length > 0 ? exact : fitting).includes(found));
    }),
    SEEDED,
  );
});
