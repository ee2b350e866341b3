import type { Description } from '../description.ts';
import { incomingRelationships } from '../relationships.ts';
import { gapFacts, sourceFacts, tallySchema } from '../words/schema.ts';
import { htmlDocument } from './document.ts';
import { shortLabel } from './labels.ts';
import { linkView, tableView } from './views.ts';

export function showHtml(description: Description): string {
  const { file, tables, relationships } = description;
  const incoming = incomingRelationships(relationships);
  return htmlDocument({
    report: 'Schema',
    title: shortLabel(file),
    summary: tallySchema(description),
    facts: [['Source', file], ...sourceFacts(description)],
    notes: gapFacts(description),
    content: {
      tables: tables.map((table) => tableView(table, incoming.get(table.name))),
      links: relationships.map((relationship) => linkView(relationship)),
      changes: [],
    },
  });
}
