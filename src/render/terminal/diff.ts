import { visible } from '../../common/text.ts';
import type { Change, ChangeKind, Diff } from '../../diff/types.ts';
import { tallyDiff } from '../words/diff.ts';
import { color } from './color.ts';

export const PAINT: Record<ChangeKind, (text: string) => string> = {
  initial: color.cyan,
  unchanged: color.green,
  compatible: color.green,
  breaking: color.red,
};

/** Changes by table. They arrive with the breaking ones first, so the tables that break come first too. */
export function renderChanges(changes: readonly Change[], indent: string = ''): string {
  const lines: string[] = [];
  for (const [table, group] of Map.groupBy(changes, (change) => change.table)) {
    lines.push(indent + color.bold(table === undefined ? '(source)' : visible(table)));
    for (const { kind, rule, column, message } of group) {
      const subject = column === undefined ? '' : `${color.bold(visible(column))}: `;
      lines.push(`${indent}  ${PAINT[kind](kind.padEnd(10))}  ${subject}${visible(message)} ${color.dim(`[${rule}]`)}`);
    }
  }
  return lines.map((line) => `${line}\n`).join('');
}

export function renderDiff(diff: Diff): string {
  const { change_kind, from_hash, to_hash, changes } = diff;
  const hashes = from_hash === null || from_hash === to_hash ? [to_hash] : [`from ${from_hash}`, `to   ${to_hash}`];
  const summary = [
    `${color.bold(PAINT[change_kind](change_kind))}: ${tallyDiff(diff)}`,
    ...hashes.map((line) => color.dim(`  ${line}`)),
  ];
  return `${changes.length > 0 ? `${renderChanges(changes)}\n` : ''}${summary.join('\n')}\n`;
}
