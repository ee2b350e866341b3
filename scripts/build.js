import { execFileSync } from 'node:child_process';
import { globSync, rmSync } from 'node:fs';
import { basename } from 'node:path';
import { build } from 'rolldown';
import { saveDataFolder } from './data-folder.js';
import { generatePage } from './page.js';
import { generateValidators } from './validators.js';

const runTool = (script, ...args) =>
  execFileSync(process.execPath, [`node_modules/${script}`, ...args], { stdio: ['ignore', 2, 2] });

rmSync('dist', { recursive: true, force: true });
generateValidators();
await generatePage();

const entries = globSync(['index.ts', 'cli/main.ts', 'commands/**/*.ts'], { cwd: 'src' }).map((path) =>
  path.replaceAll('\\', '/'),
);

// A worker is an entry of its own, beside the chunks that start it.
const workers = globSync('src/**/*worker.ts').map((path) => [basename(path, '.ts'), path]);

// Bundling oclif and the small libraries halves start-up. Large or rarely used packages stay where npm put them.
await build({
  input: Object.fromEntries([...entries.map((path) => [path.replace(/\.ts$/, ''), `src/${path}`]), ...workers]),
  platform: 'node',
  external: [/^@electric-sql\//, /^mssql/, 'iconv-lite', 'pg-native', 'typescript'],
  resolve: { mainFields: ['module', 'main'] },
  output: { dir: 'dist', chunkFileNames: '[name]-[hash].js', comments: { legal: true, jsdoc: false } },
});

await saveDataFolder();
runTool('oclif/bin/run.js', 'manifest');
runTool('typescript/bin/tsc', '--noCheck');
