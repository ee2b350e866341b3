import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { createBudget, decompress } from '../../src/backend/http/body.ts';

test('bodies share one budget of memory, and a request gives its part back when it ends', async () => {
  const claim = createBudget();
  const body = gzipSync(Buffer.alloc(2 ** 21));
  {
    using others = claim();
    assert.ok(others.take(255 * 2 ** 20));
    using share = claim();
    await assert.rejects(decompress(body, share), { status: 503 });
  }
  using share = claim();
  assert.equal((await decompress(body, share)).length, 2 ** 21);
  assert.ok(share.take(254 * 2 ** 20));
  assert.ok(!share.take(1));
});
