import { KEY_LISTS, type Table } from '../../declaration/types.ts';
import { changedFields, pairByName } from '../changes.ts';
import { describeColumns, describeReplication } from '../describe.ts';
import type { Verdict } from '../types.ts';
import { judgeColumns } from './columns.ts';
import { judgeForeignKeys } from './foreign-keys.ts';
import { judgeUniqueKeysAndIndexes } from './indexes.ts';

type Outline = Pick<Table, 'kind' | 'replication' | (typeof KEY_LISTS)[number]>;

function outlineOf({ kind, primary_key, unique_keys, foreign_keys, indexes, replication }: Table): Outline {
  return { kind, primary_key, unique_keys, foreign_keys, indexes, replication };
}

function judgePrimaryKey(before: string[], after: string[]): Verdict {
  if (before.length === 0)
    return { rule: 'primary-key-added', before, after, message: `A new primary key on ${describeColumns(after)}.` };
  const what =
    after.length === 0
      ? `${describeColumns(before)} is gone`
      : `went from ${describeColumns(before)} to ${describeColumns(after)}`;
  return {
    rule: 'primary-key-changed',
    before,
    after,
    message: `The primary key ${what}. Rows are no longer identified as they were.`,
  };
}

function* judgeOutline(old: Table, next: Table): Generator<Verdict> {
  const [from, to] = [outlineOf(old), outlineOf(next)];
  if (JSON.stringify(from) === JSON.stringify(to)) return;
  const changed = changedFields(from, to);

  if (changed.has('kind')) {
    const message = `The ${old.kind} is now a ${next.kind}. Its rows may no longer mean the same.`;
    yield { rule: 'table-kind-changed', before: old.kind, after: next.kind, message };
  }
  for (const list of KEY_LISTS) {
    if (!changed.has(list) || (old[list] && next[list])) continue;
    const message = next[list]
      ? `${list} is now collected.`
      : `${list} is no longer collected. Nothing is known to be lost.`;
    yield { rule: 'collection-changed', before: old[list], after: next[list], message };
  }
  if (changed.has('primary_key') && old.primary_key && next.primary_key)
    yield judgePrimaryKey(old.primary_key, next.primary_key);
  if (changed.has('unique_keys') || changed.has('indexes')) yield* judgeUniqueKeysAndIndexes(old, next);
  if (changed.has('foreign_keys') && old.foreign_keys && next.foreign_keys)
    yield* judgeForeignKeys(old.foreign_keys, next.foreign_keys);
  if (changed.has('replication')) {
    const message = `Replication went from ${describeReplication(old.replication)} to ${describeReplication(next.replication)}. The mirror's rows were placed by the old rule.`;
    yield { rule: 'replication-changed', before: old.replication, after: next.replication, message };
  }
}

/** Judges two normalized tables of one name. */
export function* judgeTable(old: Table, next: Table): Generator<Verdict> {
  yield* judgeColumns(pairByName(old.columns, next.columns));
  yield* judgeOutline(old, next);
}
