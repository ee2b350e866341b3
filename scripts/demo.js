// The main job on the embedded PostgreSQL, in a folder that is removed afterwards.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { styleText } from 'node:util';

const BIN = join(import.meta.dirname, '../bin/run.js');
using folder = mkdtempDisposableSync(join(tmpdir(), 'schemasnap-demo-'));
const options = {
  cwd: folder.path,
  env: Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('SCHEMASNAP_'))),
};

function step(title, line, expectedCode = 0) {
  console.log(`\n${styleText('dim', `# ${title}`)}\n${styleText('bold', `$ schemasnap ${line}`)}`);
  const { status } = spawnSync(process.execPath, [BIN, ...line.split(' ')], { ...options, stdio: 'inherit' });
  if (status !== expectedCode) throw new Error(`That step exited with ${status}, not ${expectedCode}.`);
}

cpSync(join(import.meta.dirname, '../examples'), join(folder.path, 'examples'), { recursive: true });
step('Discover a schema', 'discover examples/pos-1.0.sql --product demopos --product-version 1.0 -o schema.json');
step('Check it as a backend would', 'validate schema.json');
step('Compare it with the next release', 'diff schema.json examples/pos-1.1.sql --product-version 1.1', 1);

const backend = spawn(process.execPath, [BIN, 'serve', '--port', '0', '--json'], {
  ...options,
  stdio: ['ignore', 'pipe', 'ignore'],
});
const closed = once(backend, 'close');
try {
  const { value: started } = await createInterface(backend.stdout)[Symbol.asyncIterator]().next();
  if (!started) throw new Error('"schemasnap serve" did not start. Run it to see why.');
  const as = (who) => `--url ${JSON.parse(started).url} --token-file .schemasnap/${who}.token`;
  step('Declare it to a temporary "schemasnap serve"', `post schema.json ${as('device')}`);
  step('Upgrade the till', `post examples/pos-1.1.sql --product demopos --product-version 1.1 ${as('device')}`);
  step('See what the backend made of both', `status ${as('admin')}`);
} finally {
  backend.kill();
  await closed;
}
