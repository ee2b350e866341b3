import assert from 'node:assert/strict';
import { test } from 'node:test';
import { hash } from '../../src/declaration/canonical.ts';
import { schemasnap } from '../support/cli.js';
import { tempFolder } from '../support/files.js';
import { changedTables, installation } from '../support/pos.js';

const cwd = tempFolder({
  'a.json': installation('a'),
  'b.json': installation('b'),
  'c.json': installation('c', changedTables()),
  'empty.json': '',
});
const fleet = (...args) => schemasnap(['fleet', ...args], { cwd });

test('names the venues and devices that depart and how, and exits 1', async () => {
  const { code, stdout } = await fleet('.');
  assert.equal(code, 1);
  assert.match(stdout, /^demopos 1.0: 3 devices at 3 venues, 2 shapes$/m);
  assert.match(stdout, /^ +ven_c +dev_test +2026-11-02T09:15:00Z +c.json$/m);
  assert.match(stdout, /guests: The type went from int32 to int64/);
  assert.match(stdout, /^unreadable: empty.json: .*It is empty/m);
  assert.match(stdout, /^modified: 1 of 3 devices, at 1 venue; 1 with breaking changes; 1 file can't be read\n$/m);
});

test('--json has the documented shape, and --layout reaches the digests', async () => {
  const { json } = await fleet('*.json', '--json', '--layout', 'contract-order');
  const [{ product, product_version, baseline_hash, shapes }] = json.releases;
  assert.deepEqual(
    [product, product_version, baseline_hash],
    ['demopos', '1.0', hash(installation('a'), ['contract-order'])],
  );
  assert.deepEqual(
    shapes.map(({ files, change_kind, changes }) => [files, change_kind, changes.length]),
    [
      [['a.json', 'b.json'], 'unchanged', 0],
      [['c.json'], 'breaking', 6],
    ],
  );
  assert.deepEqual(
    json.unreadable.map(({ file }) => file),
    ['empty.json'],
  );
});

test('exits 0 when none is modified, and points to verify when claimed digests differ', async () => {
  const { code, stdout } = await fleet('a.json', 'b.json', '--layout', 'contract-order');
  assert.equal(code, 0);
  assert.match(stdout, /not the computed one in 2 files.*verify.*\nnone modified: 2 devices at 2 venues\n$/);
});

test('Markdown against --baseline lists the others', async () => {
  const { stdout } = await fleet('.', '--baseline', 'c.json', '--format', 'markdown');
  assert.match(stdout, /The baseline is c.json/);
  assert.match(stdout, /^\| ven_a \| dev_test \| 2026-11-02T09:15:00Z \| a.json \|$/m);
  assert.match(stdout, /^\| \*\*breaking\*\* \| `bookings` \|.*`table-removed` \|$/m);
});

test('a venue that is alone on its release is named, and not passed as unmodified', async () => {
  const source = { dialect: 'mssql', product: 'unknown', product_version: 'unknown' };
  const lone = tempFolder({ 'z.json': installation('z', changedTables(), { source }) });
  const { code, stdout } = await fleet('a.json', 'b.json', lone);
  assert.equal(code, 0);
  assert.match(stdout, /^\(unknown product\) \(unknown version\): .*\n.*--baseline.\n\n  not compared .*\n +ven_z /m);
  assert.match(stdout, /^none modified: 3 devices at 3 venues; 1 device not compared$/m);
  assert.match((await fleet(lone, '--format', 'markdown')).stdout, /^\*\*none compared\*\*[^]*^\| ven_z /m);
});

test('a declaration under another kind of name is not passed over in silence', async () => {
  const folder = tempFolder({ 'a.json': installation('a'), 'c.json.txt': installation('c', changedTables()) });
  assert.match((await fleet(folder)).stdout, /^note: .* leaves out 1 file, such as .*c\.json\.txt\./m);
});

test('the example fleet has one modified venue', async () => {
  const { json } = await fleet(`${import.meta.dirname}/../../examples/fleet`, '--json');
  const venues = json.releases[0].shapes.map(({ installations }) => installations.map(({ venue_id }) => venue_id));
  assert.deepEqual(venues, [['ven_centro', 'ven_marina', 'ven_toluca'], ['ven_reforma']]);
});

test('with nothing to read it exits 2 and says why', async () => {
  for (const [path, cause] of [
    ['missing', /no such file/],
    [tempFolder(), /No \.json or \.json\.gz file/],
  ]) {
    const { code, stdout, stderr } = await fleet(path);
    assert.deepEqual([code, stdout], [2, '']);
    assert.match(stderr, cause);
  }
});
