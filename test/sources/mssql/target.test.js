import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { SchemasnapError } from '../../../src/common/errors.ts';
import { locate } from '../../../src/sources/locate.ts';
import { parseTarget } from '../../../src/sources/mssql/target.ts';

const raw = String.raw;
const USUAL = {
  host: 'till',
  database: 'pos',
  user: 'sa',
  password: 'pw',
  encrypt: true,
  trustServerCertificate: false,
};
const LOGIN = 'Database=pos;User ID=sa;Password=pw';
const JDBC_LOGIN = 'databaseName=pos;user=sa;password=pw';
const defined = (object) => JSON.parse(JSON.stringify(object));

const ACCEPTED = [
  [`Server=till;${LOGIN}`, {}],
  [' Data Source = till ;; Initial Catalog = pos ;\r\n UID = sa ; PWD = pw ; ', {}],
  ['Provider=SQLOLEDB.1;Password=pw;Persist Security Info=True;User ID=sa;Initial Catalog=pos;Data Source=till', {}],
  ['Driver={ODBC Driver 18 for SQL Server};Server=till;Database=pos;Uid=sa;Pwd={pw};Trusted_Connection=no', {}],
  [`Server=tcp:till,1500;${LOGIN}`, { port: 1500 }],
  [`Server=till, 1500;${LOGIN}`, { port: 1500 }],
  [`Server=till:1500;${LOGIN}`, { port: 1500 }],
  [raw`Server=till\SQLEXPRESS;${LOGIN}`, { instance: 'SQLEXPRESS' }],
  [raw`Server=till\SQLEXPRESS,1500;${LOGIN}`, { instance: 'SQLEXPRESS', port: 1500 }],
  [raw`Server=till,1500\SQLEXPRESS;${LOGIN}`, { instance: 'SQLEXPRESS', port: 1500 }],
  [raw`Server=.\SQLEXPRESS;${LOGIN}`, { host: 'localhost', instance: 'SQLEXPRESS' }],
  [`Server=(local);${LOGIN}`, { host: 'localhost' }],
  [`Server=::1,1500;${LOGIN}`, { host: '::1', port: 1500 }],
  [`Server=[fe80::1];${LOGIN}`, { host: 'fe80::1' }],
  [`Server=till;${LOGIN};Trust Server Certificate=True`, { trustServerCertificate: true }],
  [`Server=till;${LOGIN};TrustServerCertificate=yes;Encrypt=Mandatory`, { trustServerCertificate: true }],
  [`Server=till;${LOGIN};Encrypt=Optional`, { encrypt: false }],
  [`Server=till;${LOGIN};Encrypt=`, {}],
  [`Server=till;${LOGIN};Encrypt=Strict;Host Name In Certificate=a`, { encrypt: 'strict', hostNameInCertificate: 'a' }],
  [`Server=till;${LOGIN};Authentication=Sql Password;Integrated Security=False`, {}],
  [raw`Server=till;Database=pos;User ID=SHOP\ana;Password=pw`, { domain: 'SHOP', user: 'ana' }],
  [`jdbc:sqlserver://till:1500;${JDBC_LOGIN};encrypt=false;`, { port: 1500, encrypt: false }],
  [raw`jdbc:sqlserver://till\POS:1500;${JDBC_LOGIN}`, { instance: 'POS', port: 1500 }],
  [`jdbc:sqlserver://;serverName=till;instanceName=POS;${JDBC_LOGIN}`, { instance: 'POS' }],
  [`jdbc:sqlserver://till;portNumber=1500;${JDBC_LOGIN}`, { port: 1500 }],
  [
    `jdbc:sqlserver://till;${JDBC_LOGIN};integratedSecurity=true;authenticationScheme=NTLM;domain=SHOP`,
    { domain: 'SHOP' },
  ],
  [`jdbc:sqlserver://till;databaseName=pos;user=sa;password='pw'`, { password: "'pw'" }],
  ['jdbc:jtds:sqlserver://till:1500/pos;instance=POS;user=sa;password=pw', { port: 1500, instance: 'POS' }],
  ['sqlserver://till:1500;database=pos;user=sa;password=p@w', { port: 1500, password: 'p@w' }],
  ['sqlserver://[::1]:1500;database=pos;user=sa;password=pw', { host: '::1', port: 1500 }],
  ['mssql://sa:pw@till/pos', {}],
  ['mssql://sa:p@w;x=1:@till:1500/pos', { password: 'p@w;x=1:', port: 1500 }],
  ['mssql://sa:12;a=b@till/pos', { password: '12;a=b' }],
  [
    'mssql://sa:pw@[::1]:1500/pos?trustServerCertificate=true',
    { host: '::1', port: 1500, trustServerCertificate: true },
  ],
  [raw`mssql://SHOP\ana:pw@till\POS/pos`, { domain: 'SHOP', user: 'ana', instance: 'POS' }],
  ['mssql://SHOP%5Cana:pw@till%5CPOS/pos', { domain: 'SHOP', user: 'ana', instance: 'POS' }],
  ['mssql://sa:pw@till/POS/pos', { instance: 'POS' }],
  ['sqlserver://sa:pw@till/POS?database=pos&encrypt=disable', { instance: 'POS', encrypt: false }],
];

