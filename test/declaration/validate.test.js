import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { hash } from '../../src/declaration/canonical.ts';
import { holdsCredential } from '../../src/declaration/credentials.ts';
import { parseDeclaration } from '../../src/declaration/parse.ts';
import { validate, validateJson } from '../../src/declaration/validate.ts';
import { FINDING_LEVELS } from '../../src/declaration/validation/findings.ts';
import { anyDeclaration, SEEDED } from '../support/arbitraries.js';
import { column, declaration, table } from '../support/declarations.js';

const many = (count, make) => Array.from({ length: count }, (_, index) => make(`n${index}`));

const sample = () =>
  declaration([
    table(
      'checks',
      [
        'id',
        column('note', { type: 'string', max_length: 9 }),
        column('total', { type: 'decimal', precision: 9, scale: 2 }),
      ],
      {
        primary_key: ['id'],
        unique_keys: [{ name: 'uq', columns: ['id'] }],
        foreign_keys: [{ name: 'fk', columns: ['id'], referenced_table: 'staff', referenced_columns: ['id'] }],
        indexes: [{ name: 'ix', columns: ['total'], unique: false }],
        replication: { strategy: 'upsert', key_columns: ['id'] },
      },
    ),
    table('staff'),
  ]);

/** Edits the sample, and reseals it where it still can be, as an agent with that fault would. */
function broken(edit) {
  const d = sample();
  const claimed = d.schema_hash;
  edit({ d, t: d.tables[0], c: d.tables[0].columns[1] });
  try {
    if (d.schema_hash === claimed) d.schema_hash = hash(parseDeclaration(JSON.stringify(d)));
  } catch {
    // It has no digest.
  }
  return d;
}

const T = '/tables/0';
const C = `${T}/columns/1`;

