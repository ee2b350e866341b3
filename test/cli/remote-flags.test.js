import assert from 'node:assert/strict';
import { test } from 'node:test';
import { toConnection } from '../../src/cli/remote-flags.ts';
import { tempFile } from '../support/files.js';

const TOKEN = 'tok-3f9a1c77';
const url = 'http://localhost';
const fromFile = (content) => toConnection({ url, 'token-file': tempFile('token.txt', content) });

test('a token file reads the same however it was saved', async () => {
  const utf16 = Buffer.from(`\ufeff${TOKEN}\r\n`, 'utf16le');
  const saved = [TOKEN, `${TOKEN}\n`, `\ufeff${TOKEN}\r\n\r\n`, `"${TOKEN}" \r\n`, `Bearer ${TOKEN}`];
  for (const content of [...saved, utf16, Buffer.from(utf16).swap16()])
    assert.equal((await fromFile(content)).token, TOKEN);
});

test('a file that holds more or less than a token is refused, and not quoted', async () => {
  for (const content of [
    '',
    '\r\n',
    `${TOKEN}\nsecond`,
    Buffer.from(TOKEN, 'utf16le'),
    Buffer.from(`${TOKEN}ñ`, 'latin1'),
  ]) {
    await assert.rejects(
      fromFile(content),
      ({ kind, message }) => kind === 'input' && message.includes('token.txt') && !message.includes(TOKEN),
    );
  }
});

test('a token given in place of its file is not repeated', async () => {
  await assert.rejects(
    toConnection({ url, 'token-file': TOKEN }),
    ({ code, message }) => code === 'not-found' && !message.includes(TOKEN),
  );
});

test('the file comes before SCHEMASNAP_TOKEN', async () => {
  process.env.SCHEMASNAP_TOKEN = 'ambient ';
  assert.equal((await toConnection({ url })).token, 'ambient');
  assert.equal((await fromFile(TOKEN)).token, TOKEN);
});
