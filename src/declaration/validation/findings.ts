import { pointerKeys } from '../../common/json-pointer.ts';
import type { Position } from '../../common/json-text.ts';
import type { Declaration } from '../types.ts';
import type { Refusal } from '../withhold.ts';

/**
 * Every code, with its level. A `document` finding stops the sync, and an `object` finding can be withheld.
 * `place` is `object` inside a table and `document` elsewhere.
 */
export const FINDING_LEVELS = {
  'invalid-encoding': 'document',
  'malformed-json': 'document',
  'trailing-data': 'document',
  'body-too-large': 'document',
  'unknown-field': 'document',
  'wrong-type': 'document',
  'integer-spelling': 'document',
  'nul-character': 'document',
  'lone-surrogate': 'document',
  'unknown-format-version': 'document',
  'malformed-hash': 'document',
  'hash-mismatch': 'document',
  'invalid-timestamp': 'document',
  'empty-field': 'document',
  'unknown-dialect': 'document',
  'too-many-tables': 'document',
  'too-many-total-columns': 'document',
  'duplicate-table': 'document',
  'missing-field': 'place',
  'text-too-long': 'place',
  'credential-in-text': 'place',
  'invalid-name': 'object',
  'unknown-kind': 'object',
  'no-columns': 'object',
  'too-many-columns': 'object',
  'duplicate-column': 'object',
  'invalid-ordinal': 'object',
  'duplicate-ordinal': 'object',
  'unknown-type': 'object',
  'out-of-bounds': 'object',
  'credential-column': 'object',
  'key-list-missing': 'object',
  'empty-key': 'object',
  'duplicate-key': 'object',
  'undeclared-column': 'object',
  'repeated-key-column': 'object',
  'undeclared-table': 'object',
  'column-count-mismatch': 'object',
  'unknown-strategy': 'object',
  'missing-key-columns': 'object',
  'missing-replace-key': 'object',
} as const;

export type FindingCode = keyof typeof FINDING_LEVELS;

/** What a check reports. Its level and its table and column follow from the code and the path. */
export interface Fault {
  code: FindingCode;
  /** A JSON Pointer. */
  path: string;
  message: string;
}

export type Report = (code: FindingCode, path: string, message: string) => void;

export interface Finding extends Fault {
  level: 'document' | 'object';
  table?: string;
  /** Set when the fault is in a column's own declaration, so that withholding the column cures it. */
  column?: string;
  /** Where it is in the text, when text was validated. */
  position?: Position;
}

export function toFinding({ code, path, message }: Fault, declaration?: Declaration): Finding {
  const [root, tableIndex, list, columnIndex] = pointerKeys(path);
  const table = root === 'tables' ? declaration?.tables[Number(tableIndex)] : undefined;
  const column = list === 'columns' ? table?.columns[Number(columnIndex)] : undefined;
  const level = FINDING_LEVELS[code];
  const finding: Finding = { code, level: level === 'place' ? (table ? 'object' : 'document') : level, path, message };
  if (table) finding.table = table.name;
  if (column) finding.column = column.name;
  return finding;
}

/** Object-level findings as a 422 lists them. */
export function toRefusals(findings: readonly Finding[]): Refusal[] {
  return findings.map(({ table = '', column = '', message }) => ({ table, column, reason: message }));
}