const CASES = [
  ['unknown-field', 'document', '/restaurant_id', ({ d }) => (d.restaurant_id = 1)],
  ['unknown-field', 'document', '/source/password', ({ d }) => (d.source.password = 'hunter2')],
  ['unknown-field', 'document', `${C}/pg~1type`, ({ c }) => (c['pg/type'] = 'text')],
  ['unknown-field', 'document', `${C}/Nullable`, ({ c }) => delete Object.assign(c, { Nullable: false }).nullable],
  ['unknown-field', 'document', `${T}/indices`, ({ t }) => delete Object.assign(t, { indices: [] }).indexes],
  ['wrong-type', 'document', '/tables', ({ d }) => (d.tables = {})],
  ['wrong-type', 'document', '/tables/1', ({ d }) => (d.tables[1] = null)],
  ['wrong-type', 'document', `${C}/nullable`, ({ c }) => (c.nullable = 'yes')],
  ['wrong-type', 'document', `${C}/ordinal`, ({ c }) => (c.ordinal = 2.5)],
  ['wrong-type', 'document', `${C}/type`, ({ c }) => (c.type = 5)],
  ['wrong-type', 'document', `${T}/columns`, ({ t }) => (t.columns = 'id')],
  ['missing-field', 'document', '/tables', ({ d }) => delete d.tables],
  ['missing-field', 'document', '/source', ({ d }) => delete d.source],
  ['missing-field', 'document', '/captured_at', ({ d }) => delete d.captured_at],
  ['missing-field', 'object', `${C}/nullable`, ({ c }) => delete c.nullable],
  ['missing-field', 'object', `${C}/type`, ({ c }) => (c.type = null)],
  ['missing-field', 'object', `${T}/columns/0/name`, ({ t }) => delete t.columns[0].name],
  ['missing-field', 'object', `${T}/replication`, ({ t }) => delete t.replication],
  ['nul-character', 'document', `${C}/comment`, ({ c }) => (c.comment = 'a\0')],
  ['nul-character', 'document', `${C}/name`, ({ c }) => (c.name = 'a\0')],
  ['nul-character', 'document', `${T}/primary_key/0`, ({ t }) => (t.primary_key = ['id\0'])],
  ['nul-character', 'document', `${T}/kind`, ({ t }) => (t.kind = '\0')],
  ['lone-surrogate', 'document', `${C}/source_name`, ({ c }) => (c.source_name = '\ud83d')],
  ['unknown-format-version', 'document', '/format_version', ({ d }) => (d.format_version = 2)],
  ['malformed-hash', 'document', '/schema_hash', ({ d }) => (d.schema_hash = d.schema_hash.toUpperCase())],
  ['hash-mismatch', 'document', '/schema_hash', ({ d }) => (d.schema_hash = 'a'.repeat(64))],
  ...[
    '2026-02-30T00:00:00Z',
    '2026-07-30T12:30:00-06:00',
    '2026-07-30T12:30:00-00:00',
    '2026-07-30 12:30:00Z',
    '2026-07-30T24:00:00Z',
    '2026-13-01T00:00:00Z',
  ].map((time) => ['invalid-timestamp', 'document', '/captured_at', ({ d }) => (d.captured_at = time)]),
  ['empty-field', 'document', '/venue_id', ({ d }) => (d.venue_id = '')],
  ['unknown-dialect', 'document', '/source/dialect', ({ d }) => (d.source.dialect = 'oracle')],
  ['too-many-tables', 'document', '/tables', ({ d }) => d.tables.push(...many(499, table))],
  [
    'too-many-total-columns',
    'document',
    '/tables',
    ({ d }) => d.tables.push(...many(250, (name) => table(name, many(400, String)))),
  ],
  ['duplicate-table', 'document', '/tables/2/name', ({ d }) => d.tables.push(table('staff'))],
  ['text-too-long', 'document', '/agent_version', ({ d }) => (d.agent_version = 'ñ'.repeat(65))],
  ['text-too-long', 'object', `${C}/source_type`, ({ c }) => (c.source_type = 'x'.repeat(513))],
  ['text-too-long', 'object', `${C}/comment`, ({ c }) => (c.comment = 'x'.repeat(4097))],
  ['credential-in-text', 'document', '/source/product', ({ d }) => (d.source.product = 'Server=a;Password=hunter2')],
  [
    'credential-in-text',
    'object',
    `${C}/default_expression`,
    ({ c }) => (c.default_expression = "'mysql://pos:hunter2@till/pos'"),
  ],
  ['invalid-name', 'object', `${C}/name`, ({ c }) => (c.name = 'Note')],
  ['invalid-name', 'object', `${C}/name`, ({ c }) => (c.name = 'ñ'.repeat(32))],
  ['invalid-name', 'object', `${T}/name`, ({ t }) => (t.name = 'a b')],
  ['invalid-name', 'object', `${T}/indexes/0/name`, ({ t }) => (t.indexes[0].name = '')],
  ['unknown-kind', 'object', `${T}/kind`, ({ t }) => (t.kind = 'synonym')],
  ['no-columns', 'object', `${T}/columns`, ({ t }) => (t.columns = [])],
  ['too-many-columns', 'object', '/tables/2/columns', ({ d }) => d.tables.push(table('wide', many(401, String)))],
  ['duplicate-column', 'object', `${T}/columns/3/name`, ({ t, c }) => t.columns.push(c)],
  ['invalid-ordinal', 'object', `${C}/ordinal`, ({ c }) => (c.ordinal = 0)],
  ['duplicate-ordinal', 'object', `${C}/ordinal`, ({ c }) => (c.ordinal = 1)],
  ['unknown-type', 'object', `${C}/type`, ({ c }) => (c.type = 'xml')],
  ['out-of-bounds', 'object', `${C}/max_length`, ({ c }) => (c.max_length = 2_147_483_647)],
  ['out-of-bounds', 'object', `${C}/max_length`, ({ c }) => (c.max_length = -1)],
  ['out-of-bounds', 'object', `${C}/precision`, ({ c }) => (c.precision = 1001)],
  ['out-of-bounds', 'object', `${C}/scale`, ({ c }) => Object.assign(c, { precision: 2, scale: 3 })],
  ['out-of-bounds', 'object', `${T}/withheld_columns`, ({ t }) => (t.withheld_columns = -1)],
  ['credential-column', 'object', `${C}/name`, ({ c }) => (c.name = 'password')],
  ['key-list-missing', 'object', `${T}/foreign_keys`, ({ t }) => delete t.foreign_keys],
  ['empty-key', 'object', `${T}/foreign_keys/0/columns`, ({ t }) => (t.foreign_keys[0].columns = [])],
  ['duplicate-key', 'object', `${T}/indexes/1/name`, ({ t }) => t.indexes.push(t.indexes[0])],
  [
    'undeclared-column',
    'object',
    `${T}/unique_keys/0/columns/0`,
    ({ t }) => (t.unique_keys[0].columns = ['external_id']),
  ],
  [
    'undeclared-column',
    'object',
    `${T}/foreign_keys/0/referenced_columns/0`,
    ({ t }) => (t.foreign_keys[0].referenced_columns = ['ID']),
  ],
  ['undeclared-column', 'object', `${T}/replication/replace_key`, ({ t }) => (t.replication.replace_key = 'x')],
  ['repeated-key-column', 'object', `${T}/primary_key/1`, ({ t }) => t.primary_key.push('id')],
  ['undeclared-table', 'object', `${T}/foreign_keys/0/referenced_table`, ({ d }) => d.tables.pop()],
  [
    'column-count-mismatch',
    'object',
    `${T}/foreign_keys/0/referenced_columns`,
    ({ t }) => t.foreign_keys[0].columns.push('note'),
  ],
  ['unknown-strategy', 'object', `${T}/replication/strategy`, ({ t }) => (t.replication.strategy = 'delete_keys')],
  ['missing-key-columns', 'object', `${T}/replication/key_columns`, ({ t }) => delete t.replication.key_columns],
  [
    'missing-replace-key',
    'object',
    `${T}/replication/replace_key`,
    ({ t }) => (t.replication.strategy = 'replace_groups'),
  ],
];

