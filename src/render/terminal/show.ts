import { visible } from '../../common/text.ts';
import type { Table } from '../../declaration/types.ts';
import { describeType } from '../../diff/describe.ts';
import type { Description } from '../description.ts';
import { incomingRelationships, type Relationship } from '../relationships.ts';
import { columnNotes, gapFacts, keyMarker, sourceFacts, tableFacts, tallySchema, tallyTable } from '../words/schema.ts';
import { color } from './color.ts';
import { grid } from './grid.ts';

function renderTable(table: Table, incoming?: readonly Relationship[]): string {
  const marksOf = keyMarker(table);
  // The source's spelling is shown for every column or for none, so that the cells line up.
  const isRespelled = table.columns.some(({ name, source_name }) => name !== source_name);
  const rows = table.columns.map((column) => [
    String(column.ordinal),
    column.name,
    describeType(column),
    column.nullable ? 'null' : 'not null',
    marksOf(column).join(' '),
    isRespelled ? column.source_name : '',
    column.source_type,
    columnNotes(column),
  ]);
  const spelling = table.source_name === table.name ? '' : `, ${visible(table.source_name)} at the source`;
  return (
    `\n${color.bold(visible(table.name))} ${color.dim(`(${visible(tallyTable(table))}${spelling})`)}\n` +
    grid(rows, '  ', [color.dim, undefined, color.cyan, undefined, color.yellow, color.dim, color.dim]) +
    grid(tableFacts(table, incoming), '  ', [color.dim])
  );
}

export function renderShow(description: Description): string {
  const incoming = incomingRelationships(description.relationships);
  const gaps = gapFacts(description).map(
    ([label, value]) => `${color.yellow(`${visible(label)}:`)} ${visible(value)}\n`,
  );
  return [
    `${color.bold(visible(description.file))}: ${tallySchema(description)}\n`,
    grid(sourceFacts(description), '  ', [color.dim]),
    gaps.length > 0 ? `\n${gaps.join('')}` : '',
    ...description.tables.map((table) => renderTable(table, incoming.get(table.name))),
  ].join('');
}
