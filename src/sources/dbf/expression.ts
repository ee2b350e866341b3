// As much of FoxPro's expression language as it takes to tell which fields an index is on.
const NAME = String.raw`[\p{L}_][\p{L}\p{M}\p{N}_]*`;
const ALIAS = String.raw`(?:${NAME}(?:->|\.(?!(?:and|or|not)\.)))?`;
const SKIPPED = [
  String.raw`"[^"]*"|'[^']*'|\[[^\]]*\]|\{[^}]*\}`,
  String.raw`\.(?:[tfyn]|null|and|or|not)\.`,
  String.raw`(?:null|and|or|not)(?![\p{L}\p{N}_])`,
  String.raw`\d\w*`,
  String.raw`${NAME}\s*\(`,
  // The type in CAST(total AS I).
  String.raw`as\s+${NAME}`,
];
const TOKEN = new RegExp(`${SKIPPED.join('|')}|${ALIAS}(${NAME})`, 'giu');
const JOINED_NAMES = new RegExp(String.raw`^\s*${ALIAS}${NAME}(?:\s*\+\s*${ALIAS}${NAME})*\s*$`, 'iu');
// FoxPro accepts a function by its first four letters.
const DELETED = String.raw`[\s(]*dele(?:t|te|ted)?\s*\(\s*\)[\s)]*`;
const NOT_DELETED = new RegExp(
  String.raw`^(?:[\s(]*(?:\.not\.|not\b|!)${DELETED}|${DELETED}(?:==?\s*\.f\.|(?:<>|!=|#)\s*\.t\.)[\s)]*)$`,
  'i',
);

/** The names of the fields that an expression uses, in order. */
export function namesIn(expression: string): string[] {
  return Array.from(expression.matchAll(TOKEN), ([, name]) => name).filter((name) => name !== undefined);
}

/** Whether an expression is one field, or several joined by `+`. */
export const isJoinedNames = (expression: string): boolean => JOINED_NAMES.test(expression);

/** Whether an index with this FOR condition has every record that isn't deleted. */
export const coversLiveRecords = (filter: string): boolean => filter === '' || NOT_DELETED.test(filter);
