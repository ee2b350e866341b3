import type { Shape } from '../declaration/types.ts';
import { diff } from '../diff/diff.ts';
import type { Diff } from '../diff/types.ts';

/** Two shapes can't come from one database when neither is the other plus additions. `forward` is their diff. */
export function areIncompatible(current: Shape, other: Shape, forward: Diff): boolean {
  return forward.change_kind === 'breaking' && diff(other, current).change_kind === 'breaking';
}
