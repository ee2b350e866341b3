// Words for a fleet that the formats share. They are raw text, which each format escapes.
import { counted, grouped } from '../../common/text.ts';
import type { ChangeKind } from '../../diff/types.ts';
import { countDevices, countVenues } from '../../fleet/history.ts';
import { isModified } from '../../fleet/survey.ts';
import type { Fleet, FleetShape, Installation, Release } from '../../fleet/types.ts';
import { tallyChanges } from './diff.ts';

const installationsOf = (shapes: readonly FleetShape[]): Installation[] => shapes.flatMap((each) => each.installations);
const shapesOf = ({ releases }: Fleet): FleetShape[] => releases.flatMap(({ shapes }) => shapes);

export const shortHash = (schemaHash: string): string => schemaHash.slice(0, 12);

export function tallyInstallations(shapes: readonly FleetShape[]): string {
  const installations = installationsOf(shapes);
  return `${counted(countDevices(installations), 'device')} at ${counted(countVenues(installations), 'venue')}`;
}

export function tallyRelease({ shapes }: Release): string {
  return `${tallyInstallations(shapes)}, ${counted(shapes.length, 'shape')}`;
}

const isAlone = ({ baseline_choice }: Release): boolean => baseline_choice === 'alone';

/** What a shape is called, and the kind of change whose colour it takes. */
export function shapeVerdict(release: Release, shape: FleetShape): { kind: ChangeKind; label: string } {
  if (isAlone(release)) return { kind: 'initial', label: 'not compared' };
  return { kind: shape.change_kind, label: isModified(shape) ? shape.change_kind : 'baseline' };
}

export function tallyShape(shape: FleetShape): string {
  return tallyInstallations([shape]) + (isModified(shape) ? `; ${tallyChanges(shape.changes)}` : '');
}

export function explainBaseline({ baseline_choice, baseline_file, shapes }: Release): string {
  if (baseline_choice === 'given') return `The baseline is ${baseline_file}.`;
  if (baseline_choice === 'alone')
    return 'No other venue runs this release. To judge it, give a stock declaration as --baseline.';
  if (baseline_choice === 'tie')
    return `No shape is the commonest, so the baseline is a guess: the one most like the rest, or else the smallest, as in ${baseline_file}. To choose another, use --baseline.`;
  return `The baseline is the ${shapes.length === 1 ? 'only' : 'commonest'} shape, as in ${baseline_file}.`;
}

export function fleetVerdict(fleet: Fleet): { kind: ChangeKind; label: string; text: string } {
  const shapes = shapesOf(fleet);
  const modified = shapes.filter(isModified);
  const unread = fleet.unreadable.length > 0 ? `; ${counted(fleet.unreadable.length, 'file')} can't be read` : '';
  if (fleet.releases.every(isAlone))
    return { kind: 'initial', label: 'none compared', text: tallyInstallations(shapes) + unread };
  const alone = countDevices(installationsOf(fleet.releases.filter(isAlone).flatMap((release) => release.shapes)));
  const unjudged = (alone > 0 ? `; ${counted(alone, 'device')} not compared` : '') + unread;
  if (modified.length === 0)
    return { kind: 'unchanged', label: 'none modified', text: tallyInstallations(shapes) + unjudged };
  const breaking = countDevices(installationsOf(modified.filter(({ change_kind }) => change_kind === 'breaking')));
  const [some, all] = [installationsOf(modified), installationsOf(shapes)];
  const share = `${grouped(countDevices(some))} of ${counted(countDevices(all), 'device')}, at ${counted(countVenues(some), 'venue')}`;
  return {
    kind: breaking > 0 ? 'breaking' : 'compatible',
    label: 'modified',
    text: `${share}; ${breaking ? grouped(breaking) : 'none'} with breaking changes${unjudged}`,
  };
}

export const INSTALLATION_HEADINGS = ['Venue', 'Device', 'Captured', 'File', 'History'];

export function installationCells({ venue_id, device_id, captured_at, changed, file }: Installation): string[] {
  return [venue_id, device_id, captured_at, file, changed ? `changed between ${changed.after} and ${changed.by}` : ''];
}

export function fleetRemarks(fleet: Fleet): string[] {
  const misclaimed = shapesOf(fleet).flatMap(({ schema_hash, installations }) =>
    installations.filter(({ claimed_hash }) => claimed_hash !== schema_hash),
  );
  const remarks: string[] = [];
  if (fleet.superseded.length > 0) {
    remarks.push(
      `Each device is judged by its latest file, which sets aside ${counted(fleet.superseded.length, 'earlier file')}. To judge them all, use --every-file.`,
    );
  }
  if (fleet.skipped[0]) {
    remarks.push(
      `Only .json and .json.gz files are read from a folder, which leaves out ${counted(fleet.skipped.length, 'file')}, such as ${fleet.skipped[0]}. To judge one, name it.`,
    );
  }
  if (misclaimed[0]) {
    remarks.push(
      `The claimed digest is not the computed one in ${counted(misclaimed.length, 'file')}, such as ${misclaimed[0].file}. "schemasnap verify" looks for the cause.`,
    );
  }
  return remarks;
}
