import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { BIN, cleanEnv, ROOT } from './cli.js';
import { tempFile, tempFolder } from './files.js';
import { needsPostgres } from './needs.js';
import { createDatabase } from './postgres.js';

export const ADMIN_TOKEN = 'admin-test-token';

/** A restaurant's three tills, `a`, `b` and `c`. */
export const tillsOf = (restaurant_id) =>
  ['a', 'b', 'c'].map((device_id) => ({
    token: `token-${Buffer.from(restaurant_id).toString('hex')}-${device_id}`,
    restaurant_id,
    venue_id: 'ven_test',
    device_id,
  }));

export const devicesFile = (devices) => tempFile('devices.json', { admin_token: ADMIN_TOKEN, devices });

/** Devices for many restaurants, so that each case on a shared backend can have a fresh one from `next()`. */
export function manyRestaurants(count) {
  const all = Array.from({ length: count }, (_, index) => tillsOf(`t${index}`));
  return { devices: all.flat(), next: () => all.shift() };
}

async function replyOf(response) {
  return { status: response.status, headers: response.headers, body: await response.json() };
}

/** Plain HTTP to a backend, with none of `post`'s own checks. */
export function clientOf(url) {
  const admin = async (route) =>
    replyOf(await fetch(`${url}/v1/admin/${route}`, { headers: { authorization: `Bearer ${ADMIN_TOKEN}` } }));
  const about = async (route, { restaurant_id }) => {
    const { status, body } = await admin(`${route}?${new URLSearchParams({ restaurant_id })}`);
    assert.equal(status, 200, JSON.stringify(body));
    return body;
  };
  return {
    url,
    admin,
    statusOf: async (device) => (await about('status', device)).restaurants[0],
    observedOf: (device) => about('observed', device),
    post: async ({ token }, body, headers) =>
      replyOf(
        await fetch(`${url}/v1/sync/schema`, {
          method: 'POST',
          headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json', ...headers },
          body: typeof body === 'string' || body instanceof Uint8Array ? body : JSON.stringify(body),
        }),
      ),
  };
}

/** Starts the real `serve` on a free port. `stop` gives its exit code, once `log` is whole. */
export async function startBackend(args, { env, cwd = ROOT } = {}) {
  const child = spawn(process.execPath, [BIN, 'serve', '--port', '0', '--json', ...args], { cwd, env: cleanEnv(env) });
  const killAtExit = () => child.kill('SIGKILL');
  process.on('exit', killAtExit);
  const closed = once(child, 'close').finally(() => process.off('exit', killAtExit));
  const log = [];
  createInterface(child.stderr).on('line', (line) => log.push(line));
  const output = [];
  const firstLine = once(
    createInterface(child.stdout).on('line', (line) => output.push(line)),
    'line',
  );
  await Promise.race([firstLine, closed]);
  if (!output[0]?.includes('"url"')) {
    await closed;
    assert.fail(`serve didn't start: ${[...output, ...log].join('\n')}`);
  }

  const started = JSON.parse(output[0]);
  const stop = async (signal = 'SIGTERM') => {
    child.kill(signal);
    return (await closed)[0];
  };
  return { ...clientOf(started.url), started, log, stop, [Symbol.asyncDispose]: () => stop() };
}

/** The two kinds of storage. `create` gives the flags of a new, empty one. */
export const STORES = [
  {
    name: 'embedded',
    options: {},
    create: async () => ({ flags: ['--data', tempFolder()], [Symbol.asyncDispose]: async () => {} }),
  },
  {
    name: 'a PostgreSQL server',
    options: needsPostgres(),
    async create() {
      const database = await createDatabase();
      return { ...database, flags: ['--database', database.url] };
    },
  },
];
