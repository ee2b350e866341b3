import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import * as fc from 'fast-check';
import { createExaminer } from '../../src/backend/examine/examiner.ts';
import { judge } from '../../src/backend/examine/judge.ts';
import { column, declaration, table, unsealed } from '../support/declarations.js';

const valid = JSON.stringify(declaration([table('t', ['id', 'a'], { withheld_columns: 2 })]));
const examiner = createExaminer([], { heapMebibytes: 128 });
after(() => examiner[Symbol.dispose]());

async function verdict(text, examine = (...task) => examiner.examine(...task)) {
  try {
    const { hash, agentVersion, withheld } = await examine(Buffer.from(text), 'ven_test');
    return { hash, agentVersion, withheld };
  } catch (error) {
    return { status: error.status ?? assert.fail(error), ...error.body };
  }
}

test('having seen a body never changes the verdict on another', async () => {
  await verdict(valid);
  const insertion = fc.constantFrom('', ' ', '1', '[', ']', '"', '.0', '\ufeff', '\\u0000');
  const property = fc.property(fc.noBias(fc.nat(valid.length)), fc.nat(2), insertion, async (at, removed, inserted) => {
    const edited = valid.slice(0, at) + inserted + valid.slice(at + removed);
    assert.deepEqual(await verdict(edited), await verdict(edited, (...task) => judge(...task, [])));
  });
  await fc.assert(property, { seed: 4, numRuns: 600 });
});

test('known tables do not vouch for another venue, source or hash, or for members hidden between two lists', async () => {
  assert.deepEqual((await verdict(valid)).withheld, [{ table: 't', columns: 2 }]);
  assert.equal((await verdict(valid.replace('ven_test', 'ven_other'))).status, 403);
  assert.equal((await verdict(valid.replace('demopos', 'otherpos'))).error.code, 'hash-mismatch');
  assert.equal((await verdict(valid.replace(/[0-9a-f]{64}/, 'f'.repeat(64)))).error.code, 'hash-mismatch');
  assert.equal((await verdict(`\ufeff${valid}`)).status, 400);

  const repeated = valid.replace('"tables":', '"tables":[],"agent_version":"2","tables":');
  for (const delivery of ['first', 'second']) assert.equal((await verdict(repeated)).agentVersion, '2', delivery);
});

test('findings are cut short, while refused keeps all that an agent must withhold', async () => {
  const columns = Array.from({ length: 400 }, (_, index) => column(`c${index}`, { type: 'xml', scale: -1 }));
  const { findings, refused } = await verdict(JSON.stringify(declaration([table('t', columns), table('X', columns)])));
  assert.deepEqual([findings.length, refused.length], [100, 401]);
});

test('the prose counts every other finding, as validate lists them', async () => {
  const { error, findings } = await verdict(JSON.stringify(declaration([table('X')], { extra: 1, device_id: '' })));
  assert.deepEqual([error.code, findings.length], ['unknown-field', 3]);
  assert.match(error.message, /lists 2 more faults/);
});

test('a body that fills the heap is 413, and the next body is still examined', async () => {
  const flood = unsealed(Array(2_900_000).fill({}));
  const [first, second] = await Promise.all([flood, declaration([])].map((body) => verdict(JSON.stringify(body))));
  assert.deepEqual([first.status, second.hash], [413, declaration([]).schema_hash]);
  assert.match(first.error.message, /too much memory/);
});

test('checking stops at its deadline', async () => {
  using hurried = createExaminer([], { seconds: 0.01 });
  const flood = unsealed([table('t', ['id'], { primary_key: Array(300_000).fill(0) })]);
  const { error } = await verdict(JSON.stringify(flood), (...task) => hurried.examine(...task));
  // Which of the two it is depends on how much of the time the judge had a processor.
  assert.match(error.code, /^(too-large|validator-stopped)$/);
});
