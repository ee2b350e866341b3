// Which tables a diagram shows, so that it stays readable however many there are.
import { diagram } from './diagram.ts';
import { counted, type Child } from './dom.ts';
import type { SchemaView, TableView } from './model.ts';
import { changedTables, MAX_BOXES, withNeighbours } from './neighbours.ts';
import type { LinkTo } from './parts.ts';

/** For a table that a key names, but that is not in the report. */
const outsider = (name: string): TableView => ({
  name,
  sourceName: name,
  kind: 'table',
  status: '',
  columnCount: 0,
  columns: [],
  facts: [],
});

function draw(
  { tables, links }: SchemaView,
  names: readonly string[],
  options: { caption: string; focus?: string; linkTo: LinkTo },
): Child {
  const chosen = names.slice(0, MAX_BOXES).map((name) => tables.find((table) => table.name === name) ?? outsider(name));
  return chosen.length > 0 && diagram({ tables: chosen, links }, options);
}

export function neighbourDiagram(schema: SchemaView, focus: string, linkTo: LinkTo, lead: string = ''): Child {
  const links = schema.links.filter(({ from, to }) => from === focus || to === focus);
  if (links.length === 0) return undefined;
  const names = withNeighbours([focus], links);
  const share = names.length > MAX_BOXES ? `${MAX_BOXES - 1} of ` : '';
  return draw({ ...schema, links }, names, {
    caption: `${lead}${focus} and ${share}its ${counted(names.length - 1, 'neighbour')}.`,
    focus,
    linkTo,
  });
}

function mostConnected({ links, tables }: SchemaView): string {
  const degrees = new Map<string, number>();
  for (const name of links.flatMap(({ from, to }) => [from, to])) degrees.set(name, (degrees.get(name) ?? 0) + 1);
  return tables
    .map(({ name }) => name)
    .reduce((best, name) => ((degrees.get(name) ?? 0) > (degrees.get(best) ?? 0) ? name : best));
}

export function overviewDiagram(schema: SchemaView, linkTo: LinkTo): Child {
  const changed = changedTables(schema.changes);
  const related = schema.links.flatMap(({ from, to }) => [to, from]);
  const names = [...new Set([...changed, ...related])];
  if (names.length <= MAX_BOXES) {
    const isPartial = schema.tables.some(({ name }) => !names.includes(name));
    const caption = isPartial ? 'Tables with no relationship are not drawn.' : 'Choose a table for its details.';
    return draw(schema, names, { caption, linkTo });
  }
  if (changed.length === 0)
    return neighbourDiagram(schema, mostConnected(schema), linkTo, 'Choose any table to see around it. Here: ');

  const nearby = withNeighbours(changed, schema.links);
  const caption =
    changed.length >= MAX_BOXES
      ? `${MAX_BOXES} of the ${counted(changed.length, 'changed table')}. Choose any table to see around it.`
      : `The changed tables and ${nearby.length > MAX_BOXES ? 'some of ' : ''}their neighbours.`;
  return draw(schema, nearby, { caption, linkTo });
}
