// Wording that several formats share. All of it is raw text, which each format escapes.
import { counted, grouped } from '../common/text.ts';
import type { Change, Diff } from '../diff/types.ts';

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
