// A test server with one table, and the two outcomes of pointing the real binary at it.
import assert from 'node:assert/strict';
import { schemasnap } from '../cli.js';
import { TestServer } from './server.js';

/** Its `source(settings)` is an ADO.NET string that connects, until `settings` change it. */
export async function startTill(options = {}) {
  const server = await TestServer.start(options);
  if (options.version !== 2000) server.run('CREATE TABLE menu (id int PRIMARY KEY, code char(4) UNIQUE)');
  const usual = {
    Server: `${server.host},${server.port}`,
    Database: 'till',
    'User ID': 'sa',
    ...(!options.tls && { Encrypt: false }),
    Password: server.passwords.get('sa'),
  };
  const source = (settings) =>
    Object.entries({ ...usual, ...settings })
      .map((pair) => pair.join('='))
      .join(';');
  return Object.assign(server, { source });
}

export async function assertReads(args, env) {
  const result = await schemasnap(['discover', ...args], { env });
  assert.deepEqual([result.stderr, result.code], ['', 0]);
  assert.equal(result.json.tables[0].name, 'menu');
}

/** Gives the message. */
export async function assertFails(args, exitCode, code, advice, env) {
  const result = await schemasnap(['discover', ...args, '--json'], { env });
  assert.equal(result.stderr, '');
  const { error } = result.json;
  assert.match(error.message, advice);
  assert.deepEqual([result.code, error.code], [exitCode, code]);
  return error.message;
}
