import { html } from './dom.ts';

export type Matcher = (...texts: (string | undefined)[]) => boolean;

/** Letter case and accents don't count: "ano" finds "AÑO". */
const plain = (text: string): string =>
  (/[^ -~]/.test(text) ? text.normalize('NFD').replace(/[\u0300-\u036f]/g, '') : text).toLowerCase();

/** `onSearch` gets no matcher when the box is empty. The "/" key leads to the box. */
export function searchBox(placeholder: string, onSearch: (matches?: Matcher) => void): HTMLInputElement {
  const input = html('input', { type: 'search', placeholder, 'aria-label': placeholder, spellcheck: 'false' });
  let pending = 0;
  input.addEventListener('input', () => {
    const query = plain(input.value.trim());
    const matches: Matcher = (...texts) => texts.some((text) => text !== undefined && plain(text).includes(query));
    cancelAnimationFrame(pending);
    pending = requestAnimationFrame(() => onSearch(query === '' ? undefined : matches));
  });
  document.addEventListener('keydown', (event) => {
    if (event.key !== '/' || event.target === input) return;
    event.preventDefault();
    input.focus();
  });
  return input;
}
