// A rename is a removal and an addition. These guesses only improve the message.
import { nearest } from '../common/suggest.ts';
import type { Column, Table } from '../declaration/types.ts';

// Comparing every removal with every addition is quadratic.
const MAX_COMPARISONS = 2500;

function renameHints<T extends { name: string; source_name: string }>(
  removed: readonly T[],
  added: readonly T[],
  signature: (item: T) => string,
): (item: T) => string {
  if (removed.length === 0 || added.length === 0) return () => '';
  const bySourceName = Map.groupBy(added, (item) => item.source_name);
  const bySignature = Map.groupBy(added, signature);
  const names = removed.length * added.length > MAX_COMPARISONS ? [] : added.map(({ name }) => name);
  const only = (items?: T[]): string | undefined => (items?.length === 1 ? items[0]!.name : undefined);
  return (item) => {
    const name =
      only(bySourceName.get(item.source_name)) ?? only(bySignature.get(signature(item))) ?? nearest(item.name, names);
    return name === undefined ? '' : ` It may have been renamed to ${name}.`;
  };
}

export function columnRenameHints(removed: readonly Column[], added: readonly Column[]): (column: Column) => string {
  return renameHints(removed, added, ({ ordinal, type }) => `${ordinal} ${type}`);
}

export function tableRenameHints(removed: readonly Table[], added: readonly Table[]): (table: Table) => string {
  return renameHints(removed, added, ({ columns }) => columns.map(({ name }) => name).join());
}
