import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { ROOT, schemasnap } from '../support/cli.js';
import { column, declaration, table, unsealed } from '../support/declarations.js';
import { tempFile, tempFolder } from '../support/files.js';
import { naiveBytes, naiveDigest } from '../support/naive-encoder.js';

const first = declaration([table('checks', ['id', 'note']), table('staff')]);
const added = declaration([...first.tables, table('tips')]);
const broken = declaration([
  table('areas'),
  table('checks', ['id', 'tip', column('note', { nullable: true })]),
  table('staff'),
]);
const inGoLayout = { ...first, schema_hash: naiveDigest(first, ['contract-order']) };
const cwd = tempFolder({ 'first.json': first, 'added.json': added, 'broken.json': broken, 'go.json': inGoLayout });
const run = (line, options) => schemasnap(line.split(' '), { cwd, ...options });

test('canonicalize writes the exact bytes, from a file or standard input', async () => {
  const input = readFileSync(join(ROOT, 'vectors/escapes.json'), 'utf8').replace('\\u2028', '\u2028');
  assert.deepEqual(
    (await run('canonicalize -', { input })).bytes,
    readFileSync(join(ROOT, 'vectors/escapes.canonical')),
  );
  assert.deepEqual((await run('canonicalize first.json --pretty')).json, JSON.parse(naiveBytes(first)));
});

test('hash prints a line for each file, and expands wildcards itself', async () => {
  assert.equal(
    (await run('hash first.json ad*.json')).stdout,
    `${first.schema_hash}  first.json\n${added.schema_hash}  added.json\n`,
  );
  assert.deepEqual((await run('hash first.json --json')).json, [
    { file: 'first.json', schema_hash: first.schema_hash },
  ]);
});

test('one unreadable file among several sets the exit code, and the rest still run', async () => {
  const { code, stdout, stderr } = await run('hash gone.json first.json');
  assert.deepEqual([code, stdout], [2, `${first.schema_hash}  first.json\n`]);
  assert.match(stderr, /gone\.json: no such file/);
});

test('hash --write changes the digest and nothing else', async () => {
  const text = JSON.stringify({ ...unsealed(first.tables), extra: 1 }, null, '\t').replaceAll('\n', '\r\n');
  const file = tempFile('a.json', text);
  const { stderr } = await schemasnap(['hash', '--write', file]);
  assert.equal(readFileSync(file, 'utf8'), text.replace('0'.repeat(64), first.schema_hash));
  assert.match(stderr, /unknown fields.*: extra/);
});

test('an undefined order exits 1', async () => {
  const { code, json } = await run('hash - --json', { input: JSON.stringify(unsealed([table('t'), table('t')])) });
  assert.deepEqual([code, json.error.code], [1, 'undefined-order']);
});

test('validate gives the place and the fix, and exits 1, for malformed JSON too', async () => {
  assert.deepEqual((await run('validate first.json --json')).json, [{ file: 'first.json', valid: true, findings: [] }]);
  const invalid = await run('validate -', { input: JSON.stringify(declaration([table('t', ['Total'])]), null, 1) });
  assert.equal(invalid.code, 1);
  assert.match(invalid.stdout, /^-:\d+:\d+: invalid-name \(object\) in t\.Total.*\n.*such as "total"/);

  const input = '{\n  "password": hunter2\n}';
  const [validated, hashed] = [await run('validate -', { input }), await run('hash -', { input })];
  assert.deepEqual([validated.code, hashed.code], [1, 2]);
  assert.match(validated.stdout, /^-:2:15: malformed-json/);
  assert.match(hashed.stderr, /line 2, column 15/);
  assert.doesNotMatch(validated.stdout + hashed.stderr, /hunter2/);
});

test('the layout that verify finds makes every command agree', async () => {
  const { code, json } = await run('verify go.json --json');
  assert.deepEqual([code, json[0].match, json[0].explained_by], [1, false, ['contract-order']]);
  assert.match((await run('validate go.json')).stdout, /verify.*--layout/);

  const env = { SCHEMASNAP_LAYOUT: 'contract-order' };
  for (const line of ['verify go.json', 'hash go.json', 'diff go.json first.json', 'discover first.json']) {
    const result = await run(line, { env });
    assert.deepEqual([result.code, result.stdout.includes(inGoLayout.schema_hash)], [0, true], line);
  }
  assert.equal((await run('validate go.json --layout contract-order')).code, 0);
});

