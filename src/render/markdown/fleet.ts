import { describeRelease } from '../../fleet/release.ts';
import type { Fleet, FleetShape, Release } from '../../fleet/types.ts';
import {
  explainBaseline,
  fleetRemarks,
  fleetVerdict,
  INSTALLATION_HEADINGS,
  installationCells,
  shapeVerdict,
  shortHash,
  tallyRelease,
  tallyShape,
} from '../words/fleet.ts';
import { changeTable } from './diff.ts';
import { code, document, prose, section, table } from './syntax.ts';

function shapeBlocks(release: Release, shape: FleetShape): string[] {
  const { kind, label } = shapeVerdict(release, shape);
  if (kind === 'unchanged') return [];
  const rows = shape.installations.map((installation) => installationCells(installation).map(prose));
  return [
    `### Shape ${code(shortHash(shape.schema_hash))}: ${label}`,
    table(INSTALLATION_HEADINGS, rows),
    changeTable(shape.changes),
  ];
}

function releaseBlocks(release: Release): string[] {
  const rows = release.shapes.map((shape) => [
    code(shortHash(shape.schema_hash)),
    `**${shapeVerdict(release, shape).label}**`,
    tallyShape(shape),
  ]);
  return [
    `## ${prose(describeRelease(release))}`,
    `${tallyRelease(release)}. ${prose(explainBaseline(release))}`,
    table(['Shape', 'Result', 'Installations'], rows),
    ...release.shapes.flatMap((shape) => shapeBlocks(release, shape)),
  ];
}

export function fleetMarkdown(fleet: Fleet): string {
  const { label, text } = fleetVerdict(fleet);
  return document([
    '# Fleet report',
    `**${label}**: ${text}.`,
    ...fleetRemarks(fleet).map(prose),
    ...fleet.releases.flatMap(releaseBlocks),
    ...section(
      '## Unreadable files',
      table(
        ['Problem'],
        fleet.unreadable.map(({ message }) => [prose(message)]),
      ),
    ),
  ]);
}
