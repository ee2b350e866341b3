// Installs and builds, if either is out of date. It runs on a bare clone, so it imports only Node.js.
import { execSync } from 'node:child_process';
import { globSync, statSync } from 'node:fs';

process.chdir(`${import.meta.dirname}/..`);

const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (!modified('node_modules/rolldown') || modified('package-lock.json') > modified('node_modules/.package-lock.json')) {
  // A global install from git passes its own settings down, and they would send the build tools elsewhere.
  execSync('npm ci --include=dev --ignore-scripts --global=false --location=project --dry-run=false --prefix .', {
    stdio: ['ignore', 2, 2],
  });
}

const inputs = globSync(['src/**', 'schemas/*', 'scripts/*', 'package*.json', 'tsconfig.json']);
const builtAt = modified('dist/types/src/index.d.ts');
if (process.argv.includes('--force') || inputs.some((path) => modified(path) > builtAt)) {
  await import('./build.js');
}
