// The only way that this page makes content. Strings become text nodes, never markup.

export type Child = Node | string | false | undefined;

function fill<T extends Element>(
  element: T,
  attributes: Record<string, string | number>,
  children: readonly Child[],
): T {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of children) if (child) element.append(child);
  return element;
}

/** `attributes` may be just the class. */
export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: string | Record<string, string | number> = {},
  ...children: (Child | readonly Child[])[]
): HTMLElementTagNameMap[Tag] {
  return fill(
    document.createElement(tag),
    typeof attributes === 'string' ? { class: attributes } : attributes,
    children.flat(),
  );
}

export function svg(
  tag: string,
  attributes: Record<string, string | number>,
  children: readonly Child[] = [],
): SVGElement {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

export function button(label: string, title: string, onClick: () => void): HTMLButtonElement {
  const element = html('button', { type: 'button', title }, label);
  element.addEventListener('click', onClick);
  return element;
}

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
