// What a JSON Schema can't say of a snapshot: references, repeats and positions.
import { CAPABILITIES, type Relationship, type Report, type Snapshot } from './types.ts';

interface Listed {
  columns: Set<string>;
  ordinals: Set<number>;
  key: Placed[];
  constraints: Set<string>;
}

type Placed = [position: number, path: string];

const UNLISTED_TABLE = 'This table is not among the tables.';

const isRepeat = <T>(seen: Set<T>, value: T): boolean => seen.size === seen.add(value).size;

function checkPositions(key: readonly Placed[], report: Report): void {
  const stray = key.toSorted(([a], [b]) => a - b).find(([position], index) => position !== index + 1);
  if (stray) report('invalid-position', stray[1], "A key's positions must run from 1, with no gap or repeat.");
}

function checkRelationship(relationship: Relationship, path: string, table: Listed, report: Report): void {
  if (isRepeat(table.constraints, relationship.constraintName))
    report('duplicate-relationship', `${path}/constraintName`, 'Its table already has a relationship of this name.');
  const targets = new Set<string>();
  const key = relationship.columns.map(({ position, sourceColumnName, targetColumnName }, index): Placed => {
    const pair = `${path}/columns/${index}`;
    if (!table.columns.has(sourceColumnName))
      report('unlisted-column', `${pair}/sourceColumnName`, "This column is not among its table's columns.");
    if (isRepeat(targets, targetColumnName))
      report('duplicate-column', `${pair}/targetColumnName`, 'The relationship already has this target column.');
    return [position, `${pair}/position`];
  });
  checkPositions(key, report);
}

export function checkReferences(snapshot: Snapshot, report: Report): void {
  for (const capability of CAPABILITIES) {
    if (snapshot.capabilities[capability] === 'unavailable' && snapshot[capability].length > 0)
      report('unavailable-not-empty', `/${capability}`, 'Its capability is unavailable, so this list must be empty.');
  }

  const tables = new Map<string, Listed>();
  for (const [index, { name }] of snapshot.tables.entries()) {
    if (tables.has(name)) report('duplicate-table', `/tables/${index}/name`, 'This table is listed already.');
    else tables.set(name, { columns: new Set(), ordinals: new Set(), key: [], constraints: new Set() });
  }

  snapshot.columns.forEach(({ tableName, name, ordinalPosition, primaryKeyPosition }, index) => {
    const table = tables.get(tableName);
    if (!table) return report('unlisted-table', `/columns/${index}/tableName`, UNLISTED_TABLE);
    if (isRepeat(table.columns, name))
      return report('duplicate-column', `/columns/${index}/name`, 'Its table already has a column of this name.');
    if (isRepeat(table.ordinals, ordinalPosition))
      report(
        'duplicate-position',
        `/columns/${index}/ordinalPosition`,
        'Another column of its table has this position.',
      );
    if (primaryKeyPosition !== null) table.key.push([primaryKeyPosition, `/columns/${index}/primaryKeyPosition`]);
  });
  for (const { key } of tables.values()) checkPositions(key, report);

  for (const [index, relationship] of snapshot.relationships.entries()) {
    const table = tables.get(relationship.sourceTableName);
    if (table) checkRelationship(relationship, `/relationships/${index}`, table, report);
    else report('unlisted-table', `/relationships/${index}/sourceTableName`, UNLISTED_TABLE);
  }
}
