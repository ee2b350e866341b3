// Runs every example in the help and the docs. A server that one names is replaced by one of our own.
import assert from 'node:assert/strict';
import { cpSync, globSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { snapshotFunction } from '../../src/catalog/sql.ts';
import { ADMIN_TOKEN, startBackend, tillsOf } from '../support/backend.js';
import { BIN, ROOT, schemasnap } from '../support/cli.js';
import { database as dbfFiles, POS } from '../support/dbf.js';
import { tempFolder } from '../support/files.js';
import { startGateway } from '../support/gateway.js';
import { needsPostgres } from '../support/needs.js';
import { createDatabase } from '../support/postgres.js';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');

const fromHelp = Object.values(JSON.parse(read('oclif.manifest.json')).commands).map(({ id, examples = [] }) => {
  assert.ok(examples.length > 0, `${id} has no example`);
  return examples.map((line) => line.replace('<%= config.bin %>', 'schemasnap'));
});
const fromDocs = globSync(['README.md', 'docs/**/*.md'], { cwd: ROOT })
  .toSorted()
  .flatMap((page) =>
    Array.from(read(page).matchAll(/^ *```sh\n(.*?)^ *```/gms), ([, block]) => block.match(/schemasnap .*/g) ?? []),
  );

const cwd = tempFolder({ 'devices.json': { admin_token: ADMIN_TOKEN, devices: tillsOf('17') }, 'key.txt': 'a-key' });
for (const folder of ['examples', 'vectors']) cpSync(join(ROOT, folder), join(cwd, folder), { recursive: true });

const till = await createDatabase(`${read('examples/pos-1.0.sql')};${snapshotFunction()}`);
const [sync, gateway, backend] = await Promise.all([
  process.env.SCHEMASNAP_TEST_POSTGRES && createDatabase(),
  startGateway(till.url),
  startBackend([], { cwd }),
]);
after(async () => {
  gateway[Symbol.dispose]();
  await backend.stop();
  await Promise.all([till.drop(), sync?.drop?.()]);
});

const env = {
  TILL_DATABASE: till.url,
  SYNC_DATABASE: sync?.url,
  WAREHOUSE_API: gateway.url,
  SUPABASE_API: `${gateway.url}/rest/v1`,
};
const dbfFolder = tempFolder(dbfFiles(POS));
await schemasnap(['discover', 'env:TILL_DATABASE', '-o', 'schema.json'], { cwd, env });

function standIn(word) {
  if (word === 'http://127.0.0.1:8787') return backend.url;
  if (word === '0.0.0.0') return '127.0.0.1';
  if (/:\/\/|^Server=/.test(word)) return till.url;
  return word.replace(/^C:\/POS\/DATA/, dbfFolder).replace(/^schemasnap /, `"${process.execPath}" "${BIN}" `);
}

/** These examples show a breaking change, or a modified installation. */
const ANSWERS_NO = /^schemasnap (diff .*pos-1\.1|fleet )/;

for (const line of new Set([...fromHelp.flat(), ...fromDocs.flat()])) {
  const [, command, ...args] = line.match(/"[^"]*"|\S+/g).map((word) => standIn(word.replace(/^"|"$/g, '')));
  test(line, line.includes('SYNC_DATABASE') ? needsPostgres() : {}, async () => {
    if (command === 'serve') {
      const started = await startBackend([...args, '--data', tempFolder()], { cwd, env });
      assert.equal(await started.stop(), 0);
    } else {
      const { code, stdout, stderr } = await schemasnap([command, ...args], { cwd, env });
      assert.equal(code, ANSWERS_NO.test(line) ? 1 : 0, stdout + stderr);
      assert.doesNotMatch(stderr, /^error:/m);
    }
  });
}

test("the README's output is what the commands print", async () => {
  const own = tempFolder();
  const identity = ['--product', 'demopos', '--product-version', '1.0'];
  writeFileSync(join(own, 'schema.json'), (await schemasnap(['discover', 'examples/pos-1.0.sql', ...identity])).stdout);
  const { stdout } = await schemasnap(['diff', join(own, 'schema.json'), 'examples/pos-1.1.sql']);
  assert.ok(stdout.includes('breaking') && read('README.md').includes(stdout), stdout);
});
