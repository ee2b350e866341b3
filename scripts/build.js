import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { bundle } from './bundle.js';
import { saveDataFolder } from './data-folder.js';
import { generatePage } from './page.js';
import { generateValidators } from './validators.js';

const runTool = (script, ...args) =>
  execFileSync(process.execPath, [`node_modules/${script}`, ...args], { stdio: ['ignore', 2, 2] });

rmSync('dist', { recursive: true, force: true });
generateValidators();
await generatePage();
await bundle();
await saveDataFolder();
runTool('oclif/bin/run.js', 'manifest');
runTool('typescript/bin/tsc', '--noCheck');
