// Pieces that more than one view uses.
import { button, html, type Child } from './dom.ts';
import type { ChangeView, Fact, Status } from './model.ts';
import type { Matcher } from './search.ts';

/** The address of a table, where the page has one. */
export type LinkTo = (table: string) => string | undefined;

const ROWS_AT_ONCE = 200;

/** Each colour has a sign too, for those who can't tell colours apart. */
export const STATUSES: Record<Exclude<Status, ''>, [sign: string, meaning: string]> = {
  added: ['+', 'added'],
  removed: ['−', 'removed'],
  breaking: ['!', 'breaking change'],
  compatible: ['~', 'compatible change'],
};

export function sign(status: Status): Child {
  return status !== '' && html('span', { class: `sign ${status}`, title: STATUSES[status][1] }, STATUSES[status][0]);
}

export const badge = (kind: string, label: string = kind): HTMLElement => html('span', `badge ${kind}`, label);

export const section = (title: string, ...children: Child[]): HTMLElement =>
  html('section', {}, html('h2', {}, title), children);

export function factList(facts: readonly Fact[], style: string): HTMLElement {
  const items = facts.map(([label, value]) => html('div', {}, html('dt', {}, label), html('dd', {}, value)));
  return html('dl', style, items);
}

export function notesSection(notes: readonly Fact[]): Child {
  return notes.length > 0 && section('Notes', factList(notes, 'notes card'));
}

/** Rows are made a few hundred at a time, since a browser takes seconds over tens of thousands. */
export function grid<T>(headings: readonly string[], items: readonly T[], row: (item: T) => HTMLElement): HTMLElement {
  const body = html('tbody');
  const addRows = (): void => {
    body.append(...items.slice(body.rows.length, body.rows.length + ROWS_AT_ONCE).map(row));
    more.hidden = body.rows.length === items.length;
    more.textContent = `Show more (${(items.length - body.rows.length).toLocaleString('en')} left)`;
  };
  const more = button('', 'Show more rows', addRows);
  addRows();
  const head = html(
    'thead',
    {},
    html(
      'tr',
      {},
      headings.map((heading) => html('th', { scope: 'col' }, heading)),
    ),
  );
  return html('div', 'grid card', html('table', {}, head, body), more);
}

export const changeMatches = ({ kind, rule, table, column, message }: ChangeView, matches: Matcher): boolean =>
  matches(kind, rule, table, column, message);

export function changeGrid(changes: readonly ChangeView[], linkTo?: LinkTo): HTMLElement {
  return grid(['Kind', 'Where', 'Change', 'Rule'], changes, ({ kind, rule, table, column, message }) => {
    const place = table === undefined ? '(source)' : column === undefined ? table : `${table}.${column}`;
    const href = table === undefined ? undefined : linkTo?.(table);
    return html(
      'tr',
      {},
      html('td', {}, badge(kind)),
      html('td', 'name', href ? html('a', { href }, place) : place),
      html('td', 'wide', message),
      html('td', 'quiet', rule),
    );
  });
}
