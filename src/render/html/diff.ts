import { compareBytes } from '../../common/text.ts';
import { normalize } from '../../declaration/normalize.ts';
import type { Table } from '../../declaration/types.ts';
import type { LoadedSource } from '../../sources/load.ts';
import type { Comparison } from '../comparison.ts';
import { withoutCredentials } from '../description.ts';
import { incomingRelationships, relationshipsOf } from '../relationships.ts';
import { comparisonFacts, comparisonNotes, tallyDiff } from '../words/diff.ts';
import { htmlDocument } from './document.ts';
import { shortLabel } from './labels.ts';
import { changeView, overlay } from './overlay.ts';

const tablesOf = ({ declaration }: LoadedSource): Table[] => normalize(declaration).tables.map(withoutCredentials);

function titleOf({ old, next }: Comparison): string {
  if (!old) return shortLabel(next.label);
  const short = [old.label, next.label].map(shortLabel);
  return (short[0] === short[1] ? [old.label, next.label] : short).join(' → ');
}

export function diffHtml(comparison: Comparison): string {
  const { diff, old, next } = comparison;
  const tables = tablesOf(next);
  const incoming = incomingRelationships(relationshipsOf(tables));
  const both = overlay(old ? tablesOf(old) : [], tables, diff.changes);
  return htmlDocument({
    report: 'Schema comparison',
    title: titleOf(comparison),
    verdict: { kind: diff.change_kind, label: diff.change_kind },
    summary: tallyDiff(diff),
    facts: comparisonFacts(comparison),
    notes: comparisonNotes(comparison),
    content: {
      tables: both.names.sort(compareBytes).map((name) => both.view(name, incoming.get(name))!),
      links: both.links,
      changes: diff.changes.map(changeView),
    },
  });
}
