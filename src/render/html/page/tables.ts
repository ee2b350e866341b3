// Tables and their columns, as lists.
import { html } from './dom.ts';
import type { ColumnView, TableView } from './model.ts';
import { grid, sign, type LinkTo } from './parts.ts';
import type { Matcher } from './search.ts';

const MAX_HITS_SHOWN = 3;

const columnMatches = ([name, type, , , , , sourceName, sourceType, notes]: ColumnView, matches: Matcher): boolean =>
  matches(name, type, sourceName, sourceType, notes);

export const tableMatches = ({ name, sourceName, columns }: TableView, matches: Matcher): boolean =>
  matches(name, sourceName) || columns.some((column) => columnMatches(column, matches));

export function listItem(table: TableView, href: string, matches?: Matcher): HTMLElement {
  const hits = matches ? table.columns.filter((column) => columnMatches(column, matches)).map(([name]) => name) : [];
  const more = hits.length > MAX_HITS_SHOWN ? ` and ${hits.length - MAX_HITS_SHOWN} more` : '';
  return html(
    'a',
    { href, title: table.name, class: table.status },
    html('span', 'label', table.name),
    sign(table.status) || html('span', 'count', table.kind === 'view' ? 'view' : String(table.columnCount)),
    hits.length > 0 && html('span', 'hits', hits.slice(0, MAX_HITS_SHOWN).join(', ') + more),
  );
}

export function columnGrid({ columns }: TableView, matches?: Matcher): HTMLElement {
  return grid(['#', 'Column', 'Type', 'Nulls', 'Key', 'Source name', 'Source type', 'Notes'], columns, (column) => {
    const [name, type, marks, status, ordinal, nullability, sourceName, sourceType, notes] = column;
    return html(
      'tr',
      `${status} ${matches && columnMatches(column, matches) ? 'hit' : ''}`,
      html('td', 'quiet', sign(status) || String(ordinal)),
      html('td', 'name', name),
      html('td', 'code', type),
      html('td', 'quiet', nullability),
      html('td', 'mark', marks),
      html('td', 'code quiet', sourceName),
      html('td', 'code quiet', sourceType),
      html('td', 'wide remark', notes),
    );
  });
}

export function tableGrid(tables: readonly TableView[], linkTo: LinkTo): HTMLElement {
  const factOf = ({ facts }: TableView, wanted: string): string | undefined =>
    facts.find(([label]) => label === wanted)?.[1];
  return grid(['Name', 'Source name', 'Kind', 'Columns', 'Primary key', 'Replication'], tables, (table) =>
    html(
      'tr',
      {},
      html('td', 'name', html('a', { href: linkTo(table.name)! }, table.name)),
      html('td', 'code quiet', table.sourceName),
      html('td', 'quiet', table.kind),
      html('td', 'quiet', String(table.columnCount)),
      html('td', 'code', factOf(table, 'Primary key') ?? 'not collected'),
      html('td', 'quiet', factOf(table, 'Replication')?.split(' ')[0]),
    ),
  );
}
