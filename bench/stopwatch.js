// Times commands from a process of its own: forking one that holds large inputs would add milliseconds to every run.
import { spawnSync } from 'node:child_process';

const { commands, runs, bin } = JSON.parse(process.argv[2]);

function runOnce([command, ...args]) {
  const started = performance.now();
  const { status, stderr } = spawnSync(command, args, {
    stdio: ['ignore', 'ignore', 'pipe'],
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  const elapsed = performance.now() - started;
  // From schemasnap, 1 is an answer, such as "breaking".
  const isAnswer = status === 1 && args[0] === bin && !/^error:/m.test(stderr);
  if (status !== 0 && !isAnswer) throw new Error(`${command} exited with ${status}: ${stderr}`);
  return elapsed;
}

const [, ...rounds] = Array.from({ length: runs + 1 }, () => commands.map(runOnce));
console.log(
  JSON.stringify(commands.map((_, index) => rounds.map((round) => round[index]).toSorted((a, b) => a - b)[runs >> 1])),
);
