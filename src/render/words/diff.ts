// Words for a diff that the formats share. They are raw text, which each format escapes.
import { counted, grouped } from '../../common/text.ts';
import type { Change, Diff } from '../../diff/types.ts';
import type { Comparison } from '../comparison.ts';
import { noteFacts, type Fact } from './facts.ts';

/** `message`, after the table and column that it is about. */
export function withSubject({ table, column }: { table?: string; column?: string }, message: string): string {
  if (table === undefined) return message;
  return `${table}${column === undefined ? '' : `.${column}`}: ${message}`;
}

export function tallyChanges(changes: readonly Change[]): string {
  const breaking = changes.filter(({ kind }) => kind === 'breaking').length;
  return `${counted(changes.length, 'change')}, ${breaking ? grouped(breaking) : 'none'} breaking`;
}

export function tallyDiff({ change_kind, changes, ignored }: Diff): string {
  if (change_kind === 'initial') return 'there is no earlier shape to compare with';
  if (change_kind === 'unchanged') return 'the two have one digest';
  return tallyChanges(changes) + (ignored ? `; ${grouped(ignored)} more ignored` : '');
}

export function comparisonFacts({ diff, old, next }: Comparison): Fact[] {
  if (!old || diff.from_hash === null)
    return [
      ['Source', next.label],
      ['Digest', diff.to_hash],
    ];
  return [
    ['From', old.label],
    ['Old digest', diff.from_hash],
    ['To', next.label],
    ['New digest', diff.to_hash],
  ];
}

/** What either side leaves out, which bears on what the comparison can see. */
export function comparisonNotes({ old, next }: Comparison): Fact[] {
  return [old, next].flatMap((side) =>
    side ? noteFacts(side.notes).map(([reason, subjects]): Fact => [`${side.label}: ${reason}`, subjects]) : [],
  );
}
