// Which of a release's shapes is likeliest to be the vendor's own.
import { compareBytes } from '../common/text.ts';
import { nfc } from '../declaration/names.ts';
import type { Shape, Table } from '../declaration/types.ts';
import { countColumns } from '../declaration/validation/sizes.ts';
import { countDevices, countVenues } from './history.ts';
import type { Installation, Release } from './types.ts';

interface Candidate {
  schemaHash: string;
  tables: Table[];
  members: Installation[];
  venues: number;
  devices: number;
}

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

/** The devices of a venue read one database (§9), so many tills in one venue don't outvote several venues. */
const byCommonness = (a: Candidate, b: Candidate): number => b.venues - a.venues || b.devices - a.devices;

/** Ranks shapes by how many columns set them apart from all the venues. A table that many share is counted once. */
function oddness(candidates: readonly Candidate[]): (candidate: Candidate) => number {
  const keysOf = ({ name: table, columns }: Table): string[] =>
    columns.map(({ name, source_type }) => nfc(`${table}\0${name}\0${source_type}`));
  const tables = new Map<Table, number>();
  for (const { tables: own, venues } of candidates)
    for (const table of own) tables.set(table, (tables.get(table) ?? 0) + venues);
  const holders = new Map<string, number>();
  for (const [table, venues] of tables)
    for (const key of keysOf(table)) holders.set(key, (holders.get(key) ?? 0) + venues);

  // A column sets a shape apart from the venues that lack it, and brings it nearer to those that have it.
  const all = sum(candidates.map(({ venues }) => venues));
  const scores = new Map<Table, number>();
  const scoreOf = (table: Table): number => sum(keysOf(table).map((key) => all - 2 * holders.get(key)!));
  return (candidate) => sum(candidate.tables.map((table) => scores.getOrInsertComputed(table, scoreOf)));
}

/** The installations of each shape, the likeliest first, and how sure that choice is. */
export function rankShapes(
  installations: readonly Installation[],
  shapes: ReadonlyMap<string, Shape>,
): { groups: Installation[][]; choice: Release['baseline_choice'] } {
  const candidates = Array.from(
    Map.groupBy(installations, ({ schema_hash }) => schema_hash),
    ([schemaHash, members]): Candidate => ({
      schemaHash,
      tables: shapes.get(schemaHash)!.tables,
      members,
      venues: countVenues(members),
      devices: countDevices(members),
    }),
  );
  const oddnessOf = oddness(candidates);
  const ranked = candidates
    .map((candidate) => ({ ...candidate, odd: oddnessOf(candidate), columns: countColumns(candidate.tables) }))
    // A site's own changes mostly add, so where all else is equal, the smaller is likelier.
    .sort(
      (a, b) =>
        byCommonness(a, b) || a.odd - b.odd || a.columns - b.columns || compareBytes(a.schemaHash, b.schemaHash),
    );

  const [first, second] = [ranked[0]!, ranked[1]];
  const isTie = second !== undefined && byCommonness(first, second) === 0;
  const isAlone = second === undefined && first.venues === 1;
  return { groups: ranked.map(({ members }) => members), choice: isAlone ? 'alone' : isTie ? 'tie' : 'commonest' };
}
