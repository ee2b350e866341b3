import { redact } from './redact.ts';

const UNPRINTABLE = /[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029\ufeff]/gu;
const MAX_QUOTED_LENGTH = 80;
const MAX_REDACTED_LENGTH = 1024;

export function unicodeEscape(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** Shows control characters instead of sending them. */
export function visible(text: string): string {
  return /[^ -~]/.test(text) ? text.replace(UNPRINTABLE, unicodeEscape) : text;
}

/** A user's value, as a message shows it. A flag that lacks its value takes the source instead, so secrets are masked. */
export function quoted(text: string): string {
  const safe = /[:=]/.test(text) ? redact(text.slice(0, MAX_REDACTED_LENGTH)) : text;
  return `"${visible(safe.length > MAX_QUOTED_LENGTH ? `${safe.slice(0, MAX_QUOTED_LENGTH)}…` : safe)}"`;
}

/** Thousands separators, without the cost of loading Intl. */
export function grouped(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function counted(count: number, singular: string, plural: string = `${singular}s`): string {
  return `${grouped(count)} ${count === 1 ? singular : plural}`;
}

/** UTF-8 byte order. It is code point order, so surrogates rank above the rest of the BMP. */
export function compareBytes(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  for (let index = 0; index < shared; index++) {
    if (a.charCodeAt(index) !== b.charCodeAt(index)) return a.codePointAt(index)! - b.codePointAt(index)!;
  }
  return a.length - b.length;
}

export function exceedsBytes(text: string, limit: number): boolean {
  return text.length * 3 > limit && Buffer.byteLength(text) > limit;
}

/** The longest start of `text` that fits in `limit` bytes of UTF-8. */
export function cutToBytes(text: string, limit: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(limit)).read);
}
