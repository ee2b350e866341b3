import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { schemasnap } from '../support/cli.js';
import { database, dbf, POS } from '../support/dbf.js';
import { tempFolder } from '../support/files.js';

test('a folder gives a valid declaration, which its container then matches and an upgrade breaks', async () => {
  const cwd = tempFolder(database(POS));
  assert.equal((await schemasnap(['discover', '.', '--product', 'demopos', '-o', 'till.json'], { cwd })).code, 0);
  assert.equal((await schemasnap(['validate', 'till.json'], { cwd })).code, 0);
  const same = await schemasnap(['diff', 'till.json', 'pos.dbc', '--json'], { cwd });
  assert.deepEqual([same.code, same.json.change_kind], [0, 'unchanged']);

  const orders = { ...POS.orders, fields: POS.orders.fields.with(2, 'station_name C(12) null') };
  const upgraded = await schemasnap(['diff', 'till.json', tempFolder(database({ ...POS, orders })), '--json'], { cwd });
  assert.deepEqual([upgraded.code, upgraded.json.changes.map(({ rule }) => rule)], [1, ['column-narrowed']]);
});

test('a filter may go by the name that an agent gave a table', async () => {
  const cwd = tempFolder({ ...database(POS), 'scheme.json': { tables: { orders: { name: 'checks' } } } });
  await schemasnap(['discover', '.', '--scheme', 'scheme.json', '-o', 'agent.json'], { cwd });
  assert.equal(
    (await schemasnap(['diff', 'agent.json', '.', '--include', 'checks', '--json'], { cwd })).json.change_kind,
    'unchanged',
  );
});

test('a damaged file exits 2 with its name and no output, and the advice gets past it', async () => {
  const folder = tempFolder({ ...database(POS), 'orditems.dbf': '' });
  const failed = await schemasnap(['discover', folder]);
  assert.deepEqual([failed.code, failed.stdout], [2, '']);
  assert.ok(failed.stderr.includes(join(folder, 'orditems.dbf')));

  const [, ...advice] = /add (--exclude) "(.+)"/.exec(failed.stderr);
  const { code, json, stderr } = await schemasnap(['discover', folder, ...advice]);
  assert.deepEqual([code, json.tables.map(({ name }) => name)], [0, ['orders']]);
  assert.match(stderr, /Left out, because of --include or --exclude: order_line_items/);
});

test('--encoding decodes names, and a password column is withheld', async () => {
  const folder = tempFolder({
    'USUARIOS.DBF': dbf(['AÑO N(4,0)', 'CONTRASEÑA C(8)'], { version: 0x03, driver: 0, encoding: 'cp850' }),
  });
  const failed = await schemasnap(['discover', folder, '--json']);
  assert.deepEqual([failed.code, failed.json.error.code], [2, 'encoding-needed']);

  const [{ columns, withheld_columns }] = (await schemasnap(['discover', folder, '--encoding', 'cp850'])).json.tables;
  assert.deepEqual([columns.map(({ name }) => name), withheld_columns], [['año'], 1]);
});
