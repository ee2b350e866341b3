// GitHub Flavored Markdown, in which a user's text stays text.
import { visible } from '../../common/text.ts';
import type { Fact } from '../words/facts.ts';

// A ticket system links mentions, addresses and issue numbers even when they are escaped, but not inside code.
const LINKABLE = /((?:@[\w./-]*\w|#\d)(?:[\w./@#-]*\w)?)/;
// An underscore inside a word is plain, and escaping it would make most names hard to read.
const MARKUP = /[\\`*[\]<>|~&$#]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|:(?=\/\/)|(?<=www)\./giu;

/** For the middle of a line. */
export function prose(text: string): string {
  return visible(text)
    .split(LINKABLE)
    .map((part, index) => (index % 2 === 1 ? `\`${part}\`` : part.replace(MARKUP, '\\$&')))
    .join('');
}

/** Parsers disagree on a pipe in a code span in a table, so a name that has one, or a backtick, is written as prose. */
export function code(text: string): string {
  return /[`|]|^\s*$/.test(text) ? prose(text) : `\`${visible(text)}\``;
}

/** Cells are Markdown already. A column that is all empty goes. */
export function table(headings: readonly string[], rows: readonly (readonly string[])[]): string {
  if (rows.length === 0) return '';
  const isUsed = headings.map((_, at) => rows.some((row) => row[at] !== ''));
  const line = (cells: readonly string[]): string => `| ${cells.filter((_, at) => isUsed[at]).join(' | ')} |`;
  return [headings, headings.map(() => '---'), ...rows].map(line).join('\n');
}

export function factList(facts: readonly Fact[], write: (value: string) => string = code): string {
  return facts.map(([label, value]) => `- **${prose(label.trim())}:** ${write(value)}`).join('\n');
}

/** A heading and its body, or nothing if the body is empty. */
export function section(heading: string, body: string): string[] {
  return body === '' ? [] : [heading, body];
}

export function document(blocks: readonly string[]): string {
  return `${blocks.filter((block) => block !== '').join('\n\n')}\n`;
}
