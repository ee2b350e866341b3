// Two shapes as one picture: the new one, with what it lost put back and each change marked.
import type { ForeignKey, Table } from '../../declaration/types.ts';
import type { Change, Rule } from '../../diff/types.ts';
import { relationshipsOf, type Relationship } from '../relationships.ts';
import type { ChangeView, Link, Status, TableView } from './page/model.ts';
import { linkView, tableView, type ColumnRow } from './views.ts';

const STATUSES: Partial<Record<Rule, Status>> = {
  'table-added': 'added',
  'table-removed': 'removed',
  'column-added': 'added',
  'column-removed': 'removed',
};

export interface Overlay {
  names: string[];
  links: Link[];
  view(name: string, incoming?: readonly Relationship[]): TableView | undefined;
}

const byName = <T extends { name: string }>(items: readonly T[]): Map<string, T> =>
  new Map(items.map((item) => [item.name, item]));

/** Changes come with the breaking ones first, so the first is the worst. */
function tableStatus([worst]: readonly Change[]): Status {
  if (!worst) return '';
  return (worst.column === undefined && STATUSES[worst.rule]) || worst.kind;
}

function columnRows(old: Table, next: Table, changes: readonly Change[]): ColumnRow[] {
  const worst = new Map(changes.toReversed().map((change) => [change.column, change]));
  const [before, after] = [byName(old.columns), byName(next.columns)];
  const gone = old.columns.filter(({ name }) => !after.has(name) && worst.has(name));
  return [...gone, ...next.columns]
    .sort((a, b) => a.ordinal - b.ordinal)
    .map((column) => {
      const change = worst.get(column.name);
      return change
        ? { column, status: STATUSES[change.rule] ?? change.kind, was: before.get(column.name) }
        : { column };
    });
}

function linksOf(table: Table, changes: readonly Change[]): Link[] {
  const keysOf = (rule: Rule): ForeignKey[] =>
    changes.filter((change) => change.rule === rule).map(({ before, after }) => (before ?? after) as ForeignKey);
  const status = tableStatus(changes);
  const inherited = status === 'added' || status === 'removed' ? status : '';
  const added = byName(keysOf('foreign-key-added'));
  return [
    ...relationshipsOf([table]).map((key) => linkView(key, added.has(key.name) ? 'added' : inherited)),
    ...relationshipsOf([{ ...table, foreign_keys: keysOf('foreign-key-removed') }]).map((key) =>
      linkView(key, 'removed'),
    ),
  ];
}

/** The tables are normalized. Only `changes` are marked, so one that was ignored doesn't show. */
export function overlay(old: readonly Table[], next: readonly Table[], changes: readonly Change[]): Overlay {
  const changesByTable = Map.groupBy(changes, ({ table }) => table);
  const before = byName(old);
  const tables = byName([...old.filter(({ name }) => changesByTable.has(name)), ...next]);
  return {
    names: [...tables.keys()],
    links: [...tables.values()].flatMap((table) => linksOf(table, changesByTable.get(table.name) ?? [])),
    view(name, incoming) {
      const [table, own] = [tables.get(name), changesByTable.get(name)];
      if (!table) return undefined;
      if (!own) return tableView(table, incoming);
      return tableView(table, incoming, tableStatus(own), columnRows(before.get(name) ?? table, table, own));
    },
  };
}

export function changeView({ kind, rule, table, column, message }: Change): ChangeView {
  return { kind, rule, table, column, message };
}
