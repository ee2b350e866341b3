import type { Table } from '../../declaration/types.ts';
import { describeType } from '../../diff/describe.ts';
import type { Description } from '../description.ts';
import { incomingRelationships, type Relationship } from '../relationships.ts';
import { columnNotes, gapFacts, keyMarker, sourceFacts, tableFacts, tallySchema, tallyTable } from '../words/schema.ts';
import { code, document, factList, prose, section, table as markdownTable } from './syntax.ts';

function tableBlocks(table: Table, incoming?: readonly Relationship[]): string[] {
  const marksOf = keyMarker(table);
  const rows = table.columns.map((column) => [
    String(column.ordinal),
    code(column.name),
    prose(describeType(column)),
    column.nullable ? 'yes' : 'no',
    marksOf(column).join(' '),
    code(column.source_name),
    code(column.source_type),
    prose(columnNotes(column)),
  ]);
  const spelling = table.source_name === table.name ? '' : `, named ${code(table.source_name)} at the source`;
  return [
    `## ${code(table.name)}`,
    `A ${prose(tallyTable(table))}${spelling}.`,
    markdownTable(['#', 'Column', 'Type', 'Nullable', 'Key', 'Source name', 'Source type', 'Notes'], rows),
    factList(tableFacts(table, incoming)),
  ];
}

export function showMarkdown(description: Description): string {
  const incoming = incomingRelationships(description.relationships);
  return document([
    `# Schema of ${code(description.file)}`,
    `${tallySchema(description)}.`,
    factList(sourceFacts(description)),
    ...section('## Not described here', factList(gapFacts(description), prose)),
    ...description.tables.flatMap((table) => tableBlocks(table, incoming.get(table.name))),
  ]);
}
