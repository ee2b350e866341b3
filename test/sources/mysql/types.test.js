import assert from 'node:assert/strict';
import { test } from 'node:test';
import { toSchema } from '../../../src/sources/mysql/catalog.ts';
import { settings } from '../../../src/sources/mysql/queries.ts';
import { mapType } from '../../../src/sources/mysql/types.ts';

// What only other servers than the test's MariaDB report is written out here as rows.
const schemaOf = ({
  version = '8.4.0',
  folds = 0,
  tables = ['t'],
  columns = [],
  indexes = [],
  keys = [],
  warnings = [],
}) =>
  toSchema([[[version, folds]], tables.map((name) => [name, 'BASE TABLE']), indexes, warnings, keys, [], columns, []], {
    select: (names) => new Set(names),
  });
const row = (table, name, position = 1, { type = 'int', value = null, extra = '' } = {}) => [
  [table, position, name, 'NO', extra, type].join('\0'),
  value,
  '',
];

test('a type is spelled alike before and after a server upgrade', () => {
  for (const [before, after] of [
    ['int(11)', 'int'],
    ['bigint(20) unsigned', 'bigint unsigned'],
    ['tinyint(4)', 'tinyint'],
    ['tinyint(1)', 'tinyint(1)'],
    ['tinyint(1) unsigned', 'tinyint unsigned'],
    ['year(4)', 'year'],
    ['datetime /* mariadb-5.3 */', 'datetime'],
    ['geometrycollection', 'geomcollection'],
  ]) {
    assert.deepEqual(mapType(before), mapType(after));
  }
});

test("an enum's values are left as they are", () => {
  const type = "enum('int(3)',' unsigned','a /* b */')";
  assert.deepEqual(mapType(type), { type: 'string', source_type: type });
});

for (const version of ['5.7.44-log', '8.4.0', '10.1.38-MariaDB']) {
  test(`the bare defaults of ${version} become SQL`, () => {
    const cases = [
      ['varchar(9)', null, '', undefined],
      ['varchar(9)', 'NULL', '', "'NULL'"],
      ['varchar(9)', '', '', "''"],
      ['varchar(9)', "it's \\", '', String.raw`'it''s \\'`],
      ['varchar(20)', 'CURRENT_TIMESTAMP', '', "'CURRENT_TIMESTAMP'"],
      ['datetime(3)', 'CURRENT_TIMESTAMP(3)', '', 'CURRENT_TIMESTAMP(3)'],
      ['date', '2020-01-01', '', "'2020-01-01'"],
      ['char(36)', 'uuid()', 'DEFAULT_GENERATED', 'uuid()'],
      ['decimal(5,2)', '1.50', '', '1.50'],
      ['bit(1)', "b'0'", '', "b'0'"],
      ['binary(2)', '0xFF00', '', '0xFF00'],
    ];
    const columns = cases.map(([type, value, extra], index) =>
      row('t', `c${index}`, index + 1, { type, value, extra }),
    );
    const [table] = schemaOf({ version, columns }).tables;
    assert.deepEqual(
      table.columns.map(({ defaultExpression, generated }) => [defaultExpression, generated]),
      cases.map((each) => [each[3], undefined]),
    );
  });
}

test('a functional index of MySQL 8 is left out, and noted', () => {
  const indexes = [
    ['t', 'mixed', 1, 'a', 0, ''],
    ['t', 'mixed', 2, null, 0, ''],
  ];
  const { tables, notes } = schemaOf({ columns: [row('t', 'a')], indexes });
  assert.deepEqual([tables[0].unique_keys, tables[0].indexes], [[], []]);
  assert.deepEqual(notes, [{ reason: 'An index is left out, because it has an expression', subject: 't.mixed' }]);
});

test('rows may come in any order, as from MySQL 8', () => {
  const indexes = [
    ['t', 'PRIMARY', 2, 'a', 0, ''],
    ['t', 'PRIMARY', 1, 'b', 0, ''],
  ];
  const [table] = schemaOf({ columns: [row('t', 'b', 2), row('t', 'a', 1)], indexes }).tables;
  assert.deepEqual(
    [table.columns.map(({ name }) => name), table.primary_key],
    [
      ['a', 'b'],
      ['b', 'a'],
    ],
  );
});

test("a foreign key's target is matched in any case only where the server does so", () => {
  const rows = {
    tables: ['Sale', 'Shift'],
    columns: [row('Sale', 'ShiftId'), row('Shift', 'Id')],
    keys: [['Sale', 'fk', 1, 'shiftid', 'shift', 'ID', 1]],
  };
  assert.deepEqual(schemaOf({ ...rows, folds: 2 }).tables[0].foreign_keys, [
    { name: 'fk', columns: ['ShiftId'], referenced_table: 'Shift', referenced_columns: ['Id'] },
  ]);
  assert.deepEqual(schemaOf({ ...rows, folds: 0 }).tables[0].foreign_keys, []);
});

test('a table that went while the catalog was read, or an unexplained warning, fails the run', () => {
  assert.throws(() => schemaOf({}), { kind: 'unavailable', code: 'unreadable-table', message: /"t"/ });
  const columns = [row('t', 'a')];
  assert.throws(() => schemaOf({ columns, warnings: [['Warning', 1030, 'Got error 28']] }), /Got error 28/);
  assert.throws(() => schemaOf({ columns, warnings: [['Warning', 1684, 'Skipped']] }), { code: 'locked' });
});

test('MySQL is asked for no setting that takes SESSION_VARIABLES_ADMIN', () => {
  const asMysqlReadsIt = settings(5).replaceAll(/\/\*M!.*?\*\//g, '');
  assert.deepEqual(asMysqlReadsIt.match(/\w+(?= =)/g), [
    'sql_mode',
    'sql_select_limit',
    'sql_big_selects',
    'sql_quote_show_create',
    'time_zone',
    'lock_wait_timeout',
  ]);
});
