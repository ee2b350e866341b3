import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';

export const DATA = join(import.meta.dirname, '.data');
const BIN = join(import.meta.dirname, '../bin/run.js');

export const schemasnap = (...args) => [process.execPath, BIN, ...args];

export const peer = (name, ...args) => [process.execPath, join(import.meta.dirname, `peers/${name}.js`), ...args];

async function runOnce([command, ...args]) {
  const started = performance.now();
  const child = spawn(command, args, { stdio: ['ignore', 'ignore', 'pipe'] });
  const [stderr, [code]] = await Promise.all([child.stderr.toArray(), once(child, 'close')]);
  // From schemasnap, 1 is an answer, such as "breaking".
  const isAnswer = code === 1 && args[0] === BIN && !/^error:/m.test(stderr.join(''));
  if (code !== 0 && !isAnswer) throw new Error(`${command} exited with ${code}: ${Buffer.concat(stderr).toString()}`);
  return performance.now() - started;
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Median wall milliseconds of whole processes, interleaved so that they share any noise. `commands` maps names to argv. */
export async function compare(title, commands, runs = 11) {
  const samples = Object.fromEntries(Object.keys(commands).map((name) => [name, []]));
  for (let round = -1; round < runs; round++) {
    for (const [name, argv] of Object.entries(commands)) {
      const elapsed = await runOnce(argv);
      if (round >= 0) samples[name].push(elapsed);
    }
  }
  const medians = Object.fromEntries(Object.entries(samples).map(([name, times]) => [name, median(times)]));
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
