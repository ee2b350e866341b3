import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { join } from 'node:path';

export const ROOT = join(import.meta.dirname, '../..');
export const BIN = join(ROOT, 'bin/run.js');

const AMBIENT = /^(SCHEMASNAP_|PG|FORCE_COLOR$|NO_COLOR$|NODE_TEST_CONTEXT$|(https?|all|no)_proxy$)/i;

/** The environment without the settings that would change what the product does. */
export function cleanEnv(extra = {}) {
  return { ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !AMBIENT.test(name))), ...extra };
}

/** Runs the real binary, and fails if it ever shows a stack trace. */
export async function schemasnap(args, { input, env, cwd = ROOT } = {}) {
  const child = spawn(process.execPath, [BIN, ...args], { cwd, env: cleanEnv(env), timeout: 180_000 });
  child.stdin.on('error', () => {}).end(input);
  const [out, err, code] = await Promise.all([
    child.stdout.toArray(),
    child.stderr.toArray(),
    new Promise((resolve) => child.on('close', resolve)),
  ]);
  const bytes = Buffer.concat(out);
  const [stdout, stderr] = [bytes.toString(), Buffer.concat(err).toString()];
  assert.doesNotMatch(stderr, /^\s+at .*:\d+:\d+\)?$/m);
  return {
    code,
    stdout,
    stderr,
    bytes,
    get json() {
      return JSON.parse(stdout);
    },
  };
}
