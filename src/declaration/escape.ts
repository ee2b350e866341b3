import { SchemasnapError } from '../common/errors.ts';
import { unicodeEscape } from '../common/text.ts';
import type { Layout } from './layout.ts';

// Each escape takes some 20 bytes of heap while it is replaced.
const MAX_LENGTH = 16 * 2 ** 20;

/** What the layout escapes and `JSON.stringify` doesn't. In JSON, these occur only inside strings. */
function extraUnits(layout: Layout): string {
  if (layout.includes('dotnet-escape')) return String.raw`<>&'+\x60\x7f-\uffff`;
  return (
    (layout.includes('raw-separators') ? '' : String.raw`\u2028\u2029`) +
    (layout.includes('html-escape') ? '<>&' : '') +
    (layout.includes('ascii-escape') ? String.raw`\x80-\uffff` : '')
  );
}

const dotnetStyle = (escape: string): string => `\\u${escape.slice(2).toUpperCase()}`;

/** Turns what `JSON.stringify` wrote into what the layout's producer writes. */
export function escaperFor(layout: Layout): (json: string) => string {
  const isDotnet = layout.includes('dotnet-escape');
  const extra = new RegExp(`[${extraUnits(layout)}]`, 'g');
  const respell = (escape: string): string => {
    // Go reads half a surrogate pair as the replacement character.
    if (escape.startsWith('\\ud')) return '\ufffd';
    if (!isDotnet) return escape;
    return escape === '\\"' ? '\\u0022' : escape.length > 2 ? dotnetStyle(escape) : escape;
  };
  const escapeUnit = isDotnet ? (unit: string): string => dotnetStyle(unicodeEscape(unit)) : unicodeEscape;
  return (json) => {
    if (json.length > MAX_LENGTH) {
      throw new SchemasnapError(
        'input',
        'too-large',
        'One table, or the source, takes more than the limit of 16 MiB to hash. Check that it is the right file.',
      );
    }
    return (json.includes('\\') ? json.replace(/\\(?:u....|.)/g, respell) : json).replace(extra, escapeUnit);
  };
}
