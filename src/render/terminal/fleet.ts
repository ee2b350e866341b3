import { visible } from '../../common/text.ts';
import { describeRelease } from '../../fleet/release.ts';
import { isModified } from '../../fleet/survey.ts';
import type { Fleet, FleetShape, Release } from '../../fleet/types.ts';
import { tallyChanges } from '../words/diff.ts';
import {
  explainBaseline,
  fleetRemarks,
  fleetVerdict,
  installationCells,
  shortHash,
  tallyInstallations,
  tallyRelease,
} from '../words/fleet.ts';
import { color } from './color.ts';
import { PAINT, renderChanges } from './diff.ts';
import { grid } from './grid.ts';

function renderShape(shape: FleetShape): string {
  const { schema_hash, change_kind, changes, installations } = shape;
  const heading = (label: string): string =>
    `\n  ${color.bold(PAINT[change_kind](label))} ${color.dim(shortHash(schema_hash))}: ${tallyInstallations([shape])}`;
  if (!isModified(shape)) return `${heading('baseline')}\n`;
  return (
    `${heading(change_kind)}; ${tallyChanges(changes)}\n` +
    grid(installations.map(installationCells), '    ', [color.cyan, color.cyan, color.dim, color.dim]) +
    renderChanges(changes, '    ')
  );
}

function renderRelease(release: Release): string {
  return (
    `${color.bold(visible(describeRelease(release)))}: ${tallyRelease(release)}\n` +
    `  ${color.dim(visible(explainBaseline(release)))}\n${release.shapes.map(renderShape).join('')}\n`
  );
}

export function renderFleet(fleet: Fleet): string {
  const { kind, label, text } = fleetVerdict(fleet);
  return [
    ...fleet.releases.map(renderRelease),
    ...fleet.unreadable.map(({ message }) => `${color.red('unreadable:')} ${visible(message)}\n`),
    ...fleetRemarks(fleet).map((remark) => `${color.yellow('note:')} ${visible(remark)}\n`),
    `${color.bold(PAINT[kind](label))}: ${text}\n`,
  ].join('');
}
