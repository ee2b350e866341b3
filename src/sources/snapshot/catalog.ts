import type { Capability, Relationship, Snapshot, SnapshotColumn } from '../../catalog/types.ts';
import type { Note } from '../../common/notes.ts';
import type { ForeignKey } from '../../declaration/types.ts';
import { mapType } from '../postgresql/types.ts';
import type { RawColumn, RawSchema, RawTable, TypeFacts } from '../types.ts';

export const DEFAULT_SCHEMA = 'public';

/** A declaration can do without relationships. */
export const REQUIRED: Capability[] = ['tables', 'columns'];

function primaryKey(columns: readonly SnapshotColumn[]): string[] {
  return columns
    .filter(({ primaryKeyPosition }) => primaryKeyPosition !== null)
    .sort((a, b) => a.primaryKeyPosition! - b.primaryKeyPosition!)
    .map(({ name }) => name);
}

function toForeignKey({ constraintName, targetTableName, columns }: Relationship): ForeignKey {
  const pairs = columns.toSorted((a, b) => a.position - b.position);
  return {
    name: constraintName,
    columns: pairs.map(({ sourceColumnName }) => sourceColumnName),
    referenced_table: targetTableName,
    referenced_columns: pairs.map(({ targetColumnName }) => targetColumnName),
  };
}

/** What a snapshot can't tell is `null`. */
export function toRawSchema(snapshot: Snapshot, databaseSchema: string, notes: Note[]): RawSchema {
  const columnsByTable = Map.groupBy(snapshot.columns, ({ tableName }) => tableName);
  const keysByTable = Map.groupBy(snapshot.relationships, ({ sourceTableName }) => sourceTableName);
  const hasRelationships = snapshot.capabilities.relationships === 'available';
  const types = new Map<string, TypeFacts>();
  const toColumn = (column: SnapshotColumn): RawColumn => ({
    name: column.name,
    facts: types.getOrInsertComputed(column.dataType, mapType),
    nullable: column.isNullable,
    defaultExpression: column.defaultExpression ?? undefined,
    comment: column.sourceComment ?? undefined,
  });

  const tables = snapshot.tables.map(({ name }): RawTable => {
    const columns = (columnsByTable.get(name) ?? []).sort((a, b) => a.ordinalPosition - b.ordinalPosition);
    return {
      name,
      kind: 'table',
      columns: columns.map(toColumn),
      primary_key: primaryKey(columns),
      unique_keys: null,
      foreign_keys: hasRelationships ? (keysByTable.get(name) ?? []).map(toForeignKey) : null,
      indexes: null,
    };
  });
  return { dialect: 'postgresql', databaseSchema, tables, notes };
}
