/** The contract's limits. Sizes are bytes of UTF-8. */
export const LIMITS = {
  tables: 500,
  columnsPerTable: 400,
  columns: 100_000,
  bodyBytes: 64 * 2 ** 20,
  maxLength: 10_485_760,
  precision: 1000,
  nameBytes: 63,
  sourceTextBytes: 512,
  commentBytes: 4096,
  textBytes: 128,
} as const;

export const isWithin = (value: number, limit: number): boolean => value >= 0 && value <= limit;
