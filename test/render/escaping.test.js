import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { visible } from '../../src/common/text.ts';
import { diff } from '../../src/diff/diff.ts';
import { surveyFleet } from '../../src/fleet/survey.ts';
import { describeSource } from '../../src/render/description.ts';
import { renderGithub } from '../../src/render/github.ts';
import { renderJunit } from '../../src/render/junit.ts';
import { code, prose } from '../../src/render/markdown/syntax.ts';
import { diffReport, fleetReport, showReport } from '../../src/render/reports.ts';
import { columnNotes } from '../../src/render/words/schema.ts';
import { closeBrowser, needsBrowser, openPage } from '../support/browser.js';
import { table, unsealed } from '../support/declarations.js';
import { tempFolder } from '../support/files.js';
import { HOSTILE, hostileDeclaration } from '../support/hostile.js';

after(closeBrowser);

const load = (declaration) => ({
  label: HOSTILE.join(''),
  origin: 'declaration',
  declaration,
  text: JSON.stringify(declaration),
  notes: HOSTILE.map((text) => ({ reason: 'Left out', subject: text })),
});
const [old, next] = [load(hostileDeclaration()), load(hostileDeclaration('int64'))];
const comparison = { old, next, diff: diff(old.declaration, next.declaration) };
const survey = await surveyFleet([tempFolder({ 'a.json': old.declaration, 'b.json': next.declaration })]);
const show = (format, source = old) => showReport(format, describeSource(source), () => {});
const reports = (format) =>
  Promise.all([show(format), diffReport(format, comparison, false), fleetReport(format, survey)]);

test('no format sends a control character', async () => {
  const all = await Promise.all([
    ...['text', 'markdown', 'html'].map(reports),
    show('mermaid'),
    ...['github', 'junit'].map((format) => diffReport(format, comparison, false)),
  ]);
  for (const report of all.flat()) {
    assert.doesNotMatch(report, /[\x1b\x07\r\u202e\p{Cs}]/u);
    assert.doesNotMatch(report, /^::error::x/m);
    assert.match(report, /u001b/);
  }
});

test('Markdown has no markup but its own, and its rows keep their cells', async () => {
  for (const report of await reports('markdown')) {
    const bare = report.replace(/\\.|`[^`\n]*`/g, '');
    assert.doesNotMatch(bare, /[<>[\]~$&`]|__|\*\*e/);
    for (const block of report.split('\n\n').filter((each) => each.startsWith('|'))) {
      const widths = block
        .trim()
        .split('\n')
        .map((row) => row.replace(/\\./g, '').split('|').length);
      assert.equal(new Set(widths).size, 1, block);
    }
  }
});

test('Markdown leaves plain text readable, and makes no link or mention', () => {
  assert.equal(prose('check_id at 09:15:00 (net).'), 'check_id at 09:15:00 (net).');
  assert.equal(prose('@ops #12 http://a.test www.a.test'), '`@ops` `#12` http\\://a.test www\\.a.test');
  assert.equal(code('a`b|c'), 'a\\`b\\|c');
});

test('Mermaid gets only words and entity codes, and the exact name in a comment', async () => {
  const quoted = String.raw`"(?:[\p{L}\p{N}_, ]|#\d+;)+"`;
  const line = new RegExp(
    String.raw`^(erDiagram|  \}|  ${quoted} (\{|\S{6} ${quoted} : ${quoted})|    \w+ \w+( PK, FK)?( ${quoted})?|)$`,
    'u',
  );
  const diagram = await show('mermaid');
  for (const each of diagram.split('\n')) assert.match(each, line);
  assert.doesNotMatch(diagram, /direction LR|__/);
  const keywords = await show('mermaid', load(unsealed([table('t', ['pk', '1st', 'a$b', 'año'])])));
  assert.match(keywords, /int32 _pk "pk"\n +int32 _1st "1st"\n +int32 a_b "a#36;b"\n +int32 año\n/);
});

test('an annotation is one line, with its properties escaped', () => {
  const problems = [{ severity: 'error', code: 'a,b', message: '5%\n::stop', position: { line: 2, column: 3 } }];
  assert.equal(
    renderGithub([{ file: '../a,b:c%.json', name: '##[error]', problems }]),
    '::error file=../a%2Cb%3Ac%25.json,line=2,col=3,title=a%2Cb::5%25%0A::stop\n1 check, 1 failed\n',
  );
});

test('an XML parser reads JUnit back as the same text', needsBrowser(), async (t) => {
  const checks = HOSTILE.map((text) => ({
    file: text,
    name: text,
    problems: ['error', 'notice'].map((severity) => ({ severity, code: text, message: text })),
  }));
  const page = await openPage(t, '<!doctype html>');
  const names = await page.evaluate(
    (xml) => {
      const cases = new DOMParser().parseFromString(xml, 'text/xml').querySelectorAll('testcase, parsererror');
      return Array.from(cases, (each) => each.getAttribute('name'));
    },
    renderJunit('<suite>', checks),
  );
  assert.deepEqual(
    names,
    HOSTILE.map((text) => visible(text).replace('\uffff', '\\uffff')),
  );
});

test('HTML shows hostile names as text on every view', needsBrowser(), async (t) => {
  for (const html of await reports('html')) {
    const page = await openPage(t, html);
    const shown = await page.locator('.box .head .label').allTextContents();
    assert.deepEqual(shown.toSorted(), HOSTILE.map(visible).sort());
    for (const link of await page.locator('nav a:not(.overview)').all()) {
      await link.click();
      await page.getByRole('heading', { name: await link.getAttribute('title'), exact: true }).waitFor();
    }
    assert.deepEqual(await page.evaluate(() => [window.wasRun, document.images.length, document.scripts.length]), [
      undefined,
      0,
      2,
    ]);
  }
});

test('Markdown keeps a run of mentions in one code span, however long it is', () => {
  assert.equal(prose('see @a#1@b.c, and #12.'), 'see `@a#1@b.c`, and `#12`.');
  const run = '@a'.repeat(5_000_000);
  assert.ok(prose(run) === `\`${run}\``);
});

test("a comment past the contract's limit is cut short", () => {
  assert.equal(columnNotes({ comment: 'é'.repeat(2048) }), 'é'.repeat(2048));
  assert.equal(columnNotes({ comment: 'é'.repeat(2049) }), `${'é'.repeat(2048)}…`);
});