for (const [text, differences] of ACCEPTED) {
  test(`reads ${JSON.stringify(text)}`, () => {
    assert.equal(locate(text).kind, 'mssql');
    assert.deepEqual(defined(parseTarget(text)), { ...USUAL, ...differences });
  });
}

const REFUSED = [
  ['Server=till;Database=pos;Integrated Security=SSPI', /Single sign-on.*DOMAIN\\name/],
  ['Server=till;Trusted_Connection=yes;User ID=sa;Password=hunter2', /Single sign-on/],
  ['jdbc:sqlserver://till;integratedSecurity=true', /Single sign-on/],
  ['Server=till;Authentication=Active Directory Default', /Authentication is not supported/],
  ['Server=till;Database=pos', /names no user/],
  [raw`Server=(localdb)\MSSQLLocalDB;User ID=sa`, /LocalDB.*Enable TCP\/IP/],
  [raw`Server=np:\\till\pipe\sql\query;User ID=sa`, /Named pipes/],
  ['Server=;User ID=sa', /Give the server as/],
  ['Server=till,port;User ID=sa', /Give the server as/],
  ['Server=till,70000;User ID=sa', /port must be a number/],
  ['Server=till;User ID=sa;Encrypt=flase', /Encrypt must be true or false/],
  ['Server=till;User ID=sa;TrustServerCertificate=never', /TrustServerCertificate must be true or false/],
  ['Server=till;User ID=sa;Password=a;hunter2;Database=pos', /\{braces\}.*SCHEMASNAP_PASSWORD/],
  ['Server=till;User ID=sa;Password=a;hunter2', /\{braces\}/],
  ['Server=till;User ID=sa Password=hunter2', /separator is missing/],
  ['Server=till;User ID=sa;Database=pos,Pwd=hunter2', /separator is missing/],
  ['mssql://sa@till/pos;password=hunter2', /separator is missing/],
  ['mssql://sa:a@hunter2/b@till/pos', /URL doesn't parse/],
  ['mssql://sa:12?hunter2@till/pos', /URL doesn't parse/],
  ['mssql://sa:hunter2#@till/pos', /URL doesn't parse/],
  ['mssql://sa:hunter2%@till/pos', /URL doesn't parse/],
];

for (const [text, advice] of REFUSED) {
  test(`refuses ${text}`, () => {
    assert.throws(
      () => parseTarget(text),
      ({ kind, message }) => kind === 'input' && advice.test(message) && !message.includes('hunter2'),
    );
  });
}

test("the string's own password outranks the one given beside it", () => {
  assert.equal(parseTarget('Server=till;User ID=sa;Password=own', 'other').password, 'own');
  assert.equal(parseTarget('Server=till;User ID=sa;Password=', 'other').password, 'other');
  assert.equal(parseTarget('mssql://sa@till', 'other').password, 'other');
});

const awkward = fc.string({
  minLength: 1,
  unit: fc.constantFrom(...`;="'{}@:/?#%&+\\ añ1`.split(''), 'user=', 'password='),
});

test('any password survives each way of quoting it', async () => {
  await fc.assert(
    fc.property(awkward, (password) => {
      const braced = `{${password.replaceAll('}', '}}')}}`;
      for (const text of [
        `Server=till;User ID=sa;Password="${password.replaceAll('"', '""')}";Database=pos`,
        `Server=till;User ID=sa;Password='${password.replaceAll("'", "''")}';Database=pos`,
        `Server=till;Uid=sa;Pwd=${braced};Database=pos`,
        `jdbc:sqlserver://till;user=sa;password=${braced};databaseName=pos`,
        `sqlserver://till;user=sa;password=${braced};databaseName=pos`,
        `mssql://sa:${encodeURIComponent(password)}@till/pos`,
      ])
        assert.deepEqual(defined(parseTarget(text)), { ...USUAL, password });
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('no piece of a password that was left unquoted reaches a message or a label', async () => {
  const pieces = fc.array(fc.constantFrom(...`;="'{}@:/?#%&\\ 1`.split(''), 'zq'), { minLength: 1, maxLength: 8 });
  await fc.assert(
    fc.property(pieces, (parts) => {
      const password = parts.join('');
      for (const text of [
        `Server=till;User ID=sa;Password=${password};Database=pos`,
        `jdbc:sqlserver://till;user=sa;password=${password};databaseName=pos`,
        `mssql://sa:${password}@till/pos`,
      ]) {
        let shown;
        try {
          shown = JSON.stringify({ ...parseTarget(text), password: '' });
        } catch (error) {
          assert.ok(error instanceof SchemasnapError);
          shown = error.message;
        }
        assert.doesNotMatch(shown + locate(text).label, /zq/);
      }
    }),
    { seed: 1, numRuns: 3000 },
  );
});
