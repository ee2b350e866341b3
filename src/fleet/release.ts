import { compareBytes } from '../common/text.ts';
import type { Layout } from '../declaration/layout.ts';
import { fold } from '../declaration/names.ts';
import type { Shape } from '../declaration/types.ts';
import { countColumns } from '../declaration/validation/sizes.ts';
import { diff } from '../diff/diff.ts';
import type { Diff } from '../diff/types.ts';
import { countDevices, countVenues } from './history.ts';
import type { FleetShape, Installation, Release, Sighting } from './types.ts';

export type ReleaseName = Pick<Release, 'product' | 'product_version'>;

export function releaseOf({ source }: Shape): ReleaseName {
  return { product: fold(source.product), product_version: fold(source.product_version) };
}

export function describeRelease({ product, product_version }: ReleaseName): string {
  return `${product || '(no product)'} ${product_version || '(no version)'}`;
}

interface Candidate {
  schemaHash: string;
  members: Installation[];
  venues: number;
  devices: number;
  columns: number;
}

/** The devices of a venue read one database (§9), so many tills in one venue don't outvote several venues. */
const byCommonness = (a: Candidate, b: Candidate): number => b.venues - a.venues || b.devices - a.devices;

/** A site's own changes mostly add, so of two shapes that are as common, the smaller is likelier to be the vendor's. */
const byLikelihood = (a: Candidate, b: Candidate): number =>
  byCommonness(a, b) || a.columns - b.columns || compareBytes(a.schemaHash, b.schemaHash);

/** Tables that the two share as objects are alike, and comparing them would be nearly all the work. */
function compare(baseline: Shape, shape: Shape, layout: Layout): Diff {
  const without = (side: Shape, other: Shape): Shape => ({
    ...side,
    tables: [...new Set(side.tables).difference(new Set(other.tables))],
  });
  const result = diff(without(baseline, shape), without(shape, baseline), { layout });
  // Under one layout, the order of the tables alone changes the digest.
  return result.change_kind === 'unchanged' ? diff(baseline, shape, { layout }) : result;
}

const KIND_ORDER = ['unchanged', 'breaking', 'compatible'];

/** Compares the installations of one release with `given`, or else with the commonest shape among them. */
export function judgeRelease(
  installations: readonly Installation[],
  given: Sighting | undefined,
  shapes: ReadonlyMap<string, Shape>,
  layout: Layout,
): Release {
  const candidates = Array.from(
    Map.groupBy(installations, ({ schema_hash }) => schema_hash),
    ([schemaHash, members]): Candidate => ({
      schemaHash,
      members,
      venues: countVenues(members),
      devices: countDevices(members),
      columns: countColumns(shapes.get(schemaHash)!.tables),
    }),
  ).sort(byLikelihood);
  const [commonest, runnerUp] = [candidates[0]!, candidates[1]];
  const isTie = runnerUp !== undefined && byCommonness(commonest, runnerUp) === 0;
  const { schema_hash: baseline_hash, file: baseline_file } = given ?? commonest.members[0]!;
  const baseline = shapes.get(baseline_hash)!;

  const judged = candidates.map(({ schemaHash, members }): FleetShape => {
    const { change_kind, changes } = compare(baseline, shapes.get(schemaHash)!, layout);
    return {
      schema_hash: schemaHash,
      files: members.map(({ file }) => file),
      installations: members,
      change_kind,
      changes,
    };
  });
  return {
    ...releaseOf(baseline),
    baseline_hash,
    baseline_choice: given ? 'given' : isTie ? 'tie' : 'commonest',
    baseline_file,
    shapes: judged.sort((a, b) => KIND_ORDER.indexOf(a.change_kind) - KIND_ORDER.indexOf(b.change_kind)),
  };
}
