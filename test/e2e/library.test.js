import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { ROOT } from '../support/cli.js';

test('nothing that the library can load is oclif, which would set a global in the host program', () => {
  const files = new Set(['index.js']);
  for (const file of files) {
    const code = readFileSync(join(ROOT, 'dist', file), 'utf8');
    assert.ok(!code.includes('globalThis.oclif'), file);
    for (const [, name] of code.matchAll(/(?:from|import\(?)["`]\.\/([\w.-]+\.js)["`]/g)) files.add(name);
  }
  assert.ok(files.size > 20);
});
