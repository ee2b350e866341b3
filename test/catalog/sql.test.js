// The statement and the function on a real PostgreSQL, through the gateway, beside direct discovery.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { after, before, describe, test } from 'node:test';
import { snapshotFunction } from '../../src/catalog/sql.ts';
import { diff } from '../../src/diff/diff.ts';
import { fetchSnapshot } from '../../src/remote/catalog/fetch.ts';
import { loadSource } from '../../src/sources/load.ts';
import { loadPair } from '../../src/sources/pair.ts';
import { RUN_QUERY, startGateway } from '../support/gateway.js';
import { needsCorpus, needsPostgres, sharedPath } from '../support/needs.js';
import { createDatabase, query } from '../support/postgres.js';

const FUNCTIONS = `SET search_path = public; ${RUN_QUERY}; ${snapshotFunction()}`;
const FALLBACK_ONLY = ['schema_snapshot'];

async function fetchThrough(database, schema, gatewayOptions) {
  using gateway = await startGateway(database.url, gatewayOptions);
  return await fetchSnapshot({ url: gateway.url, schema });
}

async function fetchBothWays(database, schema, role) {
  const preferred = await fetchThrough(database, schema, { role });
  const fallback = await fetchThrough(database, schema, { role, hidden: FALLBACK_ONLY });
  assert.deepEqual([preferred.route, fallback.route], ['/rpc/schema_snapshot', '/rpc/run_query']);
  assert.deepEqual(fallback.snapshot, preferred.snapshot);
  return preferred.snapshot;
}

const outline = ({ tables }) =>
  tables
    .filter(({ kind }) => kind === 'table')
    .map(({ name, columns, primary_key, foreign_keys }) => ({
      name,
      primary_key,
      foreign_keys,
      columns: columns.map((c) => [
        c.name,
        c.ordinal,
        c.type,
        c.nullable,
        c.max_length,
        c.precision,
        c.scale,
        c.comment,
      ]),
    }));

async function assertAgrees(database, schema) {
  await fetchBothWays(database, schema);
  using gateway = await startGateway(database.url);
  const load = async (source) => outline((await loadSource(source, { schema })).declaration);
  assert.deepEqual(await load(gateway.url), await load(database.url));
  for (const [from, to] of [
    [gateway.url, database.url],
    [database.url, gateway.url],
  ]) {
    const [old, next] = await loadPair(from, to, { schema });
    assert.deepEqual(
      diff(old.declaration, next.declaration).changes.filter(({ kind }) => kind === 'breaking'),
      [],
    );
  }
}

