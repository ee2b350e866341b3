/** The last part of a path or URL, for a title. */
export const shortLabel = (label: string): string => label.split('?', 1)[0]!.split(/[/\\]/).findLast(Boolean) ?? label;
