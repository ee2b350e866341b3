// One table in a diagram.
import { counted, html } from './dom.ts';
import type { ColumnView, Status, TableView } from './model.ts';
import { sign } from './parts.ts';

// These match styles/diagram.css.
const HEAD = 30;
const ROW = 21;
const CHARACTER = 7.25;

const MAX_ROWS = 10;
const WIDTHS = { least: 146, most: 320 };

type Row = [name: string, type: string, marks: string, status: Status];

export interface Box {
  element: HTMLElement;
  width: number;
  height: number;
  /** How far below the top a column's row is, or the heading if it has no row. */
  offsetOf(column: string | undefined): number;
}

/** All the columns of a small table, and otherwise the changed ones and the keys. */
function chooseRows({ columns }: TableView, isBrief: boolean, linked: ReadonlySet<string>): ColumnView[] {
  if (!isBrief && columns.length <= MAX_ROWS) return columns;
  const chosen = new Set([
    ...columns.filter(([, , , status]) => status !== ''),
    ...columns.filter(([name]) => linked.has(name)),
    ...columns.filter(([, , marks]) => !isBrief && marks !== ''),
  ]);
  return [...chosen].slice(0, MAX_ROWS).sort((a, b) => a[4] - b[4]);
}

function row([name, type, marks, status]: Row): HTMLElement {
  return html(
    'div',
    { class: `row ${status}`, title: `${name} ${type} ${marks}` },
    sign(status) || html('span', 'mark', marks.slice(0, 2)),
    html('span', 'label', name),
    html('span', 'type', type),
  );
}

/** `linked` are the columns at which a line ends. */
export function tableBox(
  table: TableView,
  options: { isBrief: boolean; linked: ReadonlySet<string>; href?: string },
): Box {
  const { isBrief, linked, href } = options;
  // A brief box is narrow too: it gives a type only where that is news.
  const rows = chooseRows(table, isBrief, linked).map(([name, type, marks, status]): Row => [
    name,
    isBrief && status === '' ? '' : type,
    marks,
    status,
  ]);
  const hidden = table.columns.length + (table.omittedRows ?? 0) - rows.length;
  const element = html(
    href ? 'a' : 'div',
    { class: `box ${table.status}`, ...(href && { href }) },
    html(
      'div',
      { class: 'head', title: table.name },
      html('span', 'label', table.name),
      table.kind === 'view' && html('span', 'type', 'view'),
      sign(table.status),
    ),
    rows.map(row),
    hidden > 0 && html('div', 'row more', counted(hidden, rows.length > 0 ? 'more column' : 'column')),
  );
  const characters = Math.max(
    table.name.length + 2,
    ...rows.map(([name, type]) => name.length + type.length * 0.92 + 1),
  );
  return {
    element,
    width: Math.min(Math.max(Math.ceil(characters * CHARACTER) + 46, WIDTHS.least), WIDTHS.most),
    height: HEAD + ROW * (rows.length + (hidden > 0 ? 1 : 0)) + 2,
    offsetOf(column) {
      const index = rows.findIndex(([name]) => name === column);
      return index === -1 ? HEAD / 2 : HEAD + ROW * (index + 0.5) + 1;
    },
  };
}
