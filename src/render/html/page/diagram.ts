import type { End } from './arrange.ts';
import { tableBox } from './box.ts';
import { button, html, svg } from './dom.ts';
import { place } from './layout.ts';
import type { Graph, Link, Status } from './model.ts';
import { sign, STATUSES, type LinkTo } from './parts.ts';

// Dagre's time grows faster than the number of lines, and a web of more can't be read anyway.
const MAX_LINES = 120;
const BRIEF_FROM = 10;
const SMALLEST_READABLE = 0.7;

interface DiagramOptions {
  caption: string;
  focus?: string;
  linkTo?: LinkTo;
}

const describeLink = ({ name, from, columns, to, referencedColumns }: Link): string =>
  `${name}: ${from} (${columns.join(', ')}) to ${to} (${referencedColumns.join(', ')})`;

function legend({ tables, links }: Graph): HTMLElement[] {
  const used = new Set([
    ...tables.flatMap(({ status, columns }) => [status, ...columns.map((column) => column[3])]),
    ...links.map(({ status }) => status),
  ]);
  return Object.entries(STATUSES)
    .filter(([status]) => used.has(status as Status))
    .map(([status, [, meaning]]) => html('span', 'legend', sign(status as Status), meaning));
}

/** A window on `canvas` that fits its width until someone zooms. */
function zoomable(canvas: HTMLElement, width: number, height: number, focus?: HTMLElement): [HTMLElement, HTMLElement] {
  const frame = html('div', 'frame', canvas);
  const viewport = html('div', { class: 'viewport', tabindex: 0 }, frame);
  let scale = 1;
  const zoom = (wanted: number): void => {
    scale = Math.min(Math.max(wanted, 0.1), 2);
    canvas.style.transform = `scale(${scale})`;
    Object.assign(frame.style, { width: `${Math.floor(width * scale)}px`, height: `${Math.ceil(height * scale)}px` });
  };
  const fitting = (): number => Math.min(viewport.clientWidth / width, 1);

  // Its size is known only once it is on the page.
  const observer = new ResizeObserver(() => {
    if (viewport.clientWidth === 0) return;
    observer.disconnect();
    zoom(Math.max(fitting(), SMALLEST_READABLE));
    if (focus)
      viewport.scrollTo(
        focus.offsetLeft * scale - viewport.clientWidth / 3,
        focus.offsetTop * scale - viewport.clientHeight / 3,
      );
  });
  observer.observe(viewport);
  Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  zoom(1);
  const controls = html(
    'span',
    'zoom',
    button('−', 'Zoom out', () => zoom(scale / 1.25)),
    button('+', 'Zoom in', () => zoom(scale * 1.25)),
    button('Fit', 'Fit the width', () => zoom(fitting())),
  );
  return [viewport, controls];
}

export function diagram({ tables, links: allLinks }: Graph, { caption, focus, linkTo }: DiagramOptions): HTMLElement {
  const indexOf = new Map(tables.map(({ name }, index) => [name, index]));

  const drawable = allLinks.filter(({ from, to }) => indexOf.has(from) && indexOf.has(to));
  const links = drawable.sort((a, b) => Number(b.status !== '') - Number(a.status !== '')).slice(0, MAX_LINES);

  const boxes = tables.map((table) => {
    const linked = links.flatMap((link) => [
      ...(link.from === table.name ? link.columns : []),
      ...(link.to === table.name ? link.referencedColumns : []),
    ]);
    const isBrief = table.name !== focus && (tables.length >= BRIEF_FROM || focus !== undefined);
    return tableBox(table, { isBrief, linked: new Set(linked), href: linkTo?.(table.name) });
  });
  const endAt = (table: string, [column]: readonly string[]): End => {
    const box = indexOf.get(table)!;
    return { box, offset: boxes[box]!.offsetOf(column) };
  };
  const lines = links.map((link) => ({
    parent: endAt(link.to, link.referencedColumns),
    child: endAt(link.from, link.columns),
    isOneToOne: link.isOneToOne,
  }));

  const { width, height, frames, paths } = place(boxes, lines);

  const strokes = links.map((link, index) =>
    svg('path', { d: paths[index]!, class: `link ${link.status}` }, [svg('title', {}, [describeLink(link)])]),
  );
  boxes.forEach(({ element }, index) => {
    const frame = frames[index]!;
    Object.assign(element.style, { left: `${frame.x}px`, top: `${frame.y}px`, width: `${frame.width}px` });
    const own = strokes.filter((_, at) => lines[at]!.parent.box === index || lines[at]!.child.box === index);
    element.addEventListener('pointerenter', () => own.forEach((stroke) => stroke.classList.add('lit')));
    element.addEventListener('pointerleave', () => own.forEach((stroke) => stroke.classList.remove('lit')));
  });
  const focused = boxes[tables.findIndex(({ name }) => name === focus)]?.element;
  focused?.classList.add('focus');

  const canvas = html(
    'div',
    'canvas',
    svg('svg', { width, height }, [...strokes].reverse()),
    boxes.map(({ element }) => element),
  );
  const [viewport, controls] = zoomable(canvas, width, height, focused);
  const omitted =
    drawable.length > links.length ? ` ${links.length} of ${drawable.length} relationships are drawn.` : '';
  return html(
    'figure',
    'diagram card',
    viewport,
    html('figcaption', {}, html('span', 'caption', caption + omitted), legend({ tables, links }), controls),
  );
}
