// What a dialect hands to the builder.
import { buildDeclaration } from '../../src/sources/build.ts';

export const INT = { type: 'int32', source_type: 'int' };
export const TEXT = { type: 'string', source_type: 'varchar(20)', max_length: 20 };

export const rawColumn = (name, facts = INT, overrides = {}) => ({ name, facts, nullable: false, ...overrides });

/** Columns are names or `rawColumn()`s. */
export const rawTable = (name, columns = ['ID'], overrides = {}) => ({
  name,
  kind: 'table',
  columns: columns.map((each) => (typeof each === 'string' ? rawColumn(each) : each)),
  primary_key: [],
  unique_keys: [],
  foreign_keys: [],
  indexes: [],
  ...overrides,
});

export const foreignKey = (name, columns, referenced_table, referenced_columns) => ({
  name,
  columns,
  referenced_table,
  referenced_columns,
});

/** The unsealed declaration, its tables by name, and its notes as lines. */
export function build(tables, options, lender) {
  const { declaration, notes } = buildDeclaration(
    { dialect: 'mssql', databaseSchema: 'dbo', tables, notes: [] },
    options,
    lender,
  );
  return {
    declaration,
    tables: Object.fromEntries(declaration.tables.map((table) => [table.name, table])),
    notes: notes.map(({ subject, reason }) => `${subject}: ${reason}`),
  };
}

export const names = (list) => list.map(({ name }) => name);
