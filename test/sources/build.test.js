import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import * as fc from 'fast-check';
import { hash, seal } from '../../src/declaration/canonical.ts';
import { validate } from '../../src/declaration/validate.ts';
import { SEEDED } from '../support/arbitraries.js';
import { build, foreignKey, INT, names, rawColumn, rawTable, TEXT } from '../support/raw.js';

const columnOf = (facts, overrides) => build([rawTable('T', [rawColumn('C', facts, overrides)])]).tables.t.columns[0];

describe('tables and columns', () => {
  test('keep their source names, and ordinals count from 1 before withholding', () => {
    const { users } = build([rawTable('Users', ['Id', rawColumn('Password', TEXT), 'Shift No'])]).tables;
    assert.deepEqual(
      users.columns.map(({ name, source_name, ordinal }) => [name, source_name, ordinal]),
      [
        ['id', 'Id', 1],
        ['shift_no', 'Shift No', 3],
      ],
    );
    assert.deepEqual([users.source_name, users.withheld_columns], ['Users', 1]);
  });

  test('a view has no keys, and a table with no columns is left out', () => {
    const { tables, notes } = build([
      rawTable('V', ['ID'], { kind: 'view', primary_key: ['ID'], indexes: null }),
      rawTable('EMPTY', []),
    ]);
    const { kind, primary_key, unique_keys, foreign_keys, indexes } = tables.v;
    assert.deepEqual([kind, primary_key, unique_keys, foreign_keys, indexes], ['view', [], [], [], []]);
    assert.deepEqual(notes, ['EMPTY: Left out, because it has no columns']);
  });

  test("a bound outside the contract's range is left out, and noted", () => {
    const boundsOf = (facts) => {
      const { tables, notes } = build([
        rawTable('T', [rawColumn('C', { type: 'decimal', source_type: 'x', ...facts })]),
      ]);
      const { max_length, precision, scale } = tables.t.columns[0];
      return [max_length, precision, scale, notes.length];
    };
    assert.deepEqual(boundsOf({ max_length: 10_485_760 }), [10_485_760, undefined, undefined, 0]);
    assert.deepEqual(boundsOf({ max_length: 10_485_761 }), [undefined, undefined, undefined, 1]);
    assert.deepEqual(boundsOf({ precision: 5, scale: -2 }), [undefined, 5, undefined, 1]);
    assert.deepEqual(boundsOf({ precision: 3, scale: 5 }), [undefined, 3, undefined, 1]);
    assert.deepEqual(boundsOf({ precision: null, scale: 0 }), [undefined, null, 0, 0]);
  });

  test('a long source_type is cut, and a change past the cut still shows', () => {
    const [a, b] = ['a', 'b'].map(
      (last) => columnOf({ type: 'string', source_type: `enum('${'ñ'.repeat(300)}','${last}')` }).source_type,
    );
    assert.match(a, /^enum\('ñ{248}_[\da-f]{8}$/);
    assert.notEqual(a, b);
  });
});

describe('keys', () => {
  const shift = rawTable('Shift', ['Till', 'No'], { primary_key: ['No', 'Till'] });
  const sale = rawTable('Sale', ['Id', 'Till', 'ShiftNo'], {
    foreign_keys: [
      foreignKey('FK Shift', ['ShiftNo', 'Till'], 'Shift', ['No', 'Till']),
      foreignKey('FK_Far', ['Id'], 'Elsewhere', ['Id']),
    ],
    indexes: [
      { name: 'IX_B', columns: ['Till', 'Id', 'Till'], unique: false },
      { name: 'IX_A', columns: ['Id'], unique: true },
      { name: 'IX_C', columns: ['Hidden'], unique: false },
    ],
  });

  test('take canonical names, are sorted by name and keep the order of their columns', () => {
    const { tables, notes } = build([shift, sale]);
    assert.deepEqual(Object.keys(tables), ['sale', 'shift']);
    assert.deepEqual(tables.shift.primary_key, ['no', 'till']);
    assert.deepEqual(tables.sale.foreign_keys, [foreignKey('fk_shift', ['shiftno', 'till'], 'shift', ['no', 'till'])]);
    assert.deepEqual(tables.sale.indexes, [
      { name: 'ix_a', columns: ['id'], unique: true },
      { name: 'ix_b', columns: ['till', 'id'], unique: false },
    ]);
    assert.deepEqual(
      notes.map((note) => note.split(':')[0]),
      ['Sale.FK_Far', 'Sale.IX_C'],
    );
  });

  test('that were not collected stay null', () => {
    const uncollected = { primary_key: null, unique_keys: null, foreign_keys: null, indexes: null };
    assert.partialDeepStrictEqual(build([rawTable('T', ['ID'], uncollected)]).tables.t, uncollected);
  });

  test('go with an excluded target, and that is noted', () => {
    const { tables, notes } = build([shift, sale], { exclude: ['shift'] });
    assert.deepEqual(tables.sale.foreign_keys, []);
    assert.match(notes.join('\n'), /^Sale\.FK Shift: .*outside the snapshot$/m);
  });
});

describe('replication', () => {
  const columns = ['A', 'B', rawColumn('MAYBE', INT, { nullable: true }), rawColumn('API_KEY', TEXT)];
  const key = (name, ...keyColumns) => ({ name, columns: keyColumns });
  const upsert = (...key_columns) => ({ strategy: 'upsert', key_columns });
  const replaceAll = { strategy: 'replace_all' };
  for (const [what, keys, expected] of [
    ['is on the primary key', { primary_key: ['B', 'A'], unique_keys: [key('U', 'A')] }, upsert('b', 'a')],
    [
      'is else on the first required unique key, by name',
      { unique_keys: [key('U3', 'A'), key('U1', 'A', 'MAYBE'), key('U2', 'B')] },
      upsert('b'),
    ],
    [
      'is not on a nullable key or an index',
      { unique_keys: [key('U', 'MAYBE')], indexes: [{ ...key('I', 'A'), unique: true }] },
      replaceAll,
    ],
    ['replaces all when keys were not collected', { primary_key: null, unique_keys: null }, replaceAll],
    ['replaces all when its key is withheld', { primary_key: ['API_KEY'] }, replaceAll],
  ]) {
    test(what, () => assert.deepEqual(build([rawTable('T', columns, keys)]).tables.t.replication, expected));
  }
});

describe('privacy', () => {
  test('credential-like columns are withheld, in any naming style', () => {
    const secret = [
      'PASSWORD',
      'Contraseña',
      'user passwd',
      'SmtpAuthPassword',
      'POSApiKey',
      'Token',
      'TOKEN',
      `${'x'.repeat(70)}_password`,
    ];
    const harmless = ['Passenger', 'SecretaryName', 'CLAVE'];
    const changedAt = rawColumn('PasswordChangedAt', { type: 'datetime', source_type: 'datetime' });
    const { tables, notes } = build([
      rawTable('T', [...[...secret, ...harmless].map((name) => rawColumn(name, TEXT)), changedAt]),
    ]);
    assert.deepEqual(
      tables.t.columns.map(({ source_name }) => source_name),
      [...harmless, changedAt.name],
    );
    assert.deepEqual([tables.t.withheld_columns, notes.length], [secret.length, secret.length]);
  });

  test('keys on a withheld column go with it, in other tables too', () => {
    const { tables } = build([
      rawTable('S', ['ID', rawColumn('ACCESS_TOKEN', TEXT)], { primary_key: ['ACCESS_TOKEN'] }),
      rawTable('T', ['REF'], { foreign_keys: [foreignKey('FK', ['REF'], 'S', ['ACCESS_TOKEN'])] }),
    ]);
    assert.deepEqual([tables.s.primary_key, tables.t.foreign_keys], [null, []]);
  });

  test('a credential in a comment, a default or a type reaches neither the declaration nor the notes', () => {
    const { declaration, tables, notes } = build([
      rawTable('T', [
        rawColumn('A', TEXT, { comment: 'Log in with password=hunter2', defaultExpression: "'mx'" }),
        rawColumn('B', TEXT, { comment: 'The link', defaultExpression: "'mysql://sa:hunter2@till/pos'" }),
        rawColumn('C', { type: 'string', source_type: "enum('pwd=hunter2')" }),
      ]),
    ]);
    const [a, b, c] = tables.t.columns;
    assert.deepEqual([a.default_expression, b.comment], ["'mx'", 'The link']);
    assert.match(c.source_type, /^enum_[\da-f]{8}$/);
    assert.equal(notes.length, 2);
    assert.doesNotMatch(JSON.stringify([declaration, notes]), /hunter2/);
  });

  test('a table or column whose own name holds a credential is withheld', () => {
    const { declaration, notes } = build([rawTable('pwd=hunter2'), rawTable('T', ['ID', 'pwd=hunter2'])]);
    assert.doesNotMatch(JSON.stringify(declaration), /hunter2/);
    assert.equal(notes.length, 2);
  });

  test('so is one whose name is canonical already', () => {
    const { declaration, tables } = build([rawTable('t', ['id', 'sk_live_abcdefgh'])]);
    assert.deepEqual([names(tables.t.columns), validate(seal(declaration))], [['id'], []]);
  });
});

describe('--include and --exclude', () => {
  const all = ['Order Lines', 'Orders', 'tmp_1', 'TMP_22', 'A', 'a'].map((name) => rawTable(name));
  const kept = (options) => names(build(all, options).declaration.tables);

  test('match whole names in any case, as the source or the declaration spells them', () => {
    assert.deepEqual(kept({ include: ['ORDER*'] }), ['order_lines', 'orders']);
    assert.deepEqual(kept({ include: ['order lines', 'tmp_?'] }), ['order_lines', 'tmp_1']);
    assert.deepEqual(kept({ include: ['order*'], exclude: ['order_lines', 'order'] }), ['orders']);
  });

  test('never rename what they keep', () => {
    assert.deepEqual(kept({ include: ['a_*'] }), ['a_559aead0']);
  });

  test('fail when they leave nothing, and list the tables', () => {
    assert.throws(() => kept({ include: ['order'] }), {
      kind: 'input',
      code: 'no-tables',
      message: /Order Lines, Orders/,
    });
  });
});

describe('identity', () => {
  const tables = [rawTable('T')];

  test('is valid with no flags, and describes no server', () => {
    const { declaration } = build(tables);
    assert.deepEqual(validate(seal(declaration)), []);
    assert.deepEqual(declaration.source, {
      dialect: 'mssql',
      product: 'unknown',
      product_version: 'unknown',
      database_schema: 'dbo',
    });
    assert.notEqual(declaration.snapshot_id, build(tables).declaration.snapshot_id);
  });

  test('comes from the flags, of which only the product changes the hash', () => {
    const digest = (options) => hash(build(tables, options).declaration);
    const device = { venueId: 'v', deviceId: 'd', agentVersion: '2.1' };
    assert.partialDeepStrictEqual(build(tables, { ...device, product: 'DemoPOS', productVersion: '10' }).declaration, {
      venue_id: 'v',
      device_id: 'd',
      agent_version: '2.1',
      source: { product: 'DemoPOS', product_version: '10' },
    });
    assert.equal(digest(device), digest());
    assert.equal(new Set([digest(), digest({ product: 'p' }), digest({ productVersion: 'p' })]).size, 3);
  });

  test('that a backend would refuse is an error', () => {
    for (const option of ['venueId', 'deviceId', 'agentVersion', 'product', 'productVersion'])
      assert.throws(() => build(tables, { [option]: 'x'.repeat(129) }), { kind: 'input', code: 'text-too-long' });
  });
});

describe('any catalog', () => {
  const name = fc.constantFrom(
    'a',
    'A',
    'b',
    'a b',
    'Ñ',
    'n\u0303',
    '',
    '__proto__',
    'Password',
    'pwd=1',
    'x\0',
    '\ud800',
    'X'.repeat(64),
    'y'.repeat(600),
  );
  const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined });
  const bound = maybe(fc.constantFrom(-1, 0, 5, 1001, 2 ** 31));
  const text = fc.oneof(name, fc.constant('z'.repeat(5000)));
  const column = fc.record({
    name,
    facts: fc.record({
      type: fc.constantFrom('string', 'decimal'),
      source_type: text,
      max_length: bound,
      precision: bound,
      scale: bound,
    }),
    nullable: fc.boolean(),
    generated: maybe(fc.boolean()),
    comment: maybe(text),
    defaultExpression: maybe(text),
  });
  const keyColumns = fc.array(fc.oneof(fc.constantFrom('id', 'no'), name), { maxLength: 2 });
  const catalog = (listOf) => {
    const keys = (model) => fc.option(listOf(fc.record({ name, columns: keyColumns, ...model }), { maxLength: 4 }));
    const table = fc.record({
      name,
      kind: fc.constantFrom('table', 'table', 'view'),
      columns: listOf(column, { maxLength: 6 }).map((drawn) => [...drawn, rawColumn('id'), rawColumn('no')]),
      primary_key: fc.option(keyColumns),
      unique_keys: keys({}),
      foreign_keys: keys({ referenced_table: fc.oneof(fc.constant('base'), name), referenced_columns: keyColumns }),
      indexes: keys({ unique: fc.boolean() }),
    });
    return listOf(table, { maxLength: 5 }).map((drawn) => [...drawn, rawTable('base', ['id', 'no'])]);
  };
  const withDistinctNames = catalog((item, size) => fc.uniqueArray(item, { ...size, selector: (each) => each.name }));

  test('builds a valid declaration', () => {
    return fc.assert(
      fc.property(catalog(fc.array), (tables) => assert.deepEqual(validate(seal(build(tables).declaration)), [])),
      SEEDED,
    );
  });

  test('gives one hash, in whatever order it lists tables and keys', () => {
    const reversed = (table) => ({
      ...table,
      ...Object.fromEntries(
        ['unique_keys', 'foreign_keys', 'indexes'].map((list) => [list, table[list]?.toReversed() ?? null]),
      ),
    });
    const property = fc.property(withDistinctNames, (tables) =>
      assert.equal(hash(build(tables.map(reversed).toReversed()).declaration), hash(build(tables).declaration)),
    );
    return fc.assert(property, SEEDED);
  });

  test('is unchanged by borrowing from its own declaration', () => {
    const property = fc.property(withDistinctNames, (tables) => {
      const { declaration } = build(tables);
      assert.equal(hash(build(tables, {}, declaration).declaration), hash(declaration));
    });
    return fc.assert(property, SEEDED);
  });
});
