import assert from 'node:assert/strict';
import { test } from 'node:test';
import { redact } from '../../src/common/redact.ts';
import { schemasnap } from '../support/cli.js';
import { tempFolder } from '../support/files.js';

const URL_WITH_PASSWORD = 'postgres://pos:hunter2@127.0.0.1:1/pos';

test('wrong usage exits 2 and never shows a password, under --json and DEBUG too', async () => {
  for (const args of [
    [URL_WITH_PASSWORD],
    ['discovr', URL_WITH_PASSWORD],
    ['vectors', URL_WITH_PASSWORD],
    ['discover', 'a', URL_WITH_PASSWORD],
    ['discover', 'a', `--source=${URL_WITH_PASSWORD}`],
    ['discover', 'a', '--password', 'hunter2'],
    ['discover', 'a', '--token=hunter2'],
    ['discover', 'a', '-phunter2'],
    ['diff', 'a', '--fail-on', URL_WITH_PASSWORD],
    ['hash', '--layout', URL_WITH_PASSWORD],
    ['diff', 'vectors/basic.json', '--ignore', 'Server=till;Password=hunter2'],
    ['validate', URL_WITH_PASSWORD],
    ['verify', 'Server=till;Password=hunter2'],
    ['hash', 'postgers://pos:hunter2@127.0.0.1/pos'],
    ['hash', 'host=127.0.0.1 password=hunter2'],
  ]) {
    const [plain, json] = await Promise.all([
      schemasnap(args, { env: { DEBUG: '*' } }),
      schemasnap([...args, '--json']),
    ]);
    assert.deepEqual(
      [plain.code, json.code, Object.keys(json.json.error)],
      [2, 2, ['code', 'message']],
      args.join(' '),
    );
    assert.doesNotMatch(plain.stdout + plain.stderr + json.stdout + json.stderr, /hunter2/, args.join(' '));
  }
});

test('help for a mistyped command shows no password', async () => {
  const { stdout, stderr } = await schemasnap(['--help', URL_WITH_PASSWORD]);
  assert.doesNotMatch(stdout + stderr, /hunter2/);
});

test('a secret is masked however the string around it is mistyped', () => {
  for (const [source, masked] of [
    ['postgres://pos:a/b@c#d@till/pos', 'postgres://pos:***@till/pos'],
    ['postgres:/pos:secret@till', 'postgres:***@till'],
    ['postgres://till/pos?password=a&b', 'postgres://till/pos?password=***'],
    ['Server=till;PWD = {a;b}', 'Server=till;PWD =***'],
    ['https://token@api.example/rest?key=1', 'https://***@api.example/rest'],
    ['C:\\tills\\a@b.json', 'C:\\tills\\a@b.json'],
  ]) {
    assert.equal(redact(source), masked);
  }
});

test('a slip gets a suggestion, and piped input never fills an argument', async () => {
  assert.match((await schemasnap(['vectors', 'chek'])).stderr, /Did you mean "vectors check"/);
  assert.match((await schemasnap(['hash'], { input: 'vectors/basic.json' })).stderr, /Missing 1 required arg/);
  assert.match((await schemasnap(['hash', 'env:NOT_SET_HERE'])).stderr, /NOT_SET_HERE is not set/);
});

test('help, the version and shell completion work', async () => {
  for (const args of [[], ['-h'], ['help']])
    assert.match((await schemasnap(args)).stdout, /COMMANDS.*autocomplete.*discover/s);
  assert.match((await schemasnap(['help', 'diff'])).stdout, /--fail-on/);
  assert.match((await schemasnap(['--version'])).stdout, /^schemasnap\/\d/);
  const { code, stdout } = await schemasnap(['autocomplete', 'script', 'bash'], {
    env: { SCHEMASNAP_CACHE_DIR: tempFolder() },
  });
  assert.deepEqual([code, stdout.includes('bash_setup')], [0, true]);
});

test("a flag's own error is one clean line", async () => {
  const { stderr } = await schemasnap(['hash', 'a', '--layout', 'omit-zeros']);
  assert.equal(stderr, 'error: --layout: "omit-zeros" is not a layout switch. Did you mean "omit-zero"?\n');
});

test('a step that would check nothing never passes', async () => {
  for (const [args, message] of [
    [['vectors', '--producer', 'agent'], /Start with "vectors add" or "vectors check"/],
    [['vectors', 'check', '--producer', ''], /The producer is empty/],
    [['verify', 'vectors/b*.json', '--bytes', 'vectors/basic.canonical'], /^error: --bytes goes with one file.*\n$/],
  ]) {
    const { code, stderr } = await schemasnap(args);
    assert.equal(code, 2);
    assert.match(stderr, message);
  }
});
