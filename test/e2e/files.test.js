import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  closeSync,
  existsSync,
  linkSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  truncateSync,
  chmodSync,
} from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gunzipSync, gzipSync } from 'node:zlib';
import { BIN, cleanEnv, schemasnap } from '../support/cli.js';
import { declaration, table } from '../support/declarations.js';
import { tempFile, tempFolder } from '../support/files.js';
import { needs } from '../support/needs.js';

const sample = declaration([table('año')]);
const text = JSON.stringify(sample, null, 2);
const windowsText = `\ufeff${text.replaceAll('\n', '\r\n')}\r\n`;
const names = (count) => Array.from({ length: count }, (_, index) => `n${index}`);
const large = tempFile('large.json', declaration(names(200).map((name) => table(name, names(100)))));
const linux = needs(process.platform === 'linux', 'Linux');

for (const [form, name, content] of [
  ['UTF-8 with a BOM and CRLF', 'a.json', windowsText],
  ['UTF-16LE', 'a.json', Buffer.from(windowsText, 'utf16le')],
  ['UTF-16BE', 'a.json', Buffer.from(windowsText, 'utf16le').swap16()],
  ['gzip', 'a.JSON.GZ', gzipSync(text)],
]) {
  test(`${form} gives the result of a clean file`, async () => {
    const file = tempFile(name, content);
    assert.equal((await schemasnap(['hash', file, '--json'])).json[0].schema_hash, sample.schema_hash);
    const { code, stderr } = await schemasnap(['validate', file]);
    assert.deepEqual([code, stderr.includes('byte order mark')], [0, form !== 'gzip']);
  });
}

