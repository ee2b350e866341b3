import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { placeOf, ScriptFault } from '../../../src/sources/script/fault.ts';
import { planScript } from '../../../src/sources/script/plan.ts';
import { splitScript } from '../../../src/sources/script/split.ts';

const actions = (text) =>
  planScript(text)
    .map(({ action }) => action)
    .join(' ');
const noise = fc.string({
  unit: fc.constantFrom(';', "'", '"', '\\', '\n', '--', '/*', '*/', '$$', '(', ')', 'é', ' '),
});

test('quotes and comments never end a statement, whatever they hold', () => {
  const piece = fc.oneof(
    noise.map((text) => `'${text.replaceAll("'", "''")}'`),
    noise.map((text) => `E'${text.replace(/['\\]/g, '\\$&')}'`),
    noise.map((text) => `"${text.replaceAll('"', '""')}"`),
    noise.map((text) => `$tag$${text}$tag$`),
    noise.map((text) => `/* /* ${text.replaceAll('*', '')} */ ; */`),
    noise.map((text) => `--${text.replaceAll('\n', '')}\n`),
    fc.constantFrom('(a; b)', 'a$b$', '$1', "date'\\'"),
  );
  const statement = fc.array(piece).map((pieces) => `SELECT ${pieces.join(' ')}`);
  const property = fc.property(fc.array(statement), (statements) => {
    assert.deepEqual(
      Array.from(splitScript(statements.join(';\n')), ({ sql }) => sql),
      statements,
    );
  });
  return fc.assert(property, { seed: 1, numRuns: 500 });
});

test('any text gives a plan, or a fault inside it', () => {
  const property = fc.property(noise, (text) => {
    try {
      for (const { offset, sql } of planScript(text)) assert.ok(text.startsWith(sql, offset));
    } catch (error) {
      assert.ok(error instanceof ScriptFault && error.offset < text.length, error);
    }
  });
  return fc.assert(property, { seed: 1, numRuns: 2000 });
});

test('rows are loaded only if something could read them', () => {
  const rows = "INSERT INTO s.t (a, b) VALUES (-1.5e-7, 'x'), (NULL, true); COPY t FROM stdin;\n'\n\\. \n";
  assert.equal(
    actions(`CREATE TABLE t (); ${rows} SELECT pg_catalog.setval('s', 1); CREATE INDEX ON t (a)`),
    'run run',
  );
  assert.equal(actions(`DO 'x'; ${rows} CREATE TRIGGER g`), 'run run');
  assert.equal(actions(`${rows} DO 'x'`), 'rows rows run');
  assert.equal(actions(`CREATE TRIGGER g; ${rows}`), 'run rows rows');
});

test('what only looks like rows is run', () => {
  for (const sql of [
    'INSERT INTO t VALUES (make_table())',
    'INSERT INTO t SELECT make_table()',
    'INSERT INTO t VALUES (1) CREATE TABLE u (a int)',
    "SELECT setval('s', 1) CREATE TABLE u (a int)",
    "SELECT setval('s', 1), make_table()",
    'REFRESH MATERIALIZED VIEW v CREATE TABLE u (a int)',
  ]) {
    assert.equal(actions(sql), 'run', sql);
  }
});

test('a DROP may miss only before anything is made', () => {
  assert.equal(actions('SET x = 1; DROP TABLE a; CREATE TABLE b (); DROP TABLE c'), 'run clean run run');
  assert.equal(actions('ALTER TABLE a DROP COLUMN b'), 'run');
});

test('\\g ends a statement, and \\q the script', () => {
  assert.equal(actions('SELECT 1 \\g\nSELECT 2;\n\\q\nSELECT 3;'), 'run run');
});

for (const [text, place, message] of [
  ["SELECT 1;\nSELECT '😀', 'open", 'line 2, column 13', /quote is never closed/],
  ['/* /* */', 'line 1, column 1', /comment is never closed/],
  ['DO $a$ $b$', 'line 1, column 4', /dollar quote/],
  ['\nCOPY t FROM stdin;\n1\n', 'line 2, column 1', /never end/],
  ['COPY t FROM stdin;\nCREATE TABLE u ();\nCOPY u FROM stdin;\n\\.', 'line 1, column 1', /never end/],
  ['COPY t FROM stdin;DROP TABLE u;\n\\.', 'line 1, column 19', /Nothing may follow/],
  ['S\0E\0', 'line 1, column 2', /NUL/],
  ['\\i other.sql', 'line 1, column 1', /join them/],
  ['\\set AUTOCOMMIT off', 'line 1, column 1', /not supported/],
  ['\\! echo', 'line 1, column 1', /not supported/],
  ['\\if :old\n\\endif', 'line 1, column 1', /\\if, is not supported/],
  ['\\echo hi \\\\ CREATE TABLE t (a int);', 'line 1, column 1', /not supported/],
  ["SELECT 'CREATE TABLE t ()' \\gexec", 'line 1, column 28', /inside a statement/],
  ["COPY t FROM PROGRAM 'echo'", 'line 1, column 1', /no access/],
  ["COPY (SELECT 1) TO 'out.csv'", 'line 1, column 1', /no access/],
]) {
  test(`${JSON.stringify(text)} is refused at ${place}`, () => {
    assert.throws(
      () => planScript(text),
      (error) => {
        assert.match(error.message, message);
        assert.equal(placeOf(text, error.offset), place);
        return true;
      },
    );
  });
}
