import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { hash } from '../../src/declaration/canonical.ts';
import { diff } from '../../src/diff/diff.ts';
import { surveyFleet } from '../../src/fleet/survey.ts';
import { anyDeclaration } from '../support/arbitraries.js';
import { tempFile, tempFolder } from '../support/files.js';
import { changedTables, extendedTables, installation, stockTables } from '../support/pos.js';

const STOCK = installation('a').schema_hash;
const survey = async (files, options) => (await surveyFleet([tempFolder(files)], options)).fleet;
const outline = ({ shapes }) =>
  shapes.map(({ change_kind, files }) => [change_kind, ...files.map((file) => basename(file))]);
const on = (day) => ({ captured_at: `2026-11-0${day}T09:00:00Z` });
const release = (product, product_version) => ({ source: { dialect: 'mssql', product, product_version } });

test('groups by release and then by shape, with the commonest as the baseline', async () => {
  const { releases } = await survey({
    'a.json': installation('a', extendedTables(), release('pos', '9.2')),
    'b.json': installation('b', changedTables(), release('pos', '9.2')),
    'c.json': installation('c', stockTables(), release(' POS', '9.2')),
    'd.json': installation('d', stockTables().reverse(), release('pos', '9.2')),
    'e.json': installation('e', changedTables(), release('pos', '10.0')),
  });
  assert.deepEqual(
    releases.map((each) => [each.product, each.product_version, each.baseline_choice, outline(each)]),
    [
      [
        'pos',
        '9.2',
        'commonest',
        [
          ['unchanged', 'c.json', 'd.json'],
          ['breaking', 'b.json'],
          ['compatible', 'a.json'],
        ],
      ],
      ['pos', '10.0', 'alone', [['unchanged', 'e.json']]],
    ],
  );
});

test('a modified installation is found though it claims the stock digest', async () => {
  const liar = { ...installation('c', changedTables()), schema_hash: STOCK };
  const { releases } = await survey({ 'a.json': installation('a'), 'b.json': installation('b'), 'c.json': liar });
  const [{ schema_hash, claimed_hash, venue_id }] = releases[0].shapes[1].installations;
  assert.deepEqual([schema_hash, claimed_hash, venue_id], [hash(liar), STOCK, 'ven_c']);
});

