import { visible } from '../../common/text.ts';
import { describeRelease } from '../../fleet/release.ts';
import type { Fleet, FleetShape, Release } from '../../fleet/types.ts';
import {
  explainBaseline,
  fleetRemarks,
  fleetVerdict,
  installationCells,
  shapeVerdict,
  shortHash,
  tallyRelease,
  tallyShape,
} from '../words/fleet.ts';
import { color } from './color.ts';
import { PAINT, renderChanges } from './diff.ts';
import { grid } from './grid.ts';

function renderShape(release: Release, shape: FleetShape): string {
  const { kind, label } = shapeVerdict(release, shape);
  const heading = `\n  ${color.bold(PAINT[kind](label))} ${color.dim(shortHash(shape.schema_hash))}: ${tallyShape(shape)}\n`;
  if (kind === 'unchanged') return heading;
  return (
    heading +
    grid(shape.installations.map(installationCells), '    ', [color.cyan, color.cyan, color.dim, color.dim]) +
    renderChanges(shape.changes, '    ')
  );
}

function renderRelease(release: Release): string {
  return (
    `${color.bold(visible(describeRelease(release)))}: ${tallyRelease(release)}\n` +
    `  ${color.dim(visible(explainBaseline(release)))}\n${release.shapes.map((shape) => renderShape(release, shape)).join('')}\n`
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
