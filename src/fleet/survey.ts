import { SchemasnapError } from '../common/errors.ts';
import { compareBytes, counted, quoted } from '../common/text.ts';
import type { Layout } from '../declaration/layout.ts';
import { listNames } from '../sources/selection.ts';
import { findFiles } from './find.ts';
import { separateHistory } from './history.ts';
import { describeRelease, judgeRelease, releaseOf } from './release.ts';
import { ShapeStore } from './shapes.ts';
import type { Fleet, FleetShape, Release, Sighting, Survey, Unreadable } from './types.ts';

export interface FleetOptions {
  /** Declaration files, each the reference for its own release. */
  baselines?: readonly string[];
  /** Judge a device's earlier files too. */
  everyFile?: boolean;
  layout?: Layout;
  onProgress?: (activity: string) => void;
}

export const isModified = ({ change_kind }: FleetShape): boolean => change_kind !== 'unchanged';

function nothingToCompare([first, ...others]: readonly Unreadable[]): SchemasnapError {
  const more = others.length > 0 ? `\n${counted(others.length, 'other file')} can't be read either.` : '';
  const message = first
    ? first.message + more
    : 'No .json or .json.gz file is there. Give a folder of declarations, or name the files.';
  return new SchemasnapError('input', 'no-declarations', message);
}

/** Puts 9.2 before 10.0. */
const sortable = (version: string): string => version.replace(/\d+/g, (digits) => digits.padStart(20, '0'));

const byRelease = (a: Release, b: Release): number =>
  compareBytes(a.product, b.product) || compareBytes(sortable(a.product_version), sortable(b.product_version));

async function readAll(
  paths: readonly string[],
  store: ShapeStore,
  { onProgress }: FleetOptions,
): Promise<Pick<Fleet, 'unreadable' | 'skipped'> & { sightings: Sighting[] }> {
  const { files, unreadable, skipped } = findFiles(paths);
  const sightings: Sighting[] = [];
  for (const [index, file] of files.entries()) {
    if (index % 25 === 0) onProgress?.(`Reading file ${index + 1} of ${files.length}`);
    try {
      sightings.push(await store.read(file));
    } catch (error) {
      if (!(error instanceof SchemasnapError)) throw error;
      unreadable.push({ file, message: error.message });
    }
  }
  if (sightings.length === 0) throw nothingToCompare(unreadable);
  return { sightings, unreadable, skipped };
}

/** Groups the declarations in files and folders by release and shape, and compares each shape with its release's baseline. */
export async function surveyFleet(paths: readonly string[], options: FleetOptions = {}): Promise<Survey> {
  const { layout = [] } = options;
  const store = new ShapeStore(layout);
  const { shapes } = store;
  const releaseKey = ({ schema_hash }: Sighting): string => JSON.stringify(releaseOf(shapes.get(schema_hash)!));
  const releaseName = ({ schema_hash }: Sighting): string => describeRelease(releaseOf(shapes.get(schema_hash)!));

  const baselines = new Map<string, Sighting>();
  for (const file of options.baselines ?? []) {
    const baseline = await store.read(file);
    const first = baselines.getOrInsert(releaseKey(baseline), baseline);
    if (first.schema_hash !== baseline.schema_hash) {
      const message = `${first.file} and ${file} are different baselines for ${quoted(releaseName(first))}. Keep one.`;
      throw new SchemasnapError('input', 'baseline-conflict', message);
    }
  }

  const { sightings, ...unread } = await readAll(paths, store, options);
  const { current, superseded } = options.everyFile
    ? { current: sightings, superseded: [] }
    : separateHistory(sightings);
  const groups = Map.groupBy(current, releaseKey);

  const stray = baselines.values().find((baseline) => !groups.has(releaseKey(baseline)));
  if (stray) {
    const present = listNames(Array.from(groups.values(), ([member]) => releaseName(member!)));
    const message = `The baseline ${stray.file} is of ${quoted(releaseName(stray))}, which no installation runs. They run ${present}. "schemasnap discover" sets a release with --product and --product-version.`;
    throw new SchemasnapError('input', 'baseline-unmatched', message);
  }

  options.onProgress?.('Comparing the shapes');
  const releases = Array.from(groups, ([key, members]) => judgeRelease(members, baselines.get(key), shapes, layout));
  return { fleet: { releases: releases.sort(byRelease), superseded, ...unread }, shapes };
}
