import type { Relationship, Snapshot, SnapshotColumn } from './types.ts';

const LINES_PER_PIECE = 2000;

// Members go in the contract's order: a function that returns jsonb reorders them, and files should not differ for that.
const orderColumn = (column: SnapshotColumn): SnapshotColumn => ({
  tableName: column.tableName,
  name: column.name,
  ordinalPosition: column.ordinalPosition,
  dataType: column.dataType,
  isNullable: column.isNullable,
  defaultExpression: column.defaultExpression,
  primaryKeyPosition: column.primaryKeyPosition,
  sourceComment: column.sourceComment,
});

const orderRelationship = (key: Relationship): Relationship => ({
  constraintName: key.constraintName,
  sourceTableName: key.sourceTableName,
  targetTableName: key.targetTableName,
  updateRule: key.updateRule,
  deleteRule: key.deleteRule,
  deferrable: key.deferrable,
  initiallyDeferred: key.initiallyDeferred,
  columns: key.columns.map(({ position, sourceColumnName, targetColumnName }) => ({
    position,
    sourceColumnName,
    targetColumnName,
  })),
});

function* list<Item>(key: string, items: readonly Item[], order: (item: Item) => Item): Generator<string> {
  yield `,\n  "${key}": [`;
  for (let start = 0; start < items.length; start += LINES_PER_PIECE) {
    const lines = items.slice(start, start + LINES_PER_PIECE).map((item) => JSON.stringify(order(item)));
    yield `${start === 0 ? '' : ','}\n    ${lines.join(',\n    ')}`;
  }
  yield items.length === 0 ? ']' : '\n  ]';
}

/** A snapshot as a file, in pieces. Each table, column and relationship has a line to itself. */
export function* serializeSnapshot(snapshot: Snapshot): Generator<string> {
  const { tables, columns, relationships } = snapshot.capabilities;
  yield `{\n  "schemaVersion": 1,\n  "capabilities": ${JSON.stringify({ tables, columns, relationships })}`;
  yield* list('tables', snapshot.tables, ({ name, sourceComment }) => ({ name, sourceComment }));
  yield* list('columns', snapshot.columns, orderColumn);
  yield* list('relationships', snapshot.relationships, orderRelationship);
  yield '\n}\n';
}
