import { describeRelease } from '../../fleet/release.ts';
import { isModified } from '../../fleet/survey.ts';
import type { Fleet, FleetShape, Release } from '../../fleet/types.ts';
import { tallyChanges } from '../words/diff.ts';
import {
  explainBaseline,
  fleetRemarks,
  fleetVerdict,
  INSTALLATION_HEADINGS,
  installationCells,
  shortHash,
  tallyInstallations,
  tallyRelease,
} from '../words/fleet.ts';
import { changeTable } from './diff.ts';
import { code, document, prose, section, table } from './syntax.ts';

function shapeBlocks({ schema_hash, change_kind, installations, changes }: FleetShape): string[] {
  const rows = installations.map((installation) => installationCells(installation).map(prose));
  return [
    `### Shape ${code(shortHash(schema_hash))}: ${change_kind}`,
    table(INSTALLATION_HEADINGS, rows),
    changeTable(changes),
  ];
}

function releaseBlocks(release: Release): string[] {
  const rows = release.shapes.map((shape) => [
    code(shortHash(shape.schema_hash)),
    tallyInstallations([shape]),
    isModified(shape) ? `**${shape.change_kind}**: ${tallyChanges(shape.changes)}` : 'the baseline',
  ]);
  return [
    `## ${prose(describeRelease(release))}`,
    `${tallyRelease(release)}. ${prose(explainBaseline(release))}`,
    table(['Shape', 'Installations', 'Result'], rows),
    ...release.shapes.filter(isModified).flatMap(shapeBlocks),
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
