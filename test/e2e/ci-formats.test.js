import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { dirname, basename, join } from 'node:path';
import { test } from 'node:test';
import { schemasnap } from '../support/cli.js';
import { column, table } from '../support/declarations.js';
import { tempFolder } from '../support/files.js';
import { changedTables, extendedTables, installation } from '../support/pos.js';

const cwd = tempFolder({
  'old.json': installation('a'),
  'new.json': installation('a', changedTables()),
  'more.json': installation('a', extendedTables()),
  'bad.json': installation('a', [table('t', ['id', column('c', { type: 'text' })])]),
});
const run = (line, env) => schemasnap(line.split(' '), { cwd, env: { GITHUB_WORKSPACE: cwd, ...env } });

/** Each annotation, with the text of the line that it points at. */
function annotations(stdout) {
  return Array.from(
    stdout.matchAll(/^::(\w+) file=(.*?),line=(\d+),col=\d+,title=(.*?)::/gm),
    ([, severity, file, line, title]) => [
      severity,
      title,
      file,
      readFileSync(join(cwd, file), 'utf8').split('\n')[line - 1].trim(),
    ],
  );
}

test('validate annotates the line of each finding', async () => {
  const { code, stdout } = await run('validate old.json bad.json --format github');
  assert.equal(code, 1);
  assert.deepEqual(annotations(stdout), [['error', 'unknown-type', 'bad.json', '"type": "text",']]);
  assert.match(stdout, /::t\.c: "text" is not a known type.*\n2 checks, 1 failed\n$/);
});

test("an annotation's path starts at the repository's root", async () => {
  const { stdout } = await run('validate bad.json --format github', { GITHUB_WORKSPACE: dirname(cwd) });
  assert.ok(stdout.startsWith(`::error file=${basename(cwd)}/bad.json,`));
});

test('diff points at the new file, at the table of a removed column, and at the old file for a removed table', async () => {
  const expected = [
    ['error', 'column-removed', 'new.json', '"name": "checks",'],
    ['error', 'column-type-changed', 'new.json', '"name": "guests",'],
    ['error', 'table-removed', 'old.json', '"name": "coupons",'],
    ['error', 'foreign-key-removed', 'new.json', '"foreign_keys": [],'],
    ['notice', 'column-added', 'new.json', '"name": "tip",'],
    ['notice', 'table-added', 'new.json', '"name": "bookings",'],
  ];
  assert.deepEqual(annotations((await run('diff old.json new.json --format github')).stdout), expected);
  const { stdout } = await run('diff old.json new.json --format github --include coupons --include bookings');
  assert.deepEqual(annotations(stdout), [expected[2], expected[5]]);
});

test('JUnit has a case for each file, or for each table and the source', async () => {
  const { stdout } = await run('validate old.json bad.json --format junit');
  assert.match(stdout, /<testsuite name="schemasnap validate" tests="2" failures="1"/);
  assert.match(stdout, /<failure type="unknown-type" message="t\.c: .*">bad\.json:\d+:\d+: unknown-type/);
  assert.match((await run('diff old.json new.json --format junit')).stdout, /tests="6" failures="3"/);
});

test('a compatible change is a failure only under --fail-on change', async () => {
  const lenient = await run('diff old.json more.json --format junit');
  assert.equal(lenient.code, 0);
  assert.match(lenient.stdout, /failures="0".*<system-out>more\.json:\d+:\d+: table-added/s);
  const strict = await run('diff old.json more.json --format junit --fail-on change');
  assert.equal(strict.code, 1);
  assert.match(strict.stdout, /failures="1".*<failure type="table-added"/s);
});
