// The body of a `fleet` report: each release, with a card for each of its shapes.
import { diagram } from './diagram.ts';
import { html } from './dom.ts';
import type { Fact, FleetView, ReleaseView, ShapeView } from './model.ts';
import { changedTables, MAX_BOXES } from './neighbours.ts';
import { badge, changeGrid, changeMatches, grid, notesSection } from './parts.ts';
import { searchBox, type Matcher } from './search.ts';

// A closed card costs nothing until it is opened.
const OPEN_AT_FIRST = 6;

/** A shape whose changes match keeps all its installations. Otherwise it keeps those that match themselves. */
function narrow(shape: ShapeView, matches: Matcher): ShapeView[] {
  const installations = shape.installations.filter((cells) => matches(...cells));
  if (matches(shape.hash, shape.label) || shape.changes.some((change) => changeMatches(change, matches)))
    return [shape];
  return installations.length > 0 ? [{ ...shape, installations }] : [];
}

function shapeCard(shape: ShapeView, headings: readonly string[], isOpen: boolean): HTMLElement {
  const { hash, kind, label, tally, installations, changes, graph } = shape;
  const card = html(
    'details',
    `shape card ${kind}`,
    html('summary', {}, badge(kind, label), html('strong', {}, tally), html('span', 'code quiet', hash)),
  );
  const fill = (): void => {
    const shown = installations.some((cells) => cells.at(-1)) ? headings : headings.slice(0, -1);
    const rows = grid(shown, installations, (cells) =>
      html(
        'tr',
        {},
        shown.map((_, at) => html('td', at < 2 ? 'name' : 'quiet', cells[at])),
      ),
    );
    const isCut = changedTables(changes).length > MAX_BOXES;
    const caption = isCut
      ? `The first ${MAX_BOXES} changed tables.`
      : 'The changed tables and their nearest neighbours.';
    card.append(
      html(
        'div',
        'body',
        rows,
        changes.length > 0 && changeGrid(changes),
        graph.tables.length > 0 && diagram(graph, { caption }),
      ),
    );
  };
  card.open = isOpen;
  if (isOpen) fill();
  else card.addEventListener('toggle', fill, { once: true });
  return card;
}

/** A bar in which each shape has its share of the installations. */
function shares({ shapes }: ReleaseView): HTMLElement {
  const parts = shapes.map(({ kind, label, tally, installations }) => {
    const part = html('span', { class: kind, title: `${label}: ${tally}` });
    part.style.flexGrow = String(installations.length);
    return part;
  });
  return html('div', 'shares', parts);
}

export function fleetView({ releases, installationHeadings }: FleetView, notes: readonly Fact[]): HTMLElement {
  const results = html('div');
  const draw = (matches?: Matcher): void => {
    let opened = 0;
    const sections = releases.flatMap((release) => {
      const shapes =
        !matches || matches(release.name) ? release.shapes : release.shapes.flatMap((shape) => narrow(shape, matches));
      const cards = shapes.map((shape) => {
        const isOfInterest = matches !== undefined || shape.kind !== 'unchanged';
        return shapeCard(shape, installationHeadings, isOfInterest && opened++ < OPEN_AT_FIRST);
      });
      const title = html('div', 'title', html('h2', {}, release.name), html('span', 'quiet', release.summary));
      return cards.length === 0 ? [] : html('section', 'release', title, shares(release), cards);
    });
    results.replaceChildren(
      html('div', {}, sections.length > 0 ? sections : html('p', { role: 'status' }, 'Nothing matches.')),
    );
  };
  draw();
  return html(
    'main',
    'fleet',
    searchBox('Search venues, devices, files and changes', draw),
    results,
    notesSection(notes),
  );
}
