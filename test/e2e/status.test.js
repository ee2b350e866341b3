// `status` against servers that misbehave. Its reports of a real backend are in serve.test.js.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { schemasnap } from '../support/cli.js';

async function statusFrom(code, body, path = '') {
  const seen = [];
  await using server = createServer((request, response) => {
    seen.push(request.url);
    response.writeHead(code).end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const env = { SCHEMASNAP_URL: `http://127.0.0.1:${server.address().port}${path}`, SCHEMASNAP_TOKEN: 'admin' };
  return {
    ...(await schemasnap(['status'], { env }).then(({ code: exit, stdout, stderr }) => ({ exit, stdout, stderr }))),
    seen,
  };
}

test('a 200 that is not a status is a failure, never "no conflict"', async () => {
  for (const body of ['<html>Sign in</html>', {}, { restaurants: [{}] }]) {
    const { exit, stderr } = await statusFrom(200, body);
    assert.equal(exit, 3);
    assert.match(stderr, /not with an admin status/);
  }
});

test('each failure has its exit code', async () => {
  for (const [code, exit] of Object.entries({ 400: 2, 401: 4, 404: 2, 409: 2, 503: 3 }))
    assert.equal((await statusFrom(Number(code), '')).exit, exit);
});

test("the address of post's route works too, and the backend's text can't drive the terminal", async () => {
  const restaurant = {
    restaurant_id: 'r\x1b[2J',
    current_hash: null,
    current_version: null,
    semantic_status: null,
    versions: [],
    devices: [],
    conflicts: [],
    refusals: [],
    observed: null,
  };
  const { exit, stdout, seen } = await statusFrom(200, { restaurants: [restaurant] }, '/api/v1/sync/schema');
  assert.deepEqual([exit, seen], [0, ['/api/v1/admin/status']]);
  assert.equal(stdout, 'Restaurant r\\u001b[2J: nothing accepted yet\n\n1 restaurant; no conflict\n');
});
