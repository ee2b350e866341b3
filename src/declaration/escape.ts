import { unicodeEscape } from '../common/text.ts';
import type { Layout } from './layout.ts';

const SHORT_FORMS: Record<string, string> = {
  '\\': '\\\\',
  '\b': '\\b',
  '\f': '\\f',
  '\n': '\\n',
  '\r': '\\r',
  '\t': '\\t',
};

function escapedUnits(layout: Layout): string {
  let units = String.raw`"\\\0-\x1f`;
  if (layout.includes('dotnet-escape')) return String.raw`${units}<>&'+\x60\x7f-\uffff`;
  if (!layout.includes('raw-separators')) units += String.raw`\u2028\u2029`;
  if (layout.includes('html-escape')) units += '<>&';
  if (layout.includes('ascii-escape')) units += String.raw`\x80-\uffff`;
  return units;
}

const goEscape = (unit: string): string => SHORT_FORMS[unit] ?? (unit === '"' ? '\\"' : unicodeEscape(unit));
const dotnetEscape = (unit: string): string => SHORT_FORMS[unit] ?? `\\u${unicodeEscape(unit).slice(2).toUpperCase()}`;

/** Gives the inside of a JSON string, as the layout escapes it. */
export function escaperFor(layout: Layout): (text: string) => string {
  const any = new RegExp(`[${escapedUnits(layout)}]`);
  const each = new RegExp(any, 'g');
  const escapeUnit = layout.includes('dotnet-escape') ? dotnetEscape : goEscape;
  return (text) => (any.test(text) ? text.replace(each, escapeUnit) : text);
}
