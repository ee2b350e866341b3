import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { ROOT } from '../support/cli.js';

test('nothing that the library can load is oclif, which would set a global in the host program', () => {
  const files = new Set(['index.js']);
  for (const file of files) {
    const code = readFileSync(join(ROOT, 'dist', file), 'utf8');
    assert.ok(!code.includes('globalThis.oclif'), file);
    for (const [, name] of code.matchAll(/(?:from |import[ (])["`]\.\/([\w.-]+\.js)["`]/g)) files.add(name);
  }
  assert.ok(files.size > 20);
});

test('an uncaught error from the library is short, and names the function that was called', () => {
  const program = "(await import('schemasnap')).parseDeclaration('{')";
  const { stderr } = spawnSync(process.execPath, ['--eval', program], { cwd: ROOT, encoding: 'utf8' });
  assert.match(stderr, /SchemasnapError.*not valid JSON[^]*parseDeclaration/);
  assert.ok(stderr.length < 2000, `${stderr.length} characters`);
});
