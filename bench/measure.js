import { execFile, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';

export const DATA = join(import.meta.dirname, '.data');
const BIN = join(import.meta.dirname, '../bin/run.js');

export const schemasnap = (...args) => [process.execPath, BIN, ...args];

export const peer = (name, ...args) => [process.execPath, join(import.meta.dirname, `peers/${name}.js`), ...args];

/** Median wall milliseconds of whole processes, interleaved so that they share any noise. `commands` maps names to argv. */
export async function compare(title, commands, runs = 11) {
  const job = JSON.stringify({ commands: Object.values(commands), runs, bin: BIN });
  const { stdout } = await promisify(execFile)(process.execPath, [join(import.meta.dirname, 'stopwatch.js'), job]);
  const medians = Object.fromEntries(JSON.parse(stdout).map((median, index) => [Object.keys(commands)[index], median]));
  console.log(
    `${title}: ${Object.entries(medians)
      .map(([name, ms]) => `${name} ${ms.toFixed(0)} ms`)
      .join(', ')}`,
  );
  return medians;
}

/** The most memory that a Node.js command had resident. */
export function peakMegabytes([node, ...args]) {
  const probe =
    'data:text/javascript,process.on("exit",()=>process.getBuiltinModule("fs").writeSync(3,`${process.resourceUsage().maxRSS}`))';
  const { output } = spawnSync(node, ['--import', probe, ...args], { stdio: ['ignore', 'ignore', 'ignore', 'pipe'] });
  return (Number(output[3].toString()) * 1024) / 1e6;
}

export const isInstalled = (program) => spawnSync(program, ['--version']).error === undefined;

export function skip(why) {
  console.log(`Skipped: needs ${why}.`);
}

const targets = [];

/** Records a result beside its target, which is `{ atLeast }` or `{ atMost }`. */
export function target(what, value, { atLeast, atMost }, unit = '×') {
  const isMet = atLeast === undefined ? value <= atMost : value >= atLeast;
  const goal = atLeast === undefined ? `≤ ${atMost}` : `≥ ${atLeast}`;
  targets.push(
    `| ${what} | ${value.toFixed(value < 20 ? 2 : 0)}${unit} | ${goal}${unit} | ${isMet ? 'met' : 'MISSED'} |`,
  );
}

export function printTargets() {
  console.log(['\n| Measure | Result | Target | |', '| --- | --- | --- | --- |', ...targets].join('\n'));
}
