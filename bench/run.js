// npm run bench [-- SUITE...]
import { mkdirSync, readdirSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { DATA, printTargets } from './measure.js';

const all = readdirSync(`${import.meta.dirname}/suites`).map((file) => file.replace(/\.js$/, ''));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : all.filter((name) => name !== 'scale');

mkdirSync(DATA, { recursive: true });
console.log(`Node.js ${process.version} on ${availableParallelism()} ${process.arch} cores (${cpus()[0]?.model})`);
for (const name of chosen) {
  console.log(`\n## ${name}`);
  await (await import(`./suites/${name}.js`)).run();
}
printTargets();
