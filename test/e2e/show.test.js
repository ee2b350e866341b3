import assert from 'node:assert/strict';
import { test } from 'node:test';
import { schemasnap } from '../support/cli.js';
import { column, table } from '../support/declarations.js';
import { tempFile } from '../support/files.js';
import { installation, stockTables } from '../support/pos.js';

const stock = installation('a');
const file = tempFile('schema.json', { ...stock, schema_hash: 'f'.repeat(64) });

test('describes tables, both spellings, keys, what was withheld and what was not collected', async () => {
  const { code, stdout } = await schemasnap(['show', file]);
  assert.equal(code, 0);
  for (const expected of [
    /: 4 tables, 9 columns, 2 relationships$/m,
    new RegExp(`Digest +${stock.schema_hash}`),
    /^Withheld: 2 columns of staff$/m,
    /^Not collected \(indexes\): staff$/m,
    /^checks \(table of 4 columns, CHECKS at the source\)$/m,
    /^ +2 +parent_id +int32 +not null +FK +PARENT_ID +int$/m,
    /Foreign key +fk_staff \(parent_id\) to staff \(id\)/,
    /Referenced by +payments \(parent_id\)/,
  ])
    assert.match(stdout, expected);
});

test('--table narrows the tables, but not the digest or the relationships that reach them', async () => {
  const { json } = await schemasnap(['show', file, '--table', 'ST*', '--json']);
  assert.deepEqual([json.schema_hash, json.summary.tables], [stock.schema_hash, 4]);
  assert.deepEqual(
    json.tables.map(({ name }) => name),
    ['staff'],
  );
  assert.deepEqual(
    json.relationships.map((each) => [each.table, each.referenced_table]),
    [['checks', 'staff']],
  );
  assert.deepEqual(json.withheld, [{ table: 'staff', columns: 2 }]);
  assert.deepEqual(json.not_collected, [{ table: 'staff', lists: ['indexes'] }]);
});

test('a --table that matches nothing is an error with a suggestion', async () => {
  const { code, stderr } = await schemasnap(['show', file, '--table', 'staff', '--table', 'cheks']);
  assert.equal(code, 2);
  assert.match(stderr, /No table matches "cheks"\. Did you mean "checks"\?/);
});

test('a script is described with the names of its withheld columns', async () => {
  const { stdout } = await schemasnap(['show', 'examples/pos-1.0.sql', '--format', 'markdown']);
  assert.match(stdout, /Withheld.*staff\.password/);
  assert.match(stdout, /^\| 4 \| `total` \| decimal\(12,2\) \| no \|.*With tax, without tip \|$/m);
});

test('a payload that has no digest is still described', async () => {
  const broken = tempFile('twice.json', { ...stock, tables: [...stockTables(), table('staff')] });
  const { code, json } = await schemasnap(['show', broken, '--json']);
  assert.deepEqual([code, json.schema_hash, json.tables.length], [0, null, 5]);
  assert.match(json.notes[0].subject, /"staff" is declared twice/);
});

test('a credential in a comment or a default is in no report', async () => {
  const secret = 'Server=till;Password=hunter2;';
  const leaky = tempFile(
    'leaky.json',
    installation('a', [table('t', [column('c', { comment: secret, default_expression: secret })])]),
  );
  for (const args of [['show', '--json'], ['show'], ['show', '--format=html'], ['diff', file, '--format=html']]) {
    const { stdout } = await schemasnap([...args, leaky]);
    assert.match(stdout, /seems to hold a credential/);
    assert.doesNotMatch(stdout, /hunter2/);
  }
});

test('Mermaid has the entities, their keys and each cardinality', async () => {
  const { stdout } = await schemasnap(['show', file, '--table', 'checks', '--format', 'mermaid']);
  assert.equal(
    stdout,
    `erDiagram
  "checks" {
    int32 id PK
    int32 parent_id FK
    int32 guests
    int32 note
  }
  "staff" ||--o{ "checks" : "parent_id"
  "checks" |o--o{ "payments" : "parent_id"
`,
  );
});
