import assert from 'node:assert/strict';
import { existsSync, globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { SWITCHES } from '../src/declaration/layout.ts';
import { FINDING_LEVELS } from '../src/declaration/validation/findings.ts';
import { RULES } from '../src/diff/types.ts';
import { ROOT } from './support/cli.js';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const anchorsOf = (page) =>
  Array.from(read(page).matchAll(/^#+ (.*)/gm), ([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test('every link leads to a file, and to a heading in it', () => {
  for (const page of globSync(['*.md', 'docs/**/*.md'], { cwd: ROOT })) {
    for (const [link, path, anchor] of read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)) {
      const target = path ? join(dirname(page), path) : page;
      assert.ok(existsSync(join(ROOT, target)) && (!anchor || anchorsOf(target).includes(anchor)), `${page}: ${link}`);
    }
  }
});

test('every finding, rule, switch, command and library function is documented', async () => {
  const commands = Object.keys(JSON.parse(read('oclif.manifest.json')).commands).map((id) => id.replace(':', ' '));
  for (const [page, names] of Object.entries({
    'docs/validation.md': Object.keys(FINDING_LEVELS),
    'docs/diff.md': Object.keys(RULES),
    'docs/hashing.md': SWITCHES,
    'docs/commands.md': commands,
    'docs/library.md': Object.keys(await import('../dist/index.js')),
  })) {
    assert.deepEqual(
      names.filter((name) => !new RegExp(`\`${name}[\` (]`).test(read(page))),
      [],
      page,
    );
  }
});

test('every test that the conformance page cites exists', () => {
  const citations = [...read('docs/conformance.md').matchAll(/`([\w/-]+)`: ([^;|]+)/g)];
  assert.ok(citations.length > 50);
  const missing = citations.filter(([, file, title]) => !read(`test/${file}.test.js`).includes(title.trim()));
  assert.deepEqual(
    missing.map(([citation]) => citation),
    [],
  );
});
