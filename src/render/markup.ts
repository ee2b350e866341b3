import { unicodeEscape, visible } from '../common/text.ts';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

/** Text for XML or HTML, as content or as a quoted attribute. XML can't hold U+FFFE or U+FFFF in any form. */
export function escapeMarkup(text: string): string {
  return visible(text).replace(/[&<>"'\ufffe\uffff]/g, (mark) => ENTITIES[mark] ?? unicodeEscape(mark));
}
