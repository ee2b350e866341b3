import type { Position } from '../common/json-text.ts';

export const CAPABILITIES = ['tables', 'columns', 'relationships'] as const;
export type Capability = (typeof CAPABILITIES)[number];

type ReferentialRule = 'NO ACTION' | 'RESTRICT' | 'CASCADE' | 'SET NULL' | 'SET DEFAULT';

export interface SnapshotColumn {
  tableName: string;
  name: string;
  ordinalPosition: number;
  dataType: string;
  isNullable: boolean;
  defaultExpression: string | null;
  primaryKeyPosition: number | null;
  sourceComment: string | null;
}

export interface Relationship {
  constraintName: string;
  sourceTableName: string;
  /** May be in another schema, and so not among the tables. */
  targetTableName: string;
  updateRule: ReferentialRule;
  deleteRule: ReferentialRule;
  deferrable: boolean;
  initiallyDeferred: boolean;
  columns: { position: number; sourceColumnName: string; targetColumnName: string }[];
}

/** A value that `schemas/catalog-snapshot.schema.json` describes. */
export interface Snapshot {
  schemaVersion: 1;
  capabilities: Record<Capability, 'available' | 'unavailable'>;
  tables: { name: string; sourceComment: string | null }[];
  columns: SnapshotColumn[];
  relationships: Relationship[];
}

/** It holds no key or value of the snapshot: its path has only the contract's field names, and indexes. */
export interface SnapshotFinding {
  code: string;
  path: string;
  message: string;
  /** Where it is in the text, when text was checked. */
  position?: Position;
}

export type Report = (code: string, path: string, message: string) => void;
