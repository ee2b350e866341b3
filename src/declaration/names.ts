import { exceedsBytes } from '../common/text.ts';
import { LIMITS } from './limits.ts';

const PLAIN_NAME = /^[a-z0-9_$]{1,63}$/;
const MAY_COMPOSE = /[^\0-\u02ff]/;
// Normalizing a run of marks takes quadratic time. No valid name has room for this many.
const ENDLESS_MARKS = /\p{M}{64}/u;
// Go's unicode.IsSpace. Unlike trim(), it takes U+0085 and leaves U+FEFF.
const SPACE = /\p{White_Space}/u;

export function nfc(name: string): string {
  return MAY_COMPOSE.test(name) && !ENDLESS_MARKS.test(name) ? name.normalize() : name;
}

/** Go's lowercasing: one code point at a time, so these two don't get JavaScript's special cases. */
export function lowercase(text: string): string {
  return text.replaceAll('İ', 'i').replaceAll('Σ', 'σ').toLowerCase();
}

/** How `dialect`, `product` and `product_version` are hashed. */
export function fold(text: string | null | undefined): string {
  if (!text) return '';
  let start = 0;
  let end = text.length;
  while (start < end && SPACE.test(text[start]!)) start++;
  while (end > start && SPACE.test(text[end - 1]!)) end--;
  return lowercase(text.slice(start, end));
}

/** A source's name in the contract's alphabet. The result may still be too long. */
export function canonicalSpelling(sourceName: string): string {
  if (PLAIN_NAME.test(sourceName)) return sourceName;
  return nfc(lowercase(nfc(sourceName))).replace(/[^\p{L}\p{M}\p{Nd}_$]+/gu, '_') || '_';
}

export function isCanonicalName(name: string): boolean {
  if (PLAIN_NAME.test(name)) return true;
  const composed = nfc(name);
  return !exceedsBytes(composed, LIMITS.nameBytes) && canonicalSpelling(composed) === composed;
}