const sampleText = JSON.stringify(sample(), null, 2);
const TEXT_CASES = [
  ['invalid-encoding', '', Buffer.from(sampleText.replace('NOTE', 'AÑO'), 'latin1')],
  ['malformed-json', '', sampleText.slice(0, -20)],
  ['trailing-data', '', `${sampleText}\n{}`],
  ['integer-spelling', '/format_version', sampleText.replace('"format_version": 1', '"format_version": 1.0')],
  ['integer-spelling', `${C}/max_length`, sampleText.replace('"max_length": 9', '"max_length":9e0')],
  ['body-too-large', '', sampleText + ' '.repeat(64 * 2 ** 20)],
];

const summary = (findings) => findings.map(({ code, level, path }) => [code, level, path]);

for (const [code, level, path, edit] of CASES) {
  test(`${code} at ${path} is the one finding`, () => {
    const findings = validate(broken(edit));
    assert.deepEqual(summary(findings), [[code, level, path]]);
    assert.equal(findings[0].table !== undefined, path.startsWith('/tables/'));
    assert.equal(findings[0].column !== undefined, /^\/tables\/\d+\/columns\/\d/.test(path));
    assert.doesNotMatch(findings[0].message, /hunter2|undefined/);
  });
}

for (const [code, path, json] of TEXT_CASES) {
  test(`${code} at "${path}" is the one finding`, () => {
    assert.deepEqual(summary(validateJson(json).findings), [[code, 'document', path]]);
  });
}

test('a flood of findings is refused', () => {
  assert.throws(() => validate(broken(({ t }) => (t.primary_key = Array(500_000).fill('x')))), { code: 'too-large' });
});

test('every code has a case', () => {
  assert.deepEqual(new Set([...CASES, ...TEXT_CASES].map(([code]) => code)), new Set(Object.keys(FINDING_LEVELS)));
});

test('what the contract allows gives no finding', async () => {
  const edges = broken(({ d, t, c }) => {
    Object.assign(d, { captured_at: '2028-02-29T23:59:59.123456789+00:00', source: { dialect: ' MSSQL' } });
    Object.assign(c, {
      name: `${'n\u0303'.repeat(31)}$`,
      ordinal: 99,
      max_length: 10_485_760,
      precision: null,
      scale: 1000,
      comment: '"ordinal": 1.5',
    });
    Object.assign(t, { kind: 'view', primary_key: null, indexes: null, withheld_columns: 2 });
  });
  assert.deepEqual(validateJson(JSON.stringify(edges)).findings, []);
  await fc.assert(
    fc.property(anyDeclaration, (each) => assert.deepEqual(validate(each), [])),
    SEEDED,
  );
});

test('one run gives all findings, in the order of the text, with line and column', () => {
  const text = JSON.stringify(
    broken(
      ({ d, t, c }) =>
        Object.assign(d, { venue_id: '' }) && Object.assign(c, { nullable: 1, max_length: -1 }) && delete t.indexes,
    ),
    null,
    2,
  );
  const lines = text.split('\n');
  const places = validateJson(text.replaceAll('\n', '\r\n')).findings.map(({ code, position }) => [
    code,
    lines[position.line - 1].slice(position.column - 1, position.column + 7),
  ]);
  assert.deepEqual(places, [
    ['empty-field', '"venue_i'],
    ['key-list-missing', '{'],
    ['wrong-type', '"nullabl'],
    ['out-of-bounds', '"max_len'],
  ]);
});

