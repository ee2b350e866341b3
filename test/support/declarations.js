import { seal } from '../../src/declaration/canonical.ts';

export const column = (name, overrides = {}) => ({
  name,
  source_name: name.toUpperCase(),
  type: 'int32',
  source_type: 'int',
  nullable: false,
  ...overrides,
});

/** Columns are names or `column()`s, and are numbered in order unless they have an ordinal. */
export const table = (name, columns = ['id'], overrides = {}) => ({
  name,
  source_name: name.toUpperCase(),
  kind: 'table',
  columns: columns.map((each, index) => ({ ordinal: index + 1, ...(typeof each === 'string' ? column(each) : each) })),
  primary_key: [],
  unique_keys: [],
  foreign_keys: [],
  indexes: [],
  replication: { strategy: 'replace_all' },
  ...overrides,
});

export const unsealed = (tables, overrides = {}) => ({
  format_version: 1,
  snapshot_id: 'sch_test',
  schema_hash: '0'.repeat(64),
  captured_at: '2026-11-02T09:15:00Z',
  venue_id: 'ven_test',
  device_id: 'dev_test',
  agent_version: '1.0.0',
  source: { dialect: 'mssql', product: 'demopos', product_version: '1.0', database_schema: 'dbo' },
  tables,
  ...overrides,
});

export const declaration = (tables, overrides) => seal(unsealed(tables, overrides));
