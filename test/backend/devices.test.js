import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readDevices } from '../../src/backend/devices/file.ts';
import { createRegistry } from '../../src/backend/devices/registry.ts';
import { tempFile } from '../support/files.js';

const till = { token: 'secret-1', restaurant_id: 'café', venue_id: 'ven', device_id: 'a' };
const file = (...devices) => ({ admin_token: 'secret-admin', devices });
const read = (content) => readDevices(tempFile('devices.json', content));

test('a file as Windows saves it gives the same devices, and a number is an id too', async () => {
  const windows = `\ufeff${JSON.stringify(file(till), null, 2).replaceAll('\n', '\r\n')}\r\n`;
  for (const content of [windows, Buffer.from(windows, 'utf16le')]) assert.deepEqual(await read(content), file(till));
  assert.equal((await read(file({ ...till, restaurant_id: 17 }))).devices[0].restaurant_id, '17');
});

test('a fault is given with its line, and never with a token', async () => {
  for (const [content, expected] of [
    [{ devices: [] }, /line 1.*admin_token is required/],
    [file({ ...till, 'secret-2': 1 }), /line 9.*not a field/],
    [file({ ...till, token: 'secret 1' }), /line 5.*no spaces/],
    [file({ ...till, token: '' }), /line 5.*not empty/],
    [file(till, { ...till, device_id: 'b' }), /line 11.*used twice/],
    [file({ ...till, token: 'secret-admin' }), /used twice/],
    [file({ ...till, restaurant_id: 'ñ'.repeat(31) }), /1 to 61 bytes/],
    [file({ ...till, restaurant_id: 2 ** 60 }), /in quotes/],
    [file({ ...till, device_id: 'a\0' }), /control character/],
    ['{"admin_token": secret-admin}', /not valid JSON/],
  ]) {
    const { kind, message } = await read(content).catch((error) => error);
    assert.equal(kind, 'input');
    assert.match(message, expected);
    assert.doesNotMatch(message, /secret/);
  }
});

test('only the exact token identifies its holder', () => {
  const registry = createRegistry(file(till));
  const identify = (token) => registry.identify(token);
  assert.deepEqual([identify('secret-1').device_id, identify('secret-admin')], ['a', 'admin']);
  for (const token of ['', 'secret-', 'secret-11', 'SECRET-1']) assert.equal(identify(token), undefined);
});
