import assert from 'node:assert/strict';
import { test } from 'node:test';
import { locate } from '../../src/sources/locate.ts';
import { tempFile } from '../support/files.js';

test("another database's name=value string is neither sent to SQL Server nor taken for a file", () => {
  for (const text of [
    String.raw`Provider=VFPOLEDB.1;Data Source=C:\POS\pos.dbc`,
    String.raw`Provider=Microsoft.Jet.OLEDB.4.0;Data Source=C:\POS;Extended Properties=dBASE IV`,
    'Driver={MySQL ODBC 5.1 Driver};Server=till;User=root;Password=hunter2',
    'Server=till;Driver={PostgreSQL Unicode};Uid=ann;Pwd=hunter2',
    'Host=till;Username=ann;Password=hunter2',
    'host=till dbname=pos password=hunter2',
  ]) {
    assert.throws(() => locate(text), { code: 'unknown-source', message: /^Only SQL Server(?!.*hunter2)/ });
  }
});

test("SQL Server's own drivers, and a folder named after a host, are not refused", () => {
  for (const driver of ['Provider=SQLOLEDB.1', 'Provider=MSOLEDBSQL', 'Driver={SQL Server Native Client 10.0}'])
    assert.equal(locate(`${driver};Server=till;Database=mysql_copy`).kind, 'mssql');
  assert.throws(() => locate('host=till/day=3/schema.json'), { message: /no such file/ });
});

test("a table's companion file is not read as JSON", () => {
  assert.throws(() => locate(tempFile('SALES.CDX', '')), { kind: 'input', message: /Name its folder/ });
});
