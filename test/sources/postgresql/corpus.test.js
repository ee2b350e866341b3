import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, before, describe, test } from 'node:test';
import { validateJson } from '../../../src/declaration/validate.ts';
import { discover } from '../../../src/sources/load.ts';
import { needsCorpus, needsPostgres, sharedPath } from '../../support/needs.js';
import { createDatabase, query } from '../../support/postgres.js';
import { asReadOnlyRole, dump } from './databases.js';

/** `counts` are the first schema's tables, views and table columns, as the corpus lists them, less partitions. */
const CORPUS = {
  chinook: { schemas: ['public'], counts: [11, 0, 64] },
  northwind: { schemas: ['public'], counts: [14, 0, 92] },
  pagila: { schemas: ['public'], counts: [15, 8, 87] },
  adventureworks: {
    schemas: ['production', 'person', 'humanresources', 'purchasing', 'sales', 'pe', 'hr', 'pr', 'pu', 'sa'],
    counts: [25, 3, 167],
    hasExtensions: true,
  },
};

const lines = async (url, sql, schema) => (await query(url, sql, [schema])).map(({ line }) => line).toSorted();
const IS_PARTITION = `(SELECT relispartition FROM pg_class WHERE oid = format('%I.%I', table_schema, table_name)::regclass)`;

// The server's own account, from views that discovery doesn't use.
const SERVER_COLUMNS = `
  SELECT concat_ws(' ', table_name, column_name, row_number() OVER (PARTITION BY table_name ORDER BY ordinal_position),
    is_nullable, character_maximum_length,
    CASE data_type WHEN 'numeric' THEN numeric_precision || ',' || numeric_scale END,
    CASE data_type WHEN 'boolean' THEN 'bool' WHEN 'smallint' THEN 'int16' WHEN 'integer' THEN 'int32'
      WHEN 'bigint' THEN 'int64' WHEN 'numeric' THEN 'decimal' WHEN 'real' THEN 'double' WHEN 'double precision' THEN 'double'
      WHEN 'date' THEN 'date' WHEN 'money' THEN 'money' WHEN 'bytea' THEN 'bytes' WHEN 'uuid' THEN 'guid'
      ELSE CASE WHEN data_type LIKE 'timestamp%' THEN 'datetime' ELSE 'string' END END) AS line
  FROM information_schema.columns WHERE table_schema = $1 AND NOT ${IS_PARTITION}`;
const SERVER_KEYS = `
  SELECT lower(table_name || ' ' || regexp_replace(translate(pg_get_constraintdef(k.oid), '"', ''), '\\m' || $1 || '\\.| (ON|DEFERRABLE) .*', '', 'g')) AS line
  FROM information_schema.table_constraints
    JOIN pg_constraint k ON conname = constraint_name AND conrelid = format('%I.%I', table_schema, table_name)::regclass
  WHERE table_schema = $1 AND constraint_type <> 'CHECK' AND NOT ${IS_PARTITION}`;
const SERVER_INDEXES = `
  SELECT lower(concat_ws(' ', table_name, indexname, (indexdef LIKE 'CREATE UNIQUE%')::text, substring(indexdef FROM '\\(.*\\)'))) AS line
  FROM pg_indexes JOIN information_schema.tables ON (table_schema, table_name) = (schemaname, tablename)
  WHERE table_schema = $1 AND NOT ${IS_PARTITION}
    AND indexname NOT IN (SELECT constraint_name FROM information_schema.table_constraints WHERE table_schema = $1)`;

const list = (names) => `(${names.join(', ')})`;

async function assertAgrees(url, schema, { declaration, notes }) {
  const each = (spell) =>
    declaration.tables.flatMap((table) => spell(table).map((line) => `${table.source_name} ${line}`));
  const withheld = notes
    .filter(({ reason }) => reason.startsWith('Withheld'))
    .map(({ subject }) => `${subject.replace('.', ' ')} `);

  const columns = each((table) =>
    table.columns.map(({ source_name, ordinal, nullable, max_length, precision, scale, type }) =>
      [source_name, ordinal, nullable ? 'YES' : 'NO', max_length, precision && `${precision},${scale}`, type]
        .filter(Boolean)
        .join(' '),
    ),
  );
  const materialized = await lines(url, 'SELECT matviewname AS line FROM pg_matviews WHERE schemaname = $1', schema);
  assert.deepEqual(
    columns.filter((line) => !materialized.includes(line.split(' ')[0])).toSorted(),
    (await lines(url, SERVER_COLUMNS, schema)).filter((line) => !withheld.some((start) => line.startsWith(start))),
  );

  const keys = each(({ primary_key, unique_keys, foreign_keys }) => [
    ...(primary_key.length > 0 ? [`primary key ${list(primary_key)}`] : []),
    ...unique_keys.map((key) => `unique ${list(key.columns)}`),
    ...foreign_keys.map(
      (key) => `foreign key ${list(key.columns)} references ${key.referenced_table}${list(key.referenced_columns)}`,
    ),
  ]);
  // What still has a dot refers to another schema.
  assert.deepEqual(
    keys.toSorted(),
    (await lines(url, SERVER_KEYS, schema)).filter((line) => !line.includes('.')),
  );

  const indexes = each((table) => table.indexes.map((index) => `${index.name} ${index.unique} ${list(index.columns)}`));
  assert.deepEqual(indexes.toSorted(), await lines(url, SERVER_INDEXES, schema));
}

for (const [name, { schemas, counts, hasExtensions }] of Object.entries(CORPUS)) {
  const path = sharedPath('corpus/postgresql', `${name}.sql`);
  const skip = needsCorpus().skip || (hasExtensions && needsPostgres().skip);

  describe(name, { skip }, () => {
    let database;
    const live = new Map();
    before(async () => {
      database = await createDatabase(readFileSync(path, 'utf8'));
      for (const schema of schemas) live.set(schema, await discover(database.url, { schema }));
    });
    after(() => database.drop());

    async function assertSame(source) {
      for (const schema of schemas) {
        const { declaration } = await discover(source, { schema, timeoutSeconds: 120 });
        assert.equal(declaration.schema_hash, live.get(schema).declaration.schema_hash, schema);
      }
    }

    test('is valid, and has the tables that its authors count', () => {
      for (const { declaration } of live.values())
        assert.deepEqual(validateJson(JSON.stringify(declaration)).findings, []);
      const { declaration, notes } = live.get(schemas[0]);
      const { table = [], view = [] } = Object.groupBy(declaration.tables, ({ kind }) => kind);
      const withheld = notes.filter(({ reason }) => reason.startsWith('Withheld'));
      assert.deepEqual(
        [table.length, view.length, table.flatMap(({ columns }) => columns).length + withheld.length],
        counts,
      );
    });

    test('agrees with the server', async () => {
      for (const [schema, result] of live) await assertAgrees(database.url, schema, result);
    });

    test('has the same hash from its .sql file', () => assertSame(path));
    test('has the same hash from a fresh pg_dump', needsPostgres(), () => assertSame(dump(database.url)));
    test('has the same hash for a read-only role', () => asReadOnlyRole(database.url, schemas, assertSame));
  });
}