test('any JSON value anywhere gives findings, never a crash', async () => {
  const places = (value) =>
    value && typeof value === 'object'
      ? Object.keys(value).flatMap((key) => [[value, key], ...places(value[key])])
      : [];
  await fc.assert(
    fc.property(fc.nat(), fc.jsonValue({ maxDepth: 2 }), (where, junk) => {
      const document = sample();
      const all = places(document);
      const [parent, key] = all[where % all.length];
      parent[key] = junk;
      const { findings, declaration: read } = validateJson(JSON.stringify(document));
      assert.ok(findings.length > 0 || hash(read) === document.schema_hash);
    }),
    { ...SEEDED, numRuns: 2000 },
  );
});

test('credential names are whole words, in columns that can hold one', () => {
  const isFlagged = (name, type = 'string') => validate(declaration([table('t', [column(name, { type })])])).length > 0;
  for (const name of [
    'password',
    'user_passwd',
    'contraseña',
    'contrasena',
    'api_key',
    'access_token',
    'pwd2',
    'passwordhash',
    'client_secret',
    'usrpwd',
    'smtp_pass',
    'credenciales',
  ])
    assert.ok(isFlagged(name), name);
  for (const name of [
    'passenger',
    'secretary',
    'clave',
    'token_number',
    'key',
    'bypass',
    'day_pass',
    'credencial',
    'secretaria',
  ])
    assert.ok(!isFlagged(name), name);
  assert.ok(isFlagged('password', 'bytes'));
  assert.ok(!isFlagged('password_changed_at', 'datetime'));
});

test('credentials in text are told from prose about them', () => {
  const secrets = [
    'password=hunter2',
    'Pwd = x',
    'contraseña: abc123',
    'default password: hunter',
    '{"api_key": "abc"}',
    'Data Source=.\\POS;Initial Catalog=sr',
    'Server=till;Port=3306;Database=pos',
    'Database=pos;Server=till',
    'host=till port=5432 dbname=pos',
    'Provider=VFPOLEDB;Data Source=C:\\pos',
    'postgres://till/pos',
    'https://a:b@host/',
    'Bearer abcdef0123456789',
  ];
  const prose = [
    'Hash of the password',
    'Token: a number shown to the guest',
    'See https://example.com/a:b',
    "nextval('public.token_seq'::regclass)",
    "'x'::public.secret::text",
    'Bearer certificates',
  ];
  for (const text of secrets) assert.ok(holdsCredential(text), text);
  for (const text of prose) assert.ok(!holdsCredential(text), text);
});

test('a NUL stops the document even behind an undeclared table', () => {
  const target = { referenced_table: 'gone', referenced_columns: ['a\0'] };
  assert.deepEqual(summary(validate(broken(({ t }) => Object.assign(t.foreign_keys[0], target)))), [
    ['nul-character', 'document', `${T}/foreign_keys/0/referenced_columns/0`],
    ['undeclared-table', 'object', `${T}/foreign_keys/0/referenced_table`],
  ]);
});

test('a space pasted from a web page is named', () => {
  const [{ message, position }] = validateJson(sampleText.replace('  ', '\u00a0 ')).findings;
  assert.match(message, /invisible character, \\u00a0/);
  assert.deepEqual(position, { line: 2, column: 1 });
});

test('a name of endless marks is merely invalid', () => {
  const findings = validate(broken(({ c }) => (c.name = `a${'\u0301\u0316'.repeat(500_000)}`)));
  assert.deepEqual(summary(findings), [['invalid-name', 'object', `${C}/name`]]);
});

test('a table too large to hash is refused, and never passes unchecked', () => {
  const long = broken(({ c }) => (c.source_type = '\\'.repeat(9_000_000)));
  assert.throws(() => hash(long), { code: 'too-large' });
  assert.deepEqual(summary(validate(long)), [['text-too-long', 'object', `${C}/source_type`]]);
  const indexes = many(170_000, (name) => ({ name: name.padEnd(63, '_'), columns: ['id'], unique: false }));
  assert.throws(() => validate(broken(({ t }) => (t.indexes = indexes))), { code: 'too-large' });
});

test('JSON that would exhaust the heap is refused before it is parsed', () => {
  const names = `{${many(2_000_000, (name) => `"${name}":1.5`).join()}}`;
  assert.throws(() => validateJson(names), { code: 'too-large', message: /different field names/ });
  assert.throws(() => validateJson(`"${'\\n'.repeat(12_000_001)}"`), { code: 'too-large', message: /escapes/ });
});

test('what lies under a long unknown field is one finding', () => {
  const field = 'k'.repeat(100_000);
  const text = sampleText.replace('{', `{"${field}": [${'1.0,'.repeat(100_000)}1], "z": 1.0,`);
  assert.deepEqual(
    validateJson(text).findings.map(({ path }) => path),
    [`/${field}`, '/z'],
  );
});
