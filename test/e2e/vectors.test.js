import assert from 'node:assert/strict';
import { cpSync, globSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { ROOT, schemasnap } from '../support/cli.js';
import { declaration, table } from '../support/declarations.js';
import { tempFile, tempFolder } from '../support/files.js';
import { naiveBytes, naiveDigest } from '../support/naive-encoder.js';

const sample = declaration([table('año')]);
const check = (...args) => schemasnap(['vectors', 'check', ...args], { cwd: tempFolder() });
const failures = ({ json }) => json.filter(({ passed }) => !passed);

/** A command line for a program that prints `expression`, in which `input` is the declaration. */
function producer(expression) {
  const script = `import { readFileSync } from 'node:fs';
    import { naiveBytes, naiveDigest } from '${pathToFileURL(join(ROOT, 'test/support/naive-encoder.js'))}';
    const input = JSON.parse(readFileSync(0));
    process.stdout.write(${expression});`;
  return `"${process.execPath}" "${tempFile('my producer.mjs', script)}"`;
}

test('our vectors pass, from any folder', async () => {
  const { code, stdout } = await check();
  assert.equal(code, 0);
  assert.match(stdout, new RegExp(`${globSync(join(ROOT, 'vectors/*.json')).length} vectors: all match`));
});

test('a producer may print its digest or its bytes', async () => {
  const folder = tempFolder({ 'a.json': sample });
  for (const expression of ['naiveBytes(input)', 'naiveDigest(input) + "  -\\r\\n"']) {
    assert.equal((await check(folder, '--producer', producer(expression))).code, 0);
  }
});

test("a producer's mistake is explained, with the first byte that differs", async () => {
  const result = await check('--json', '--producer', producer('naiveBytes(input, ["utf16-sort"])'));
  assert.equal(result.code, 1);
  assert.deepEqual(
    failures(result).map(({ name, explained_by }) => [name, explained_by]),
    [
      ['byte-order', ['utf16-sort']],
      ['every-switch', ['utf16-sort']],
    ],
  );
  assert.match(failures(result)[0].difference.place, /table "ｚ", where the producer has "𠮷"/);
});

test('our vectors test a producer of another layout', async () => {
  assert.equal(
    (await check('--layout', 'contract-order', '--producer', producer('naiveDigest(input, ["contract-order"])'))).code,
    0,
  );
});

test('a producer that fails, stalls or chatters fails its vector', async () => {
  const folder = tempFolder({ 'a.json': sample });
  for (const [expression, message, timeout = '60'] of [
    ['(console.error("boom"), process.exit(3))', /exit code 3: boom/],
    ['await new Promise((done) => setTimeout(done, 2000, ""))', /didn't finish/, '0.2'],
    ['"Starting"', /neither a digest nor canonical bytes/],
    ['naiveDigest(input).toUpperCase()', /upper case/],
  ]) {
    const { code, stdout } = await check(folder, '--timeout', timeout, '--producer', producer(expression));
    assert.equal(code, 1);
    assert.match(stdout, message);
  }
});

test('a missing declaration, altered bytes and an empty folder all fail', async () => {
  const folder = tempFolder();
  assert.equal((await check(folder)).code, 1);
  cpSync(join(ROOT, 'vectors'), folder, { recursive: true });
  rmSync(join(folder, 'nfc.json'));
  writeFileSync(join(folder, 'basic.canonical'), '\n', { flag: 'a' });
  assert.deepEqual(
    failures(await check(folder, '--json')).map(({ name }) => name),
    ['basic', 'nfc'],
  );
  assert.match((await check(folder, '--format', 'junit')).stdout, /failures="2"/);
});

test('SHA256SUMS outranks the claimed digest, as Windows saves it too', async () => {
  const sums = Buffer.from(`\ufeff${sample.schema_hash.toUpperCase()} *año.canonical\r\n\r\n`, 'utf16le');
  assert.equal(
    (await check(tempFolder({ 'año.json': { ...sample, schema_hash: 'f'.repeat(64) }, SHA256SUMS: sums }))).code,
    0,
  );
});

test('vectors add pins a declaration, and replaces another only when forced', async () => {
  const folder = join(tempFolder(), 'new');
  const add = (content, ...flags) => schemasnap(['vectors', 'add', tempFile('till.json', content), folder, ...flags]);
  assert.deepEqual([(await add(sample)).code, (await add(sample)).code, (await add(declaration([]))).code], [0, 0, 2]);
  assert.equal(readFileSync(join(folder, 'SHA256SUMS'), 'utf8'), `${sample.schema_hash}  till.canonical\n`);
  assert.deepEqual(readFileSync(join(folder, 'till.canonical')), naiveBytes(sample));
  assert.equal((await add(declaration([]), '--force')).code, 0);
  assert.equal((await check(folder)).code, 0);
});

test('vectors add keeps the comments of SHA256SUMS', async () => {
  const folder = tempFolder({ SHA256SUMS: `# From release 9\r\n${'f'.repeat(64)} *till.canonical\r\n# End\r\n` });
  await schemasnap(['vectors', 'add', tempFile('till.json', sample), folder, '--force']);
  assert.equal(
    readFileSync(join(folder, 'SHA256SUMS'), 'utf8'),
    `# From release 9\n${sample.schema_hash}  till.canonical\n# End\n`,
  );
});

test("a producer is not blamed for its vector's layout", async () => {
  const folder = tempFolder({ 'a.json': { ...sample, schema_hash: naiveDigest(sample, ['ascii-escape']) } });
  const [result] = failures(await check(folder, '--json', '--producer', producer('naiveDigest(input)')));
  assert.deepEqual(result.explained_by, ['ascii-escape']);
  assert.match(result.explanation[0], /Your program agrees with schemasnap/);
});

test('a raw character is shown apart from its escape', async () => {
  const folder = tempFolder({ 'a.json': declaration([table('a\u2028')]) });
  const { stdout } = await check(folder, '--producer', producer('naiveBytes(input, ["raw-separators"])'));
  assert.match(stdout, /expected {3}\\u2028".*\n.*actual {5}<U\+2028>"/);
});

test('a producer that nothing explains is asked for its bytes, unless it gave them', async () => {
  const folder = tempFolder({ 'a.json': sample });
  const explanationOf = async (expression) =>
    (await check(folder, '--json', '--producer', producer(expression))).json[0].explanation.slice(1).join();
  assert.match(await explanationOf('"f".repeat(64)'), /^Have the producer print its canonical bytes/);
  assert.equal(await explanationOf('"{ }"'), '');
});
