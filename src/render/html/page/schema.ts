// The body of a `show` or `diff` report: a list of tables, beside an overview or one table.
import { counted, html, type Child } from './dom.ts';
import type { Fact, SchemaView, TableView } from './model.ts';
import { badge, changeGrid, changeMatches, factList, notesSection, section, STATUSES } from './parts.ts';
import { neighbourDiagram, overviewDiagram } from './schema-diagrams.ts';
import { searchBox, type Matcher } from './search.ts';
import { columnGrid, listItem, tableGrid, tableMatches } from './tables.ts';

export function schemaView(schema: SchemaView, notes: readonly Fact[]): HTMLElement {
  const { tables, changes } = schema;
  const addresses = new Map(tables.map(({ name }) => [name, `#table=${encodeURIComponent(name)}`]));
  const linkTo = (name: string): string | undefined => addresses.get(name);
  const [list, main] = [html('div', 'tables'), html('main')];
  let matches: Matcher | undefined;
  const isFound = (table: TableView): boolean => !matches || tableMatches(table, matches);
  /** Redraws the part of the view that depends on the search. */
  let refresh: () => void;

  const searchable = (draw: () => Child): HTMLElement => {
    const holder = html('div');
    refresh = () => holder.replaceChildren(draw() || '');
    refresh();
    return holder;
  };

  const overview = (): Child[] => {
    const picture = overviewDiagram(schema, linkTo);
    const found = (): Child => {
      const matching = changes.filter((change) => !matches || changeMatches(change, matches));
      const title = matches ? `${counted(matching.length, 'change')} found` : 'Changes';
      return section(title, matching.length > 0 && changeGrid(matching, linkTo));
    };
    const listed = (): Child => {
      const matching = tables.filter(isFound);
      return section('Tables', matching.length > 0 ? tableGrid(matching, linkTo) : 'Nothing matches.');
    };
    const nothing = html('p', 'quiet', 'No relationships are declared. Choose a table for its details.');
    return [
      section('Relationships', picture || nothing),
      searchable(changes.length > 0 ? found : listed),
      notesSection(notes),
    ];
  };

  const detail = (table: TableView): Child[] => {
    const { name, sourceName, kind, status, columnCount, facts } = table;
    const own = changes.filter((change) => change.table === name);
    const picture = neighbourDiagram(schema, name, linkTo);
    const spelling = sourceName === name ? '' : `, named ${sourceName} at the source`;
    return [
      html(
        'div',
        'title',
        html('h2', {}, name),
        status !== '' && badge(status, STATUSES[status][1]),
        html('span', 'quiet', `A ${kind} of ${counted(columnCount, 'column')}${spelling}`),
      ),
      own.length > 0 && section('Changes', changeGrid(own)),
      picture && section('Relationships', picture),
      section(
        'Columns',
        searchable(() => columnGrid(table, matches)),
      ),
      section('Keys and replication', factList(facts, 'keys card')),
    ];
  };

  const chosen = (): TableView | undefined => {
    const name = new URLSearchParams(location.hash.slice(1)).get('table');
    return tables.find((table) => table.name === name);
  };
  const markChosen = (): void => {
    const table = chosen();
    const address = table ? linkTo(table.name) : '#';
    for (const link of list.children) link.ariaCurrent = link.getAttribute('href') === address ? 'page' : null;
  };
  const drawList = (): void => {
    const items = tables.filter(isFound).map((table) => listItem(table, linkTo(table.name)!, matches));
    const tally = matches ? `${items.length} of ${tables.length} match` : `${tables.length} in all`;
    list.replaceChildren(
      html('a', { href: '#', class: 'overview' }, 'Overview'),
      html('p', { role: 'status' }, `Tables: ${tally}`),
    );
    for (const item of items) list.append(item);
    markChosen();
  };
  const drawMain = (): void => {
    const table = chosen();
    main.replaceChildren(...(table ? detail(table) : overview()).map((child) => child || ''));
    markChosen();
  };

  const search = searchBox('Search tables and columns', (matcher) => {
    matches = matcher;
    drawList();
    refresh();
  });
  addEventListener('hashchange', () => {
    drawMain();
    if (main.getBoundingClientRect().top < 0) main.scrollIntoView();
  });
  drawList();
  drawMain();
  return html('div', 'columns', html('nav', { 'aria-label': 'Tables' }, search, list), main);
}
