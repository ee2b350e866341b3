import type { ForeignKey } from '../../declaration/types.ts';
import { differingKeys } from '../changes.ts';
import { describeForeignKey } from '../describe.ts';
import type { Verdict } from '../types.ts';

/** Equal for keys that join the same column pairs, in any order. */
function joinOf({ columns, referenced_table, referenced_columns }: ForeignKey): string {
  return JSON.stringify([
    referenced_table,
    columns.map((name, index) => JSON.stringify([name, referenced_columns[index]])).sort(),
  ]);
}

export function* judgeForeignKeys(old: ForeignKey[], next: ForeignKey[]): Generator<Verdict> {
  const { lost, gained } = differingKeys(old, next);
  const unexplained = new Set(gained);
  // The last key wins, so a new one is preferred as the successor.
  const byJoin = new Map([...next, ...gained].map((key) => [joinOf(key), key]));

  for (const before of lost) {
    const after = byJoin.get(joinOf(before));
    const what = `foreign key ${before.name}, ${describeForeignKey(before)},`;
    if (after) {
      unexplained.delete(after);
      yield {
        rule: 'key-redefined',
        before,
        after,
        message: `The ${what} is now ${after.name}, ${describeForeignKey(after)}, which joins the same columns.`,
      };
    } else {
      yield {
        rule: 'foreign-key-removed',
        before,
        message: `The ${what} is gone. Joins that rely on it may lose rows.`,
      };
    }
  }
  for (const after of unexplained) {
    yield {
      rule: 'foreign-key-added',
      after,
      message: `A new foreign key ${after.name}, ${describeForeignKey(after)}.`,
    };
  }
}
