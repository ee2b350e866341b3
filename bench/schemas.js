// Generated schemas. Each table has a primary key, a foreign key, a unique key, an index and mixed types.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { seal } from '../dist/index.js';
import { DATA } from './measure.js';

export const SIZES = [
  [20, 10],
  [500, 30],
  [500, 200],
];

const TYPES = [
  { type: 'int32', source_type: 'integer' },
  { type: 'string', source_type: 'character varying(80)', max_length: 80 },
  { type: 'decimal', source_type: 'numeric(18,2)', precision: 18, scale: 2 },
  { type: 'datetime', source_type: 'timestamp without time zone' },
  { type: 'bool', source_type: 'boolean' },
  { type: 'string', source_type: 'text' },
];
const KEY_COLUMNS = ['id', 'parent_id', 'code'];

function makeColumn(index, isChanged) {
  const name = KEY_COLUMNS[index] ?? `column_${index}`;
  const { type, source_type, ...bounds } = KEY_COLUMNS[index]
    ? { type: 'int64', source_type: 'bigint' }
    : TYPES[(index + Number(isChanged)) % TYPES.length];
  return {
    name,
    source_name: name.toUpperCase(),
    ordinal: index + 1,
    type,
    source_type,
    nullable: index % 3 === 1,
    ...bounds,
  };
}

function makeTable(index, columnCount, changeEvery) {
  const name = `table_${index}`;
  return {
    name,
    source_name: name.toUpperCase(),
    kind: 'table',
    columns: Array.from({ length: columnCount }, (_, at) =>
      makeColumn(at, (index * columnCount + at) % changeEvery === changeEvery - 1),
    ),
    primary_key: ['id'],
    unique_keys: [{ name: `uq_${name}`, columns: ['code'] }],
    foreign_keys: [
      {
        name: `fk_${name}`,
        columns: ['parent_id'],
        referenced_table: `table_${Math.max(index - 1, 0)}`,
        referenced_columns: ['id'],
      },
    ],
    indexes: [{ name: `ix_${name}`, columns: ['parent_id'], unique: false }],
    replication: { strategy: 'upsert', key_columns: ['id'] },
  };
}

/** With `changeEvery`, one column in that many has another type. */
export function makeDeclaration(tableCount, columnCount, changeEvery = Infinity) {
  return seal({
    format_version: 1,
    snapshot_id: 'sch_bench',
    schema_hash: '',
    captured_at: '2026-11-02T09:15:00Z',
    venue_id: 'ven_bench',
    device_id: 'dev_bench',
    agent_version: '1.0.0',
    source: { dialect: 'postgresql', product: 'bench', product_version: '1', database_schema: 'public' },
    tables: Array.from({ length: tableCount }, (_, index) => makeTable(index, columnCount, changeEvery)),
  });
}

export function saveJson(name, value) {
  const path = join(DATA, name);
  writeFileSync(path, JSON.stringify(value, null, 2));
  return path;
}

/** A script for each table. `spell` gives a column's type in another dialect. */
export function toDdl({ tables }, spell = (column) => column.source_type) {
  return tables.map(({ name, columns, foreign_keys: [foreignKey] }) => {
    const lines = columns.map((column) => `${column.name} ${spell(column)}${column.nullable ? '' : ' NOT NULL'}`);
    return `CREATE TABLE ${name} (${lines.join(', ')}, CONSTRAINT pk_${name} PRIMARY KEY (id), CONSTRAINT uq_${name} UNIQUE (code));
      CREATE INDEX ix_${name} ON ${name} (parent_id);
      ALTER TABLE ${name} ADD CONSTRAINT fk_${name} FOREIGN KEY (parent_id) REFERENCES ${foreignKey.referenced_table} (id);`;
  });
}
