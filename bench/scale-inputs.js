// Inputs that nothing was tuned to. Each grows in step with `n`, which is 1, 10 or 100.
import { makeDeclaration } from './schemas.js';

const range = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const shuffled = (items) =>
  items
    .map((item, index) => [Math.sin(index ** 2), item])
    .sort(([a], [b]) => a - b)
    .map(([, item]) => item);

const renamed = (declaration, pattern, name) => JSON.parse(JSON.stringify(declaration).replace(pattern, name));
const withTables = (declaration, alter) => ({
  ...declaration,
  tables: declaration.tables.map((table, index) => ({ ...table, ...alter(table, index) })),
});
const withColumns = (declaration, alter) =>
  withTables(declaration, ({ columns }) => ({ columns: columns.map((column) => ({ ...column, ...alter(column) })) }));

/** A schema, and the same with one column in 100 changed. */
const pair = (tables, columns, alter = (each) => each) =>
  [Infinity, 100].map((changeEvery) => alter(makeDeclaration(tables, columns, changeEvery)));

function withKeys(count, prefix) {
  const key = (kind, index) => ({
    name: `${prefix}_${kind}_${index}`,
    columns: [`column_${3 + (index % 190)}`, `column_${193 + Math.floor(index / 190)}`, prefix],
  });
  const referring = { referenced_table: 'table_0', referenced_columns: ['id', 'code', 'parent_id'] };
  return withTables(makeDeclaration(2, 300), () => ({
    unique_keys: range(count, (index) => key('uq', index)),
    indexes: range(count, (index) => ({ ...key('ix', index), unique: false })),
    foreign_keys: range(count, (index) => ({ ...key('fk', index), ...referring })),
  }));
}

/** Each key is on 16 columns, or on another choice among them. */
function withOverlappingKeys(count, isOnAll) {
  return withTables(makeDeclaration(1, 16), ({ columns }) => ({
    unique_keys: range(count, (index) => ({
      name: `uq_${index}`,
      columns: columns.map(({ name }) => name).filter((_, bit) => isOnAll || (((index + 1) * 40_503) >> bit) & 1),
    })),
  }));
}

/** Each gives an old and a new declaration. */
export const PAIRS = {
  plain: (n) => pair(5 * n, 100),
  'non-ASCII and NFD names': (n) => pair(5 * n, 100, (each) => renamed(each, /(table|column)_/g, 'an\u0303o_表𠮷_$1_')),
  'shuffled order': (n) =>
    pair(5 * n, 100, (each) =>
      withTables({ ...each, tables: shuffled(each.tables) }, ({ columns }) => ({ columns: shuffled(columns) })),
    ),
  'many keys per table': (n) => [withKeys(100 * n, 'id'), withKeys(100 * n, 'code')],
  'overlapping keys': (n) => [withOverlappingKeys(200 * n, true), withOverlappingKeys(200 * n, false)],
  'a key on every column': (n) =>
    [makeDeclaration(1, 500 * n), renamed(makeDeclaration(1, 500 * n), /column_/g, 'c_')].map((each) =>
      withTables(each, ({ columns }) => ({ primary_key: columns.map(({ name }) => name) })),
    ),
  'one very wide table': (n) => [makeDeclaration(1, 1500 * n), renamed(makeDeclaration(1, 1500 * n), /column_/g, 'c_')],
  'many narrow tables': (n) => pair(100 * n, 4),
  'long comments': (n) => pair(2, 10, (each) => withColumns(each, () => ({ comment: 'é <a_b> @x '.repeat(500 * n) }))),
  'thousands of findings': (n) =>
    pair(5 * n, 100, (each) => withColumns(each, ({ name }) => ({ name: `${name} !`, type: 'varchar', extra: 1 }))),
  'every column changed': (n) => [makeDeclaration(5 * n, 100), makeDeclaration(5 * n, 100, 1)],
  'every table renamed': (n) => [makeDeclaration(100 * n, 6), renamed(makeDeclaration(100 * n, 6), /table_/g, 't_')],
  'a wrong digest': (n) => pair(5 * n, 10),
  'a SQL script': (n) => pair(2 * n, 30),
  'many withheld columns': (n) => [
    makeDeclaration(5 * n, 100),
    renamed(makeDeclaration(5 * n, 100), /column_(\d+)/gi, 'f$1_password'),
  ],
};

/** One small declaration for each installation. Every tenth has a shape of its own, and each device has five files. */
export function manyFiles(n) {
  const stock = makeDeclaration(5, 10);
  return range(30 * n, (index) => ({
    ...(index % 10 === 9 ? renamed(stock, /column_5/g, `extra_${index}`) : stock),
    venue_id: `ven_${Math.floor(index / 5)}`,
    captured_at: new Date(Date.UTC(2026, 0, 1, index)).toISOString(),
  }));
}

export function toSnapshot({ tables }) {
  const rules = { updateRule: 'NO ACTION', deleteRule: 'NO ACTION', deferrable: false, initiallyDeferred: false };
  return {
    schemaVersion: 1,
    capabilities: { tables: 'available', columns: 'available', relationships: 'available' },
    tables: tables.map(({ name }) => ({ name, sourceComment: null })),
    columns: tables.flatMap(({ name: tableName, columns }) =>
      columns.map((column) => ({
        tableName,
        name: column.name,
        ordinalPosition: column.ordinal,
        dataType: column.source_type,
        isNullable: column.nullable,
        defaultExpression: null,
        primaryKeyPosition: column.name === 'id' ? 1 : null,
        sourceComment: column.comment ?? null,
      })),
    ),
    relationships: tables.flatMap(({ name, foreign_keys }) =>
      foreign_keys.map((key) => ({
        constraintName: key.name,
        sourceTableName: name,
        targetTableName: key.referenced_table,
        ...rules,
        columns: key.columns.map((sourceColumnName, at) => ({
          position: at + 1,
          sourceColumnName,
          targetColumnName: key.referenced_columns[at],
        })),
      })),
    ),
  };
}