for (const [form, name, content, message] of [
  ['an ANSI code page', 'a.json', Buffer.from(text, 'latin1'), /ANSI code page/],
  ['UTF-16 with no BOM', 'a.json', Buffer.from('{"a":1}', 'utf16le'), /UTF-16 without a byte order mark/],
  ['an empty file', 'a.json', '', /is empty/],
  ['a file cut short', 'a.json', text.slice(0, -2), /ends too early/],
  ['gzip cut short', 'a.json.gz', gzipSync(text).subarray(0, 50), /not whole gzip/],
  ['other JSON', 'a.json', '{"name":"x"}', /can't be read as a declaration/],
  [
    'deep nesting',
    'a.json',
    text.replace('{', `{"x":${'['.repeat(100_000)}${']'.repeat(100_000)},`),
    /deeper than the limit of 64/,
  ],
  ['deep nesting cut short', 'a.json', '['.repeat(100_000), /deeper than the limit of 64/],
  ['millions of objects', 'a.json', `{"tables":[${'{},'.repeat(3_000_000)}{}]}`, /past the limit/],
  ['a million faults', 'a.json', `{"tables":[${'{},'.repeat(200_000)}{}]}`, /past the limit/],
  [
    'gzip that expands past the limit',
    'a.json.gz',
    Buffer.concat(Array(257).fill(gzipSync(Buffer.alloc(2 ** 20)))),
    /limit of 256 MiB/,
  ],
]) {
  test(`${form} is refused by name, under a 1 GB heap`, async () => {
    const { code, stdout, stderr } = await schemasnap(['hash', tempFile(name, content)], {
      env: { NODE_OPTIONS: '--max-old-space-size=1024' },
    });
    assert.deepEqual([code, stdout], [2, '']);
    assert.match(stderr, message);
    assert.ok(stderr.includes(name));
  });
}

test('a file past the size limit is refused', async () => {
  const file = tempFile('a.json', '');
  truncateSync(file, 256 * 2 ** 20 + 1);
  assert.equal((await schemasnap(['validate', file, '--json'])).json.error.code, 'too-large');
});

test('replacing a file keeps its mode and any link to it, and .gz compresses', linux, async () => {
  const cwd = tempFolder({ 'in.json': sample, 'real.json': 'old' });
  chmodSync(join(cwd, 'real.json'), 0o600);
  symlinkSync('real.json', join(cwd, 'link.json'));
  await schemasnap(['discover', 'in.json', '-o', 'link.json'], { cwd });
  await schemasnap(['discover', 'in.json', '-o', 'out.json.gz'], { cwd });
  assert.ok(lstatSync(join(cwd, 'link.json')).isSymbolicLink());
  assert.equal(statSync(join(cwd, 'real.json')).mode & 0o777, 0o600);
  assert.deepEqual(JSON.parse(readFileSync(join(cwd, 'real.json'))), sample);
  assert.deepEqual(JSON.parse(gunzipSync(readFileSync(join(cwd, 'out.json.gz')))), sample);
});

test('a write that runs out of room leaves the old file, and no other', linux, () => {
  const cwd = tempFolder({ 'out.json': 'old' });
  const { status, stderr } = spawnSync(
    'sh',
    ['-c', 'ulimit -f 64; exec "$@"', 'sh', process.execPath, BIN, 'discover', large, '-o', 'out.json'],
    { cwd, env: cleanEnv(), encoding: 'utf8' },
  );
  assert.deepEqual(
    [status, stderr],
    [3, "error: Can't write out.json: the disk is full. Free some space and try again.\n"],
  );
  assert.deepEqual([readdirSync(cwd), readFileSync(join(cwd, 'out.json'), 'utf8')], [['out.json'], 'old']);
});

test('a full standard output is an error', needs(existsSync('/dev/full'), '/dev/full'), () => {
  const full = openSync('/dev/full', 'w');
  const { status, stderr } = spawnSync(process.execPath, [BIN, 'canonicalize', large], {
    stdio: ['ignore', full, 'pipe'],
    env: cleanEnv(),
    encoding: 'utf8',
  });
  closeSync(full);
  assert.deepEqual(
    [status, stderr],
    [3, "error: Can't write standard output: the disk is full. Free some space and try again.\n"],
  );
});

test('a closed pipe ends the command quietly, and an open one gets everything', async () => {
  const child = spawn(process.execPath, [BIN, 'discover', large], { env: cleanEnv() });
  child.stdout.once('data', () => child.stdout.destroy());
  const [stderr, [code]] = await Promise.all([child.stderr.toArray(), once(child, 'close')]);
  assert.deepEqual([code, stderr], [0, []]);
  assert.equal((await schemasnap(['discover', large])).json.tables.length, 200);
});

test('Ctrl-C at any moment leaves the old file or the whole new one', linux, async () => {
  for (const delay of [30, 80, 130, 180, 230, 300]) {
    const cwd = tempFolder({ 'out.json': '{"tables":[]}' });
    const child = spawn(process.execPath, [BIN, 'discover', large, '-o', 'out.json'], {
      cwd,
      env: cleanEnv(),
      timeout: delay,
      killSignal: 'SIGINT',
    });
    const [stderr] = await Promise.all([child.stderr.toArray(), once(child, 'close')]);
    assert.match(stderr.join(''), /^(Wrote .*\n)?$/);
    assert.deepEqual(readdirSync(cwd), ['out.json']);
    assert.ok([0, 200].includes(JSON.parse(readFileSync(join(cwd, 'out.json'))).tables.length));
  }
});

test('Ctrl-C during a write ends the command once the file is whole', linux, () => {
  const file = join(tempFolder(), 'out.txt');
  const script = `import { writeFileAtomically } from '${new URL('../../src/files/write.ts', import.meta.url).href}';
    function* pieces() { yield 'a'; process.kill(process.pid, 'SIGINT'); yield 'b'; }
    await writeFileAtomically(process.argv[1], pieces());
    console.log('carried on');`;
  const { signal, stdout } = spawnSync(process.execPath, ['--input-type=module', '-e', script, file]);
  assert.deepEqual([signal, stdout.toString(), readFileSync(file, 'utf8')], ['SIGINT', '', 'ab']);
});

test('-o never replaces an input, however either is spelled', async () => {
  const file = tempFile('payload.json', text);
  const [cwd, link] = [join(file, '..'), join(tempFolder(), 'link.json')];
  linkSync(file, link);
  for (const args of [
    ['discover', file, '-o', 'payload.json'],
    ['canonicalize', link, '-o', './payload.json'],
    ['validate', 'pay*.json', '--format', 'junit', '-o', file],
    ['diff', large, file, '-o', file],
    ['discover', large, '--scheme', file, '-o', file],
    ['fleet', cwd, '--baseline', file, '-o', file],
    ['post', file, '--dry-run', '-o', file],
  ]) {
    const { code, stderr } = await schemasnap(args, { cwd });
    assert.equal(code, 2, args.join(' '));
    assert.match(stderr, /payload\.json is also an input/);
    assert.equal(readFileSync(file, 'utf8'), text);
  }
  assert.equal((await schemasnap(['canonicalize', large, '-o', file])).code, 0);
});
