import { closest, distance } from 'fastest-levenshtein';
import { quoted } from './text.ts';

const MAX_NAME_LENGTH = 128;

/** The candidate that `name` is most likely a slip or a new spelling of, if any is near enough. */
export function nearest(name: string, candidates: readonly string[]): string | undefined {
  const comparable = candidates.filter((candidate) => candidate.length <= MAX_NAME_LENGTH);
  if (comparable.length === 0 || name.length > MAX_NAME_LENGTH) return undefined;
  const wanted = name.toLowerCase();
  const lowercased = comparable.map((candidate) => candidate.toLowerCase());
  const best = closest(wanted, lowercased);
  return distance(wanted, best) <= Math.max(name.length, best.length) / 2
    ? comparable[lowercased.indexOf(best)]
    : undefined;
}

/** A sentence to append to a message, or `''`. */
export function didYouMean(name: string, candidates: readonly string[]): string {
  const suggestion = nearest(name, candidates);
  return suggestion === undefined ? '' : ` Did you mean ${quoted(suggestion)}?`;
}
