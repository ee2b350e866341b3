import { visible } from '../../common/text.ts';

// One very long name must not pad every row.
const MAX_PADDING = 64;

type Paint = (text: string) => string;

/** Lines of aligned cells. Cells are raw text, `paints` colour them by column, and a column that is all empty goes. */
export function grid(
  rows: readonly (readonly string[])[],
  indent: string,
  paints: readonly (Paint | undefined)[] = [],
): string {
  const shown = rows.map((row) => row.map(visible));
  const widths = (shown[0] ?? []).map((_, at) =>
    Math.min(
      MAX_PADDING,
      shown.reduce((width, row) => Math.max(width, row[at]!.length), 0),
    ),
  );
  const line = (row: readonly string[]): string =>
    row.reduce((text, cell, at) => {
      const width = widths[at]!;
      return width === 0
        ? text
        : text + (paints[at]?.(cell) ?? cell) + ' '.repeat(Math.max(width - cell.length, 0) + 2);
    }, indent);
  return shown.map((row) => `${line(row).trimEnd()}\n`).join('');
}
