import { writeFileSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { join } from 'node:path';
import { devicesFile, startBackend } from '../../test/support/backend.js';
import { tempFolder } from '../../test/support/files.js';
import { createDatabase } from '../../test/support/postgres.js';
import { compare, DATA, schemasnap, skip, target } from '../measure.js';
import { makeDeclaration, saveJson, SIZES } from '../schemas.js';

const DEVICES = 200;
const TILLS_PER_RESTAURANT = 4;
const SECONDS = 8;

const device = (restaurant_id, device_id) => ({
  token: `token-${device_id}`,
  restaurant_id,
  venue_id: 'ven_bench',
  device_id,
});
const fleet = Array.from({ length: DEVICES }, (_, index) =>
  device(`fleet${Math.floor(index / TILLS_PER_RESTAURANT)}`, `till${index}`),
);
const posters = SIZES.map((size) => device(size.join('x'), size.join('x')));

function deliver(url, agent, token, body) {
  const { promise, resolve } = Promise.withResolvers();
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  request(`${url}/v1/sync/schema`, { method: 'POST', agent, headers }, (response) =>
    response.on('end', () => resolve(response.statusCode)).resume(),
  )
    .on('error', () => resolve(0))
    .end(body);
  return promise;
}

/** Every device redelivers as soon as it has its answer, so the latency is that of a full queue. */
async function redeliveries(store, url) {
  const declaration = makeDeclaration(100, 30);
  using stack = new DisposableStack();
  const agent = stack.adopt(new Agent({ keepAlive: true }), (each) => each.destroy());
  const senders = fleet.map(({ token, device_id }) => {
    const body = Buffer.from(JSON.stringify({ ...declaration, device_id, snapshot_id: `sch_${device_id}` }));
    return () => deliver(url, agent, token, body);
  });
  for (const send of senders) await send();

  const latencies = [];
  let errors = 0;
  const started = performance.now();
  await Promise.all(
    senders.map(async (send) => {
      for (let sent = started; sent - started < SECONDS * 1000; sent = performance.now()) {
        if ((await send()) !== 200) errors++;
        latencies.push(performance.now() - sent);
      }
    }),
  );
  const rate = latencies.length / ((performance.now() - started) / 1000);
  const p99 = latencies.sort((a, b) => a - b)[Math.floor(latencies.length * 0.99)];
  console.log(
    `${store}, 3,000 columns from ${DEVICES} devices at once: ${rate.toFixed(0)} a second, p99 ${p99.toFixed(0)} ms, ${errors} errors`,
  );
  target(`Redeliveries, ${store}`, rate, { atLeast: 200 }, '/s');
  target(`Failed redeliveries, ${store}`, errors, { atMost: 0 }, '');
}

async function postAgainstHash(backend) {
  for (const [index, size] of SIZES.entries()) {
    const declaration = makeDeclaration(...size);
    const started = performance.now();
    const { status } = await backend.post(posters[index], declaration);
    if (status !== 201) throw new Error(`The first declaration got ${status}.`);
    const title = size.join(' × ');
    console.log(`${title}: the first declaration took ${(performance.now() - started).toFixed(0)} ms`);

    const file = saveJson(`backend-${size.join('x')}.json`, declaration);
    const tokenFile = join(DATA, 'backend.token');
    writeFileSync(tokenFile, posters[index].token);
    const { post, hash } = await compare(title, {
      post: schemasnap('post', file, '--url', backend.url, '--token-file', tokenFile),
      hash: schemasnap('hash', file),
    });
    target(`post of a known shape ÷ hash, ${title}`, post / hash, { atMost: 3 });
  }
}

export async function run() {
  const devices = ['--devices', devicesFile([...fleet, ...posters])];
  {
    await using backend = await startBackend(['--data', tempFolder(), ...devices]);
    await redeliveries('embedded', backend.url);
    await postAgainstHash(backend);
  }
  if (!process.env.SCHEMASNAP_TEST_POSTGRES) return skip('a PostgreSQL server at SCHEMASNAP_TEST_POSTGRES');
  await using database = await createDatabase();
  await using backend = await startBackend(['--database', database.url, ...devices]);
  await redeliveries('PostgreSQL', backend.url);
}
