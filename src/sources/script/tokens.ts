// PostgreSQL's lexical rules, as far as finding the end of a statement needs them.
import { ScriptFault } from './fault.ts';

export type TokenKind = 'blank' | 'word' | 'identifier' | 'string' | 'other';

const BLANK = /[ \t\n\f\v\ufeff]+|--[^\n]*/y;
const WORD = /[a-z_\u0080-\uffff][\w$\u0080-\uffff]*/iy;
const NUMBER = /\d+/y;
const DOLLAR_TAG = /\$(?:[a-z_\u0080-\uffff][\w\u0080-\uffff]*)?\$/iy;
const COMMENT_EDGE = /\/\*|\*\//g;
const STRING_EDGE = /''|'/g;
const ESCAPE_STRING_EDGE = /\\.|''|'/gs;
const IDENTIFIER_EDGE = /""|"/g;

function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
}

const unclosed = (at: number, what: string): ScriptFault =>
  new ScriptFault(at, `This ${what} is never closed. Check its end, and that the file is whole.`);

function endOfComment(text: string, start: number): number {
  for (let depth = 1, at = start + 2; ;) {
    const edge = matchAt(COMMENT_EDGE, text, at);
    if (edge === undefined) throw unclosed(start, 'comment');
    at = COMMENT_EDGE.lastIndex;
    depth += edge === '/*' ? 1 : -1;
    if (depth === 0) return at;
  }
}

/** An edge of two characters is an escape. */
function endOfQuoted(text: string, start: number, edges: RegExp): number {
  for (let at = start + 1; ; at = edges.lastIndex) {
    const edge = matchAt(edges, text, at);
    if (edge === undefined) throw unclosed(start, 'quote');
    if (edge.length === 1) return edges.lastIndex;
  }
}

/** The token that starts at `at`. `hasEscapes` says that a backslash escapes in a plain string too. */
export function nextToken(text: string, at: number, hasEscapes: boolean): [kind: TokenKind, end: number] {
  const first = text[at]!;
  if (first === "'") return ['string', endOfQuoted(text, at, hasEscapes ? ESCAPE_STRING_EDGE : STRING_EDGE)];
  if (first === '"') return ['identifier', endOfQuoted(text, at, IDENTIFIER_EDGE)];
  if ((first === 'e' || first === 'E') && text[at + 1] === "'")
    return ['string', endOfQuoted(text, at + 1, ESCAPE_STRING_EDGE)];
  if (text.startsWith('/*', at)) return ['blank', endOfComment(text, at)];

  const tag = first === '$' ? matchAt(DOLLAR_TAG, text, at) : undefined;
  if (tag !== undefined) {
    const close = text.indexOf(tag, at + tag.length);
    if (close === -1) throw unclosed(at, 'dollar quote');
    return ['string', close + tag.length];
  }
  if (matchAt(BLANK, text, at)) return ['blank', BLANK.lastIndex];
  if (matchAt(WORD, text, at)) return ['word', WORD.lastIndex];
  return ['other', matchAt(NUMBER, text, at) ? NUMBER.lastIndex : at + 1];
}
