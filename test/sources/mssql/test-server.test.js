// The test server is worth something only if it refuses what SQL Server would, and stores sizes as it does.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { withConnection } from '../../../src/sources/mssql/connection.ts';
import { parseTarget } from '../../../src/sources/mssql/target.ts';
import { createDatabase } from '../../support/mssql/database.js';

const query = ({ url }, sql) => withConnection(parseTarget(url), { timeoutSeconds: 30 }, (run) => run(sql));

test('as 2005, it refuses later columns and functions, reserved words, capitals in names and SQLite syntax', async () => {
  await using database = await createDatabase('', { version: 2005 });
  for (const sql of [
    'SELECT i.has_filter FROM sys.indexes i',
    'SELECT c.is_hidden FROM sys.columns c',
    "SELECT CONCAT(s.name, 'x') FROM sys.schemas s",
    "SELECT concat(s.name, 'x') FROM sys.schemas s",
    'SELECT s.name AS key FROM sys.schemas s',
    'SELECT s.Name FROM sys.schemas s',
    "SELECT s.name || 'x' FROM sys.schemas s",
    'SELECT s.name FROM sys.schemas s LIMIT 1',
  ])
    await assert.rejects(query(database, sql), { code: 'server-error' }, sql);
});

test('the driver gives the types and sizes that the reader expects', async () => {
  await using database = await createDatabase(
    'CREATE TABLE t (a int NOT NULL, b datetime2(0), c nvarchar(max), d text)',
  );
  const [rows] = await query(
    database,
    `SELECT o.type, c.is_nullable, c.max_length, c.[precision]
     FROM sys.columns c JOIN sys.objects o ON o.object_id = c.object_id WHERE o.name = 't' ORDER BY c.column_id`,
  );
  assert.deepEqual(rows.map(Object.values), [
    ['U ', false, 4, 10],
    ['U ', true, 6, 19],
    ['U ', true, -1, 0],
    ['U ', true, 16, 0],
  ]);
});