test('digests and changes are those of hash and diff, in any layout', async () => {
  const layouts = fc.constantFrom([], ['unsorted'], ['contract-order', 'hash-source-names']);
  const property = fc.asyncProperty(anyDeclaration, anyDeclaration, layouts, async (base, other, layout) => {
    const names = new Set(base.tables.map(({ name }) => name.normalize()));
    const extra = other.tables.filter(({ name }) => !names.has(name.normalize()));
    const lists = [base.tables.toReversed(), base.tables.slice(1), [...base.tables, ...extra], other.tables];
    const variants = lists.map((tables) => ({ ...base, tables }));
    const files = Object.fromEntries(variants.map((variant, index) => [`${index}.json`, variant]));
    const { releases } = await survey(files, { layout, baselines: [tempFile('base.json', base)] });
    assert.equal(releases[0].shapes.flatMap((shape) => shape.files).length, variants.length);
    for (const shape of releases[0].shapes) {
      const { change_kind, to_hash, changes } = diff(base, files[basename(shape.files[0])], { layout });
      assert.deepEqual(
        JSON.stringify([shape.change_kind, shape.schema_hash, shape.changes]),
        JSON.stringify([change_kind, to_hash, changes]),
      );
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test('tables that differ in anything but a comment or a default keep their own digests', async () => {
  const edits = [
    () => {},
    (first) => (first.comment = 'Ours'),
    (first) => (first.scale = 2),
    (first) => (first.default_expression = '1'),
    (first) => (first.source_name = 'OTHER'),
    (_, table) => table.columns.pop(),
    (_, table) => (table.primary_key = []),
    (_, table) => (table.primary_key = null),
    (_, table) => (table.withheld_columns = 7),
  ];
  const variants = edits.map((edit, index) => {
    const variant = installation(index);
    edit(variant.tables[0].columns[0], variant.tables[0]);
    return variant;
  });
  // Each variant comes straight after each other one.
  const files = Object.fromEntries(
    variants.flatMap((a) => variants.flatMap((b) => [a, b])).map((each, index) => [`${1000 + index}.json`, each]),
  );
  const layout = ['hash-source-names', 'hash-withheld'];
  const [{ shapes }] = (await survey(files, { layout })).releases;
  assert.equal(shapes.length, edits.length - 2);
  for (const { schema_hash, files: names } of shapes)
    for (const name of names) assert.equal(schema_hash, hash(files[basename(name)], layout));
});

test('many devices of one venue do not outvote two venues', async () => {
  const tills = [1, 2, 3].map((till) => [
    `a${till}.json`,
    installation('a', changedTables(), { device_id: `dev_${till}` }),
  ]);
  const { releases } = await survey({
    ...Object.fromEntries(tills),
    'b.json': installation('b'),
    'c.json': installation('c'),
  });
  assert.equal(releases[0].baseline_hash, STOCK);
});

test('a tie goes to the smaller shape whatever the order of the files, and is reported', async () => {
  const pair = [installation('a'), installation('b', extendedTables())];
  for (const [first, second] of [pair, pair.toReversed()]) {
    const [{ baseline_hash, baseline_choice }] = (await survey({ '1.json': first, '2.json': second })).releases;
    assert.deepEqual([baseline_hash, baseline_choice], [STOCK, 'tie']);
  }
});

test('where every venue differs, one that lost a table is not taken for the baseline', async () => {
  const { releases } = await survey({
    'lost.json': installation('a', stockTables().slice(0, -1)),
    'more.json': installation('b', extendedTables()),
    'stock.json': installation('c'),
  });
  assert.equal(releases[0].baseline_choice, 'tie');
  assert.deepEqual(outline(releases[0]), [
    ['unchanged', 'stock.json'],
    ['breaking', 'lost.json'],
    ['compatible', 'more.json'],
  ]);
});

test('a device is judged by its latest file, and its history dates the change', async () => {
  const files = {
    'a4.json': installation('a', changedTables(), on(1)),
    'a3.json': installation('a', stockTables(), on(2)),
    'a2.json': installation('a', changedTables(), on(3)),
    'a1.json': installation('a', changedTables(), on(4)),
    'b1.json': installation('b', stockTables(), { ...on(1), ...release('demopos', '0.9') }),
    'b2.json': installation('b', stockTables(), on(2)),
    'c.json': installation('c'),
  };
  const { releases, superseded } = await survey(files);
  assert.deepEqual(releases.map(outline), [
    [
      ['unchanged', 'b2.json', 'c.json'],
      ['breaking', 'a1.json'],
    ],
  ]);
  assert.deepEqual(releases[0].shapes[1].installations[0].changed, { after: on(2).captured_at, by: on(3).captured_at });
  assert.deepEqual(
    superseded.map(({ file }) => basename(file)),
    ['a2.json', 'a3.json', 'a4.json', 'b1.json'],
  );

  const whole = await survey(files, { everyFile: true });
  assert.deepEqual([whole.releases.length, whole.superseded], [2, []]);
});

test('no file is set aside without a known device and a later time', async () => {
  for (const [older, newer] of [
    [
      { ...on(1), venue_id: 'unknown' },
      { ...on(2), venue_id: 'unknown' },
    ],
    [
      { ...on(1), device_id: 'unknown' },
      { ...on(2), device_id: 'unknown' },
    ],
    [{ captured_at: '01/02/2026' }, on(2)],
    [on(2), on(2)],
  ]) {
    const { releases } = await survey({
      '1.json': installation('a', changedTables(), older),
      '2.json': installation('a', stockTables(), newer),
    });
    assert.equal(releases[0].shapes.length, 2);
  }
});

test('a baseline serves its own release, and one that serves none is refused', async () => {
  const files = {
    'a.json': installation('a', extendedTables()),
    'b.json': installation('b', stockTables(), release('demopos', '2')),
  };
  const stock = tempFile('stock.json', installation('lab'));
  const { releases } = await survey(files, { baselines: [stock] });
  assert.deepEqual(
    releases.map((each) => [each.baseline_choice, outline(each)]),
    [
      ['given', [['compatible', 'a.json']]],
      ['alone', [['unchanged', 'b.json']]],
    ],
  );
  const stray = tempFile('stray.json', installation('lab', stockTables(), release('demopos', '3')));
  await assert.rejects(survey(files, { baselines: [stray] }), /"demopos 3".*They run demopos 1.0, demopos 2\./);
  const rival = tempFile('rival.json', installation('lab', changedTables()));
  await assert.rejects(survey(files, { baselines: [stock, rival] }), { code: 'baseline-conflict' });
});

test('finds files however they were saved, and each of them once', async () => {
  const text = (venue) => JSON.stringify(installation(venue), null, 2).replaceAll('\n', '\r\n');
  const folder = tempFolder({
    'a.JSON': `\ufeff${text('a')}`,
    'north/deep/b.json.gz': gzipSync(text('b')),
    'north/c.json': Buffer.from(`\ufeff${text('c')}`, 'utf16le'),
    'north/._c.json': 'not ours',
    'd.txt': text('d'),
    'readme.txt': 'not JSON',
  });
  symlinkSync(folder, join(folder, 'north/loop'), 'junction');
  const { fleet } = await surveyFleet([folder, join(folder, 'north/*.json'), join(folder, 'd.txt')]);
  assert.deepEqual(outline(fleet.releases[0]), [['unchanged', 'a.JSON', 'c.json', 'b.json.gz', 'd.txt']]);
  assert.deepEqual([fleet.unreadable, fleet.skipped], [[], [join(folder, 'readme.txt')]]);
});

test('a file that cannot be read is listed with its cause, and the rest still count', async () => {
  const folder = tempFolder({
    'ansi.json': Buffer.from(JSON.stringify(installation('x')), 'latin1'),
    'cut.json': JSON.stringify(installation('x')).slice(0, 600),
    'good.json': installation('a'),
    'other.json': { name: 'x' },
    'plain.json.gz': '{}',
    'twice.json': { ...installation('x'), tables: [...stockTables(), ...stockTables()] },
  });
  const { fleet } = await surveyFleet([folder, join(folder, 'gone.json')]);
  assert.deepEqual(outline(fleet.releases[0]), [['unchanged', 'good.json']]);
  const causes = [/no such file/, /ANSI/, /line 1, column \d+/, /as a declaration/, /gzip/, /declared twice/];
  assert.equal(fleet.unreadable.length, causes.length);
  fleet.unreadable.forEach(({ message }, index) => assert.match(message, causes[index]));
});
