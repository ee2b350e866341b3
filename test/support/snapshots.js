export const snapshotColumn = (tableName, name, ordinalPosition, overrides = {}) => ({
  tableName,
  name,
  ordinalPosition,
  dataType: 'integer',
  isNullable: false,
  defaultExpression: null,
  primaryKeyPosition: null,
  sourceComment: null,
  ...overrides,
});

/** A valid snapshot with a composite primary key and a composite foreign key. */
export const sampleSnapshot = () => ({
  schemaVersion: 1,
  capabilities: { tables: 'available', columns: 'available', relationships: 'available' },
  tables: [
    { name: 'bin', sourceComment: 'Shelf space' },
    { name: 'box', sourceComment: null },
  ],
  columns: [
    snapshotColumn('bin', 'aisle', 1, { primaryKeyPosition: 2 }),
    snapshotColumn('bin', 'slot', 3, { primaryKeyPosition: 1, defaultExpression: '0' }),
    snapshotColumn('box', 'x', 1),
    snapshotColumn('box', 'y', 2),
    snapshotColumn('box', 'label', 3, { dataType: 'character varying(12)', isNullable: true, sourceComment: 'Año' }),
  ],
  relationships: [
    {
      constraintName: 'box_bin',
      sourceTableName: 'box',
      targetTableName: 'bin',
      updateRule: 'NO ACTION',
      deleteRule: 'CASCADE',
      deferrable: false,
      initiallyDeferred: false,
      columns: [
        { position: 1, sourceColumnName: 'y', targetColumnName: 'aisle' },
        { position: 2, sourceColumnName: 'x', targetColumnName: 'slot' },
      ],
    },
  ],
});

/** The sample, after `edit` has changed it in place. */
export function editedSnapshot(edit) {
  const snapshot = sampleSnapshot();
  edit(snapshot);
  return snapshot;
}

export const withoutRelationships = () =>
  editedSnapshot((snapshot) => {
    snapshot.capabilities.relationships = 'unavailable';
    snapshot.relationships = [];
  });
