// A device may have left several files over time. Its latest one says what it is now.
import type { Installation, Sighting } from './types.ts';

/** `discover` writes "unknown" where it was given no identity. */
export const isIdentity = (id: string | null | undefined): boolean => Boolean(id) && id !== 'unknown';

/** Date.parse would make a guess at other text, in the local time zone. */
const timeOf = ({ captured_at }: Sighting): number =>
  /^\d{4}-\d\d-\d\d[T ]\d\d:.*(Z|[+-]\d\d:\d\d)$/i.test(captured_at) ? Date.parse(captured_at) : NaN;

/** Equal for the files of one device. A file that names none is its own key. */
function deviceOf(sighting: Sighting): string | Sighting {
  const { venue_id, device_id } = sighting;
  return isIdentity(venue_id) && isIdentity(device_id) ? JSON.stringify([venue_id, device_id]) : sighting;
}

/** A file is set aside only when it is certain that a later one is from the same device. */
export function separateHistory(sightings: readonly Sighting[]): { current: Installation[]; superseded: Sighting[] } {
  const devices = Map.groupBy(sightings, (sighting) =>
    Number.isNaN(timeOf(sighting)) ? sighting : deviceOf(sighting),
  );

  const current = new Map<Sighting, Installation>();
  for (const history of devices.values()) {
    history.sort((a, b) => timeOf(b) - timeOf(a));
    const newest = history[0]!;
    const earlier = history.filter((sighting) => timeOf(sighting) < timeOf(newest));
    for (const latest of history.slice(0, history.length - earlier.length)) {
      const lastOther = earlier.findIndex(({ schema_hash }) => schema_hash !== latest.schema_hash);
      const [after, by] = [earlier[lastOther]?.captured_at, (earlier[lastOther - 1] ?? latest).captured_at];
      current.set(latest, after === undefined ? latest : { ...latest, changed: { after, by } });
    }
  }
  return {
    current: sightings.flatMap((sighting) => current.get(sighting) ?? []),
    superseded: sightings.filter((sighting) => !current.has(sighting)),
  };
}

/** Installations that don't name their venue count as a venue each. */
export function countVenues(installations: readonly Installation[]): number {
  return new Set(installations.map((each) => (isIdentity(each.venue_id) ? each.venue_id : each))).size;
}

/** Copies of one file count as one device. */
export function countDevices(installations: readonly Installation[]): number {
  return new Set(installations.map(deviceOf)).size;
}
