// An entity relationship diagram in Mermaid's syntax.
import type { Note } from '../common/notes.ts';
import { grouped, visible } from '../common/text.ts';
import type { Column, Table } from '../declaration/types.ts';
import { describeType } from '../diff/describe.ts';
import type { Description } from './description.ts';
import type { Relationship } from './relationships.ts';
import { keyMarker } from './words/schema.ts';

const DEFAULT_MAX_TEXT_SIZE = 50_000;

// Quoted text is still read as Markdown, HTML and directives, and "direction LR" is a statement wherever it stands.
const UNSAFE_IN_QUOTES = /[^\p{L}\p{M}\p{N}_, ]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|(?<=direction) /giu;

function quote(text: string): string {
  return `"${visible(text.trim() === '' ? '(blank)' : text).replace(UNSAFE_IN_QUOTES, (mark) => `#${mark.codePointAt(0)};`)}"`;
}

/** An attribute's name and type can't be quoted, and PK, FK and UK are keywords there. */
function word(text: string, unsafe: RegExp): string {
  const safe = text.replace(unsafe, '_').replace(/_+/g, '_').replace(/^_|_$/g, '');
  return /^(?![pfu]k\b)[a-z\u00c0-\uffff]/i.test(safe) ? safe : `_${safe}`;
}

function attribute(column: Column, marks: readonly string[]): string {
  const name = word(column.name, /[^\p{L}\p{M}\p{N}_]|[\x80-\xbf]/gu);
  const type = word(describeType(column), /[^\w(),*]/g);
  // A name that had to change is given exactly in the comment.
  return ['   ', type, name, marks.join(', '), name === column.name ? '' : quote(column.name)]
    .filter(Boolean)
    .join(' ');
}

function entity(table: Table): string[] {
  const marksOf = keyMarker(table);
  return [`  ${quote(table.name)} {`, ...table.columns.map((column) => attribute(column, marksOf(column))), '  }'];
}

function line({ table, columns, referenced_table, optional, one_to_one }: Relationship): string {
  const ends = `${optional ? '|o' : '||'}--${one_to_one ? 'o|' : 'o{'}`;
  return `  ${quote(referenced_table)} ${ends} ${quote(table)} : ${quote(columns.join(', '))}`;
}

export function renderMermaid({ tables, relationships }: Description): string {
  return `${['erDiagram', ...tables.flatMap(entity), ...relationships.map(line)].join('\n')}\n`;
}

export function mermaidNotes(diagram: string): Note[] {
  if (diagram.length <= DEFAULT_MAX_TEXT_SIZE) return [];
  const reason = `Mermaid draws up to ${grouped(DEFAULT_MAX_TEXT_SIZE)} characters by default, and this has ${grouped(diagram.length)}`;
  return [{ reason, subject: 'choose fewer tables with --table, or use --format html' }];
}
