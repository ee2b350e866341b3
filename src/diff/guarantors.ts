import type { UniqueKey } from '../declaration/types.ts';

/** A tree of keys by their sorted columns. A search enters only branches whose columns are all wanted. */
interface Branch<Key> {
  key?: Key;
  next: Map<string, Branch<Key>>;
}

/** Finds, among unique `keys`, one that makes the given columns unique: one on those columns or else on fewer of them. */
export function guarantorAmong<Key extends UniqueKey>(keys: readonly Key[]): (columns: string[]) => Key | undefined {
  const root: Branch<Key> = { next: new Map() };
  for (const key of keys) {
    let branch = root;
    for (const name of new Set(key.columns.toSorted()))
      branch = branch.next.getOrInsertComputed(name, () => ({ next: new Map() }));
    if (branch !== root) branch.key = key;
  }
  return (columns) => {
    const wanted = new Set(columns);
    const reached = [root];
    for (const { next } of reached) {
      for (const name of wanted.intersection(next)) reached.push(next.get(name)!);
    }
    // Shorter keys are reached first, so one on all the columns is last.
    return reached.findLast(({ key }) => key)?.key;
  };
}
