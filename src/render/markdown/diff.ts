import type { Change } from '../../diff/types.ts';
import type { Comparison } from '../comparison.ts';
import { comparisonFacts, comparisonNotes, tallyDiff } from '../words/diff.ts';
import { code, document, factList, prose, section, table } from './syntax.ts';

export function changeTable(changes: readonly Change[]): string {
  return table(
    ['Kind', 'Table', 'Column', 'Change', 'Rule'],
    changes.map((change) => [
      change.kind === 'breaking' ? '**breaking**' : change.kind,
      change.table === undefined ? '(source)' : code(change.table),
      code(change.column ?? ''),
      prose(change.message),
      code(change.rule),
    ]),
  );
}

export function diffMarkdown(comparison: Comparison): string {
  const { diff } = comparison;
  return document([
    '# Schema comparison',
    `**${diff.change_kind}**: ${tallyDiff(diff)}.`,
    factList(comparisonFacts(comparison)),
    ...section('## Changes', changeTable(diff.changes)),
    ...section('## Notes', factList(comparisonNotes(comparison), prose)),
  ]);
}
