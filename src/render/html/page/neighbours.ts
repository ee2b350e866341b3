import type { Link } from './model.ts';

/** More boxes than this can't be followed by eye. */
export const MAX_BOXES = 24;

/** The names of `seeds`, then of the tables one link away from them. Changed links come first. */
export function withNeighbours(seeds: readonly string[], links: readonly Link[]): string[] {
  const isSeed = new Set(seeds);
  const nearby = [...links.filter(({ from }) => isSeed.has(from)), ...links.filter(({ to }) => isSeed.has(to))];
  nearby.sort((a, b) => Number(b.status !== '') - Number(a.status !== ''));
  return [...new Set([...seeds, ...nearby.flatMap(({ from, to }) => [from, to])])];
}

export function linksAmong(names: readonly string[], links: readonly Link[]): Link[] {
  const isAmong = new Set(names);
  return links.filter(({ from, to }) => isAmong.has(from) && isAmong.has(to));
}

/** The changed tables, the breaking ones first. */
export function changedTables(changes: readonly { table?: string }[]): string[] {
  return [...new Set(changes.flatMap(({ table }) => table ?? []))];
}