test('verify says whether one layout explains several files', async () => {
  assert.match(
    (await run('verify go.json go.json')).stdout,
    /One layout explains both files: --layout contract-order\nLeft undecided.*omit-zero/,
  );
  assert.match((await run('verify go.json added.json')).stdout, /added\.json: match.*No one layout explains/s);
});

test('verify --bytes shows the first difference, and --format github the line', async () => {
  const bytes = tempFile('theirs', naiveBytes(first, ['contract-order']));
  const { code, stdout } = await schemasnap(['verify', 'go.json', '--bytes', bytes], { cwd });
  assert.equal(code, 1);
  assert.match(stdout, /differ at offset 32: source\.database_schema.*expected +atabase_schema.*actual +ialect/s);
  assert.match(
    (await run('verify go.json --format github')).stdout,
    /^::error file=.*go\.json,line=4,col=3,title=hash-mismatch::/,
  );
});

test('diff exits by --fail-on', async () => {
  for (const [line, kind, code] of [
    ['first.json', 'initial', 0],
    ['first.json go.json --fail-on change', 'unchanged', 0],
    ['first.json added.json', 'compatible', 0],
    ['first.json added.json --fail-on change', 'compatible', 1],
    ['first.json broken.json', 'breaking', 1],
    ['first.json broken.json --fail-on never', 'breaking', 0],
    ['--ignore column-became-nullable:check* first.json broken.json', 'compatible', 0],
    ['added.json first.json --exclude TIPS', 'unchanged', 0],
  ]) {
    const result = await run(`diff ${line} --json`);
    assert.deepEqual([result.json.change_kind, result.code], [kind, code], line);
  }
});

test('diff groups by table, with what breaks first, and colours only when asked', async () => {
  const { stdout } = await run('diff first.json broken.json');
  assert.match(stdout, /^checks\n {2}breaking +note: .*could be wrong.*\n {2}compatible +tip: .*\nareas\n/);
  assert.ok(!stdout.includes('\x1b'));
  assert.ok((await run('diff first.json broken.json', { env: { FORCE_COLOR: '1' } })).stdout.includes('\x1b[31m'));
});

test('a report written to a file has no colour', async () => {
  await run('diff first.json broken.json -o report.txt', { env: { FORCE_COLOR: '1' } });
  assert.equal(readFileSync(join(cwd, 'report.txt'), 'utf8'), (await run('diff first.json broken.json')).stdout);
});

test("control characters in a file's names are shown, not sent", async () => {
  const input = JSON.stringify(declaration([table('a\x1b[2J\u009b\u202e\nb')]));
  for (const line of ['diff first.json -', 'validate -', 'diff first.json - --json', 'discover -']) {
    const { stdout, stderr } = await run(line, { input });
    assert.doesNotMatch(stdout + stderr, line.startsWith('discover') ? /\x1b/ : /[\x1b\u009b\u202e]/, line);
    assert.match(stdout, /a\\u001b\[2J/);
  }
});

test('discover writes a result past the limits, and exits 1', async () => {
  const input = JSON.stringify(unsealed(Array.from({ length: 501 }, (_, index) => table(`t${index}`))));
  const { code, json, stderr } = await run('discover -', { input });
  assert.deepEqual([code, json.tables.length], [1, 501]);
  assert.match(stderr, /501 tables are past the limit of 500/);
});

test('diff names the side that has no digest', async () => {
  const folder = tempFolder({ 'good.json': unsealed([]), 'bad.json': unsealed([table('t'), table('t')]) });
  for (const sides of [
    ['good.json', 'bad.json'],
    ['bad.json', 'good.json'],
  ])
    assert.match((await schemasnap(['diff', ...sides], { cwd: folder })).stderr, /^error: bad.json: The table "t"/);
});

test("a bracket in a folder's name is not a wildcard", async () => {
  const folder = tempFolder({ 'tills [2026]/a.json': declaration([]) });
  const { json } = await schemasnap(['hash', 'tills [2026]/*.json', '--json'], { cwd: folder });
  assert.deepEqual(
    json.map(({ file }) => file),
    [join('tills [2026]', 'a.json')],
  );
});
