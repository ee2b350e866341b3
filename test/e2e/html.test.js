import assert from 'node:assert/strict';
import { after, describe, test } from 'node:test';
import { closeBrowser, needsBrowser, openPage } from '../support/browser.js';
import { schemasnap } from '../support/cli.js';
import { table } from '../support/declarations.js';
import { tempFolder } from '../support/files.js';
import { changedTables, extendedTables, installation } from '../support/pos.js';

const link = (column, parent) => ({
  name: column,
  columns: [column],
  referenced_table: parent,
  referenced_columns: ['id'],
});
const linked = (name, ...parents) =>
  table(name, ['id', ...parents.map((_, at) => `ref_${at}`)], {
    foreign_keys: parents.map((parent, at) => link(`ref_${at}`, parent)),
  });

const cwd = tempFolder({
  'fleet/a.json': installation('a'),
  'fleet/b.json': installation('b'),
  'fleet/c.json': installation('c', changedTables()),
  'fleet/d.json': installation('d', extendedTables()),
  'large.json': installation(
    'a',
    Array.from({ length: 400 }, (_, at) => linked(`t${at}`, 't0', `t${Math.max(at - 1, 0)}`)),
  ),
  'tangle.json': installation('a', [
    linked('a', 'a', 'd'),
    linked('b', 'a', 'a'),
    linked('c', 'b', 'a'),
    linked('d', 'c', 'absent'),
  ]),
});

async function open(t, line, options) {
  const { stdout } = await schemasnap([...line.split(' '), '--format', 'html'], { cwd });
  return openPage(t, stdout, options);
}

const texts = async (page, selector) => (await page.locator(selector).allTextContents()).sort();

async function search(page, query) {
  await page.getByRole('searchbox').fill(query);
  await page.evaluate(() => new Promise(requestAnimationFrame));
}

async function choose(page, name) {
  await page.locator(`nav a[title="${name}"]`).click();
  await page.getByRole('heading', { name, exact: true }).waitFor();
}

describe('an HTML report', needsBrowser(), () => {
  after(closeBrowser);

  test('draws a schema, and search finds a column in any case and without its accents', async (t) => {
    const page = await open(t, 'show fleet/a.json');
    assert.deepEqual(await texts(page, '.box .head .label'), ['checks', 'payments', 'staff']);
    assert.equal(await page.locator('path.link').count(), 2);
    await search(page, 'ANO');
    assert.deepEqual(await texts(page, 'nav .label'), ['staff']);
    await choose(page, 'staff');
    assert.deepEqual(await texts(page, 'tr.hit .name'), ['año']);
    assert.match(await page.locator('.keys').innerText(), /Withheld\s+2 columns\s+Not collected\s+indexes/);
    await search(page, '');
    assert.equal(await page.locator('nav .label').count(), 4);
  });

  test('colours each change, and search narrows the changes', async (t) => {
    const page = await open(t, 'diff fleet/a.json fleet/c.json');
    for (const [selector, expected] of Object.entries({
      '.box.added .head': ['bookings'],
      '.box.removed .head': ['coupons'],
      '.box.breaking .head': ['checks', 'payments'],
      '.row.added': ['tip'],
      '.row.removed': ['note'],
      '.row.breaking': ['guests'],
    }))
      assert.deepEqual(await texts(page, `${selector} .label`), expected);
    const strokes = await page
      .locator('path.link')
      .evaluateAll((paths) => paths.map((path) => getComputedStyle(path).stroke));
    assert.equal(new Set(strokes).size, 3);
    await search(page, 'guests');
    assert.deepEqual(await texts(page, 'td.name'), ['checks.guests']);
    await choose(page, 'checks');
    assert.deepEqual(await texts(page, '.title .quiet'), ['A table of 3 columns, named CHECKS at the source']);
  });

  test("at 400 tables, shows the chosen table's neighbours", async (t) => {
    const page = await open(t, 'show large.json');
    assert.equal(await page.locator('.box').count(), 24);
    assert.match(await page.locator('.caption').textContent(), /t0 and 23 of its 399 neighbours/);
    await page.getByRole('button', { name: 'Show more (200 left)' }).click();
    assert.equal(await page.locator('tbody tr').count(), 400);
    await choose(page, 't250');
    assert.deepEqual(await texts(page, '.box .head .label'), ['t0', 't249', 't250', 't251']);
  });

  test('with cycles, loops and an absent table, no box overlaps another and no line crosses one', async (t) => {
    const page = await open(t, 'show tangle.json');
    const found = await page.evaluate(() => {
      const boxes = [...document.querySelectorAll('.box')];
      const holders = ({ x, y }) =>
        boxes.filter(
          (box) =>
            Math.abs(x - box.offsetLeft - box.offsetWidth / 2) < box.offsetWidth / 2 - 1 &&
            Math.abs(y - box.offsetTop - box.offsetHeight / 2) < box.offsetHeight / 2,
        );
      const paths = [...document.querySelectorAll('path.link')];
      const points = paths.flatMap((path) =>
        Array.from({ length: 100 }, (_, at) => path.getPointAtLength((path.getTotalLength() * at) / 100)),
      );
      return {
        lines: paths.length,
        crossings: points.flatMap(holders).length,
        atCorners: boxes.map((box) => holders({ x: box.offsetLeft + 3, y: box.offsetTop + 3 }).length),
      };
    });
    assert.deepEqual(found, { lines: 8, crossings: 0, atCorners: [1, 1, 1, 1, 1] });
  });

  test('of a fleet opens the modified shapes, and search finds any venue or change', async (t) => {
    const page = await open(t, 'fleet fleet');
    assert.deepEqual(await texts(page, 'details[open] summary .badge'), ['breaking', 'compatible']);
    assert.deepEqual(await texts(page, '.box.added .head .label'), ['bookings', 'loyalty']);
    await search(page, 'ven_b');
    assert.deepEqual(await texts(page, 'summary .badge, td.name'), ['baseline', 'dev_test', 'ven_b']);
    await search(page, 'loyalty');
    assert.deepEqual(await texts(page, 'td.name'), ['dev_test', 'loyalty', 'ven_d']);
  });

  test("follows the system's theme until the button changes it", async (t) => {
    const page = await open(t, 'diff fleet/a.json', { colorScheme: 'dark' });
    const brightness = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)));
    assert.ok((await brightness()) < 50);
    await page.getByRole('button', { name: 'Theme' }).click();
    assert.ok((await brightness()) > 200);
  });

  test('has a policy that stops requests and markup made from text', async (t) => {
    const page = await open(t, 'show fleet/a.json', { errors: [/Content Security Policy|TrustedHTML/] });
    await assert.rejects(
      page.evaluate(() => fetch('data:,text')),
      /Failed to fetch/,
    );
    await assert.rejects(
      page.evaluate(() => (document.body.innerHTML = '<b>')),
      /TrustedHTML/,
    );
  });
});
