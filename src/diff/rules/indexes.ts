// Unique keys and indexes are judged together, since either can take over the other's guarantee.
import type { Index, Table, UniqueKey } from '../../declaration/types.ts';
import { differingKeys } from '../changes.ts';
import { describeColumns } from '../describe.ts';
import { guarantorAmong } from '../guarantors.ts';
import type { Verdict } from '../types.ts';

type Key = UniqueKey | Index;

const isIndex = (key: Key): key is Index => 'unique' in key;
const isUnique = (key: Key): boolean => !isIndex(key) || key.unique;

function describeKey(key: Key): string {
  const form = isIndex(key) ? (key.unique ? 'unique index' : 'index') : 'unique key';
  return `${form} ${key.name} ${describeColumns(key.columns)}`;
}

export function* judgeUniqueKeysAndIndexes(old: Table, next: Table): Generator<Verdict> {
  const lists = (['unique_keys', 'indexes'] as const).flatMap((list) =>
    old[list] && next[list] ? differingKeys<Key>(old[list], next[list]) : [],
  );
  const unexplained = new Set(lists.flatMap(({ gained }) => gained));
  const gainedLike = new Map(unexplained.values().map((key) => [`${isIndex(key)} ${key.name}`, key]));
  const newGuarantor = guarantorAmong([...unexplained].filter(isUnique));
  const primaryKey = { name: '', columns: next.primary_key ?? [] };
  const anyGuarantor = guarantorAmong(
    [...(next.indexes ?? []), ...(next.unique_keys ?? []), primaryKey].filter(isUnique),
  );

  for (const before of lists.flatMap(({ lost }) => lost)) {
    const namesake = gainedLike.get(`${isIndex(before)} ${before.name}`);
    const successor = isUnique(before) ? newGuarantor(before.columns) : undefined;
    const guarantor = isUnique(before) ? (successor ?? anyGuarantor(before.columns)) : undefined;
    const what = `The ${describeKey(before)}`;

    if (isUnique(before) && !guarantor) {
      if (namesake) unexplained.delete(namesake);
      const fate = namesake ? `is now the ${describeKey(namesake)}` : 'is gone';
      yield {
        rule: 'unique-key-removed',
        before,
        after: namesake,
        message: `${what} ${fate}. Nothing keeps those columns unique, so joins on them may repeat rows.`,
      };
    } else if (isIndex(before) && namesake) {
      unexplained.delete(namesake);
      yield { rule: 'index-changed', before, after: namesake, message: `${what} is now the ${describeKey(namesake)}.` };
    } else if (guarantor && (successor || !isIndex(before))) {
      unexplained.delete(guarantor);
      const by =
        guarantor === primaryKey ? `primary key ${describeColumns(primaryKey.columns)}` : describeKey(guarantor);
      yield {
        rule: 'key-redefined',
        before,
        after: guarantor,
        message: `${what} gave way to the ${by}, which guarantees no less.`,
      };
    } else {
      yield { rule: 'index-removed', before, message: `${what} is gone.` };
    }
  }
  for (const after of unexplained) {
    yield { rule: isIndex(after) ? 'index-added' : 'unique-key-added', after, message: `A new ${describeKey(after)}.` };
  }
}
