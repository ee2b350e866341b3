import type { Keys } from './types.ts';

export const NOT_COLLECTED: Keys = { primary_key: null, unique_keys: null, foreign_keys: null, indexes: null };

/** The sets of columns that a table keeps unique, other than its primary key. */
export function uniqueColumnSets({ unique_keys, indexes }: Keys): string[][] {
  return [...(unique_keys ?? []), ...(indexes ?? []).filter(({ unique }) => unique)].map(({ columns }) => columns);
}
