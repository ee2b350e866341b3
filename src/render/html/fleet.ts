import { counted } from '../../common/text.ts';
import { normalize } from '../../declaration/normalize.ts';
import type { Table } from '../../declaration/types.ts';
import type { Change } from '../../diff/types.ts';
import { describeRelease } from '../../fleet/release.ts';
import type { Release, Survey } from '../../fleet/types.ts';
import type { Fact } from '../words/facts.ts';
import {
  explainBaseline,
  fleetRemarks,
  fleetVerdict,
  INSTALLATION_HEADINGS,
  installationCells,
  shapeVerdict,
  shortHash,
  tallyInstallations,
  tallyRelease,
  tallyShape,
} from '../words/fleet.ts';
import { htmlDocument } from './document.ts';
import { changeView, overlay } from './overlay.ts';
import type { ColumnView, Graph, ReleaseView, TableView } from './page/model.ts';
import { changedTables, linksAmong, MAX_BOXES, withNeighbours } from './page/neighbours.ts';

/** Only what a box shows, so that the report grows with the changes and not with the schema. */
function forDiagram(table: TableView): TableView {
  const columns = table.columns
    .filter(([, , marks, status]) => marks !== '' || status !== '')
    .map(([name, type, marks, status, ordinal]): ColumnView => [name, type, marks, status, ordinal, '', '', '', '']);
  return { ...table, columns, omittedRows: table.columns.length - columns.length, facts: [] };
}

function changeGraph(baseline: readonly Table[], tables: readonly Table[], changes: readonly Change[]): Graph {
  const both = overlay(baseline, tables, changes);
  const names = withNeighbours(changedTables(changes), both.links).slice(0, MAX_BOXES);
  return {
    tables: names.flatMap((name) => both.view(name) ?? []).map(forDiagram),
    links: linksAmong(names, both.links),
  };
}

function releaseView(release: Release, shapes: Survey['shapes']): ReleaseView {
  const tablesOf = (schemaHash: string): Table[] => normalize(shapes.get(schemaHash)!).tables;
  const baseline = tablesOf(release.baseline_hash);
  return {
    name: describeRelease(release),
    summary: `${tallyRelease(release)}. ${explainBaseline(release)}`,
    shapes: release.shapes.map((shape) => ({
      hash: shortHash(shape.schema_hash),
      ...shapeVerdict(release, shape),
      tally: tallyShape(shape),
      installations: shape.installations.map(installationCells),
      changes: shape.changes.map(changeView),
      graph: changeGraph(baseline, tablesOf(shape.schema_hash), shape.changes),
    })),
  };
}

export function fleetHtml({ fleet, shapes }: Survey): string {
  const { text, ...verdict } = fleetVerdict(fleet);
  const all = fleet.releases.flatMap((release) => release.shapes);
  return htmlDocument({
    report: 'Fleet',
    title: `${tallyInstallations(all)}, on ${counted(fleet.releases.length, 'release')}`,
    verdict,
    summary: text,
    facts: [],
    notes: [
      ...fleet.unreadable.map(({ message }): Fact => ['Unreadable', message]),
      ...fleetRemarks(fleet).map((remark): Fact => ['Note', remark]),
    ],
    content: {
      installationHeadings: INSTALLATION_HEADINGS,
      releases: fleet.releases.map((release) => releaseView(release, shapes)),
    },
  });
}
