import { cutToBytes, exceedsBytes } from '../common/text.ts';
import { sha256 } from '../declaration/canonical.ts';
import { LIMITS } from '../declaration/limits.ts';
import { canonicalSpelling } from '../declaration/names.ts';

/** `text`, cut to fit `limit` bytes with a suffix that `seed` decides. */
export function withHashSuffix(text: string, limit: number, seed: string): string {
  const suffix = `_${sha256([seed]).slice(0, 8)}`;
  return cutToBytes(text, limit - suffix.length) + suffix;
}

/**
 * Distinct canonical names for the source names of one scope. `chosen` has those that a scheme or an earlier
 * declaration fixed. No name depends on the order of the list, unless a source name is repeated.
 */
export function canonicalNames(sourceNames: readonly string[], chosen: readonly (string | undefined)[] = []): string[] {
  const names = sourceNames.map((sourceName, index) => chosen[index] ?? canonicalSpelling(sourceName));
  const fits = (name: string): boolean => !exceedsBytes(name, LIMITS.nameBytes);
  const taken = new Set(names);
  if (taken.size === names.length && names.every(fits)) return names;

  const owners = new Map<string, number | undefined>();
  for (const [name, rivals] of Map.groupBy(names.keys(), (index) => names[index]!)) {
    const sole = rivals.length === 1 ? rivals[0] : undefined;
    owners.set(
      name,
      sole ??
        rivals.find((index) => chosen[index] !== undefined) ??
        rivals.find((index) => sourceNames[index] === name),
    );
  }

  const occurrences = new Map<string, number>();
  return names.map((name, index) => {
    const sourceName = sourceNames[index]!;
    const occurrence = (occurrences.get(sourceName) ?? 0) + 1;
    occurrences.set(sourceName, occurrence);
    if (owners.get(name) === index && fits(name)) return name;

    let suffixed = withHashSuffix(
      name,
      LIMITS.nameBytes,
      occurrence === 1 ? sourceName : `${sourceName}\0${occurrence}`,
    );
    while (taken.has(suffixed)) suffixed = withHashSuffix(name, LIMITS.nameBytes, suffixed);
    taken.add(suffixed);
    return suffixed;
  });
}
