import type { Layout } from '../declaration/layout.ts';
import { fold } from '../declaration/names.ts';
import type { Shape } from '../declaration/types.ts';
import { diff } from '../diff/diff.ts';
import type { Diff } from '../diff/types.ts';
import { rankShapes } from './baseline.ts';
import { isIdentity } from './history.ts';
import type { FleetShape, Installation, Release, Sighting } from './types.ts';

export type ReleaseName = Pick<Release, 'product' | 'product_version'>;

export function releaseOf({ source }: Shape): ReleaseName {
  return { product: fold(source.product), product_version: fold(source.product_version) };
}

export function describeRelease({ product, product_version }: ReleaseName): string {
  const part = (text: string, noun: string): string => (isIdentity(text) ? text : `(${text || 'no'} ${noun})`);
  return `${part(product, 'product')} ${part(product_version, 'version')}`;
}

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
  const { groups, choice } = rankShapes(installations, shapes);
  const { schema_hash: baseline_hash, file: baseline_file } = given ?? groups[0]![0]!;
  const baseline = shapes.get(baseline_hash)!;

  const judged = groups.map((members): FleetShape => {
    const { schema_hash } = members[0]!;
    const { change_kind, changes } = compare(baseline, shapes.get(schema_hash)!, layout);
    return { schema_hash, files: members.map(({ file }) => file), installations: members, change_kind, changes };
  });
  return {
    ...releaseOf(baseline),
    baseline_hash,
    baseline_choice: given ? 'given' : choice,
    baseline_file,
    shapes: judged.sort((a, b) => KIND_ORDER.indexOf(a.change_kind) - KIND_ORDER.indexOf(b.change_kind)),
  };
}
