import { compareBytes } from '../common/text.ts';
import type { UniqueKey } from '../declaration/types.ts';

/** A tree of keys by their columns. A search enters only branches whose columns are all wanted. */
interface Branch<Key> {
  key?: Key;
  next: Map<string, Branch<Key>>;
}

/** Finds, among unique `keys`, one that makes the given columns unique: one on those columns or else on fewer of them. */
export function guarantorAmong<Key extends UniqueKey>(keys: readonly Key[]): (columns: string[]) => Key | undefined {
  // The rarest column comes first, since many keys may share one, such as a venue's id.
  const uses = Map.groupBy(
    keys.flatMap((key) => key.columns),
    (name) => name,
  );
  const usesOf = (name: string): number => uses.get(name)?.length ?? 0;
  const pathOf = (columns: string[]): Set<string> =>
    new Set(columns.toSorted((a, b) => usesOf(a) - usesOf(b) || compareBytes(a, b)));

  const root: Branch<Key> = { next: new Map() };
  for (const key of keys) {
    let branch = root;
    for (const name of pathOf(key.columns)) branch = branch.next.getOrInsertComputed(name, () => ({ next: new Map() }));
    if (branch !== root) branch.key = key;
  }

  return (columns) => {
    const wanted = pathOf(columns);
    const exact = wanted.values().reduce<Branch<Key> | undefined>((branch, name) => branch?.next.get(name), root);
    const pending = exact?.key ? [exact] : [root];
    for (let branch = pending.pop(); branch; branch = pending.pop()) {
      if (branch.key) return branch.key;
      for (const name of wanted.intersection(branch.next)) pending.push(branch.next.get(name)!);
    }
    return undefined;
  };
}