describe('awkward schemas', () => {
  const reader = `reader_${randomBytes(6).toString('hex')}`;
  let database;
  let snapshot;
  const columnsOf = (table, ...fields) =>
    snapshot.columns
      .filter(({ tableName }) => tableName === table)
      .map((column) => fields.map((field) => column[field]));

  before(async () => {
    database = await createDatabase(`
      CREATE SCHEMA other; CREATE TABLE other.tax (id int PRIMARY KEY);
      CREATE TABLE tax (id int PRIMARY KEY); CREATE TABLE item (t int REFERENCES other.tax);
      CREATE TABLE bin (aisle int, slot int, note text, PRIMARY KEY (slot, aisle) INCLUDE (note));
      CREATE TABLE box (x int, y int,
        FOREIGN KEY (y, x) REFERENCES bin (aisle, slot) ON UPDATE CASCADE ON DELETE SET NULL INITIALLY DEFERRED);
      CREATE TABLE bill (yr int PRIMARY KEY) PARTITION BY LIST (yr);
      CREATE TABLE bill_a PARTITION OF bill FOR VALUES IN (1);
      CREATE TABLE tip (yr int REFERENCES bill ON UPDATE RESTRICT ON DELETE SET DEFAULT, a int REFERENCES bill_a);
      CREATE DOMAIN sku AS varchar(12) NOT NULL; CREATE DOMAIN own_sku AS sku;
      CREATE TYPE "Mood" AS ENUM ('ok'); CREATE DOMAIN feeling AS "Mood";
      CREATE TABLE stock (s own_sku, list sku[], m "Mood", f feeling, price numeric(7,2));
      CREATE TABLE "Seat" (a int DEFAULT 4, b int, "ñ" int NOT NULL UNIQUE, twice int GENERATED ALWAYS AS (a * 2) STORED);
      ALTER TABLE "Seat" DROP COLUMN b;
      COMMENT ON TABLE "Seat" IS 'Where "guests" sit'; COMMENT ON COLUMN "Seat".a IS 'Row';
      CREATE TABLE hollow (); CREATE VIEW seats AS SELECT a FROM "Seat";
      CREATE SCHEMA "update"; CREATE TABLE "update".t (id int);
      CREATE SCHEMA "Año$1"; CREATE TABLE "Año$1".t (id int); CREATE SCHEMA bare;
      CREATE ROLE ${reader}; GRANT SELECT ON ALL TABLES IN SCHEMA public TO ${reader};
      GRANT USAGE ON SCHEMA other TO ${reader};
      ${FUNCTIONS}`);
    snapshot = await fetchBothWays(database, 'public');
  });
  after(async () => {
    await query(database.url, `DROP OWNED BY ${reader}; DROP ROLE ${reader}`);
    await database.drop();
  });

  test('tables come by name, without views or partitions', () => {
    assert.deepEqual(
      snapshot.tables.map(({ name }) => name),
      ['Seat', 'bill', 'bin', 'box', 'hollow', 'item', 'stock', 'tax', 'tip'],
    );
    assert.equal(snapshot.tables[0].sourceComment, 'Where "guests" sit');
  });

  test('columns keep their gaps, defaults, comments and key positions', () => {
    assert.deepEqual(columnsOf('Seat', 'name', 'ordinalPosition', 'defaultExpression', 'sourceComment'), [
      ['a', 1, '4', 'Row'],
      ['ñ', 3, null, null],
      ['twice', 4, null, null],
    ]);
    assert.deepEqual(columnsOf('bin', 'primaryKeyPosition').flat(), [2, 1, null]);
  });

  test('a domain has the type and NOT NULL of its chain, and no search path changes a type', () => {
    assert.deepEqual(columnsOf('stock', 'dataType', 'isNullable'), [
      ['character varying(12)', false],
      ['public.sku[]', true],
      ['public."Mood"', true],
      ['public."Mood"', true],
      ['numeric(7,2)', true],
    ]);
  });

  test('foreign keys stay within the listed tables, with their rules and pairs', () => {
    assert.deepEqual(
      snapshot.relationships.map(({ columns, ...key }) => [...Object.values(key), ...columns.flatMap(Object.values)]),
      [
        ['box_y_x_fkey', 'box', 'bin', 'CASCADE', 'SET NULL', true, true, 1, 'y', 'aisle', 2, 'x', 'slot'],
        ['tip_yr_fkey', 'tip', 'bill', 'RESTRICT', 'SET DEFAULT', false, false, 1, 'yr', 'yr'],
      ],
    );
  });

  test('it agrees with direct discovery, and nothing breaks either way', () => assertAgrees(database, 'public'));

  test('a role with only SELECT gets the same', async () => {
    assert.deepEqual(await fetchBothWays(database, 'public', reader), snapshot);
  });

  test('the function describes no schema whose tables the role may not read', async () => {
    await assert.rejects(fetchThrough(database, 'other', { role: reader }), { kind: 'denied' });
  });

  test('a name may be a refused word, mixed case or not ASCII', async () => {
    for (const schema of ['update', 'Año$1']) assert.equal((await fetchBothWays(database, schema)).columns.length, 1);
  });

  test("an empty schema is an empty snapshot, but one that doesn't exist is an error", async () => {
    assert.deepEqual((await fetchBothWays(database, 'bare')).tables, []);
    for (const hidden of [[], FALLBACK_ONLY])
      await assert.rejects(fetchThrough(database, 'Public', { hidden }), { code: 'schema-not-found' });
  });
});

describe('real schemas', { skip: needsCorpus().skip || needsPostgres().skip }, () => {
  for (const [file, ...schemas] of [
    ['cases/postgresql.sql', 'public', 'other'],
    ...['chinook', 'northwind', 'pagila'].map((name) => [`corpus/postgresql/${name}.sql`, 'public']),
    ['corpus/postgresql/adventureworks.sql', 'person', 'humanresources', 'production', 'purchasing', 'sales'],
  ]) {
    test(`both routes agree with direct discovery on ${file}`, async () => {
      await using database = await createDatabase(`${readFileSync(sharedPath(file), 'utf8')}\n; ${FUNCTIONS}`);
      for (const schema of schemas) await assertAgrees(database, schema);
    });
  }
});
