// Finds what differs. The rules decide what it means.
import { diff as jsonDiff } from 'json-diff-ts';
import { isRecord } from '../common/json.ts';

export interface Pairing<T> {
  added: T[];
  removed: T[];
  kept: [before: T, after: T][];
}

/** Pairs items by name here, since json-diff-ts is slow on long lists and loses a key named `__proto__`. */
export function pairByName<T extends { name: string }>(before: readonly T[], after: readonly T[]): Pairing<T> {
  const kept: [T, T][] = [];
  // Lists mostly start alike, and that part needs no lookup.
  let start = 0;
  for (; start < before.length && before[start]!.name === after[start]?.name; start++)
    kept.push([before[start]!, after[start]!]);

  const unpaired = new Map(after.slice(start).map((item) => [item.name, item]));
  const removed: T[] = [];
  for (const item of before.slice(start)) {
    const successor = unpaired.get(item.name);
    if (successor) kept.push([item, successor]);
    else removed.push(item);
    unpaired.delete(item.name);
  }
  return { added: [...unpaired.values()], removed, kept };
}

/** json-diff-ts takes quadratic time on a list whose items differ, so it gets each list as one value. */
function withListsAsText(value: object): object {
  const members: Record<string, unknown> = { ...value };
  for (const [name, member] of Object.entries(members)) {
    if (Array.isArray(member)) members[name] = JSON.stringify(member);
    else if (isRecord(member)) members[name] = withListsAsText(member);
  }
  return members;
}

/** The members of two objects that differ, at any depth. */
export function changedFields<T extends object>(before: T, after: T): Set<keyof T> {
  return new Set(jsonDiff(withListsAsText(before), withListsAsText(after)).map(({ key }) => key as keyof T));
}

/** Keys that are gone or altered, and keys that are new or altered. */
export function differingKeys<T extends { name: string }>(
  before: readonly T[],
  after: readonly T[],
): { lost: T[]; gained: T[] } {
  const { added, removed, kept } = pairByName(before, after);
  const altered = kept.filter(([old, next]) => changedFields(old, next).size > 0);
  return { lost: [...removed, ...altered.map(([old]) => old)], gained: [...added, ...altered.map(([, next]) => next)] };
}
