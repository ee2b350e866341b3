import type { Diff } from '../diff/types.ts';
import type { LoadedSource } from '../sources/load.ts';

/** A diff with the two sides that it came from. */
export interface Comparison {
  diff: Diff;
  old: LoadedSource | null;
  next: LoadedSource;
}
