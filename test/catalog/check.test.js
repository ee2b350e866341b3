import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { validateSnapshot } from '../../src/catalog/check.ts';
import { serializeSnapshot } from '../../src/catalog/serialize.ts';
import { editedSnapshot, sampleSnapshot, snapshotColumn, withoutRelationships } from '../support/snapshots.js';

const findings = (snapshot, required) =>
  validateSnapshot(JSON.stringify(snapshot), required).map(({ code, path }) => `${code} ${path}`);

/** Every object of a snapshot with each of its keys. */
const fieldsOf = (value) =>
  typeof value === 'object' && value !== null
    ? Object.keys(value).flatMap((key) => [...(Array.isArray(value) ? [] : [[value, key]]), ...fieldsOf(value[key])])
    : [];
const NULLABLE = { sourceComment: 'string', defaultExpression: 'string', primaryKeyPosition: 'number' };
const typeOf = (value) => (value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value);

test('adding, removing or retyping any one field gets a snapshot rejected', async () => {
  assert.deepEqual(findings(sampleSnapshot()), []);
  const names = fc.oneof(fc.string(), fc.constantFrom('__proto__', 'constructor', 'name', 'position'));
  await fc.assert(
    fc.property(names, fc.jsonValue({ maxDepth: 1 }), (name, value) => {
      for (const index of fieldsOf(sampleSnapshot()).keys()) {
        const isRejected = (edit) => findings(editedSnapshot((each) => edit(...fieldsOf(each)[index]))).length > 0;
        const [original, field] = fieldsOf(sampleSnapshot())[index];
        const allowed = NULLABLE[field] ? ['null', NULLABLE[field]] : [typeOf(original[field])];
        assert.ok(isRejected((object, key) => delete object[key]));
        assert.ok(allowed.includes(typeOf(value)) || isRejected((object, key) => (object[key] = value)));
        assert.ok(
          Object.hasOwn(original, name) ||
            isRejected((object) => Object.defineProperty(object, name, { value, enumerable: true })),
        );
      }
    }),
    { seed: 1, numRuns: 30 },
  );
});

for (const [expected, edit] of [
  ['unknown-version /schemaVersion', (s) => (s.schemaVersion = 2)],
  ['unknown-value /capabilities/tables', (s) => (s.capabilities.tables = 'partial')],
  ['unknown-value /relationships/0/updateRule', (s) => (s.relationships[0].updateRule = 'cascade')],
  ['unavailable-not-empty /relationships', (s) => (s.capabilities.relationships = 'unavailable')],
  ['duplicate-table /tables/2/name', (s) => s.tables.push(s.tables[0])],
  ['duplicate-column /columns/5/name', (s) => s.columns.push(s.columns[0])],
  ['duplicate-position /columns/3/ordinalPosition', (s) => (s.columns[3].ordinalPosition = 1)],
  ['duplicate-relationship /relationships/1/constraintName', (s) => s.relationships.push(s.relationships[0])],
  ['unlisted-table /columns/4/tableName', (s) => (s.columns[4].tableName = 'constructor')],
  ['unlisted-table /relationships/0/sourceTableName', (s) => (s.relationships[0].sourceTableName = 'Box')],
  [
    'unlisted-column /relationships/0/columns/0/sourceColumnName',
    (s) => (s.relationships[0].columns[0].sourceColumnName = 'slot'),
  ],
  [
    'duplicate-column /relationships/0/columns/1/targetColumnName',
    (s) => (s.relationships[0].columns[1].targetColumnName = 'aisle'),
  ],
  ['invalid-position /columns/1/primaryKeyPosition', (s) => (s.columns[1].primaryKeyPosition = 0)],
  ['invalid-position /columns/0/primaryKeyPosition', (s) => (s.columns[0].primaryKeyPosition = 3)],
  ['invalid-position /relationships/0/columns/1/position', (s) => (s.relationships[0].columns[1].position = 1)],
  ['empty-field /relationships/0/columns', (s) => (s.relationships[0].columns = [])],
]) {
  test(expected, () => assert.deepEqual(findings(editedSnapshot(edit)), [expected]));
}

test('a target in another schema, and any order, are valid', () => {
  const snapshot = editedSnapshot(({ columns, relationships: [key] }) => {
    key.targetTableName = 'elsewhere';
    key.columns.reverse();
    columns.reverse();
  });
  assert.deepEqual(findings(snapshot), []);
});

test('an unavailable capability fails only when it is required, and an empty list never does', () => {
  assert.deepEqual(findings(withoutRelationships(), ['tables', 'columns']), []);
  assert.deepEqual(findings(withoutRelationships(), ['relationships']), [
    'capability-unavailable /capabilities/relationships',
  ]);
  assert.deepEqual(findings({ ...sampleSnapshot(), relationships: [] }, ['relationships']), []);
});

test('a saved snapshot is the same value, in one member order', () => {
  const text = (snapshot) => [...serializeSnapshot(snapshot)].join('');
  const wide = editedSnapshot(({ columns }) => {
    for (let at = 4; at < 4500; at++) columns.push(snapshotColumn('box', `c${at}`, at));
  });
  for (const snapshot of [wide, withoutRelationships()]) {
    const reversed = JSON.parse(JSON.stringify(snapshot), (_, value) =>
      typeOf(value) === 'object' ? Object.fromEntries(Object.entries(value).reverse()) : value,
    );
    assert.deepEqual(JSON.parse(text(snapshot)), snapshot);
    assert.equal(text(reversed), text(snapshot));
  }
});
