import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { tempFile } from './files.js';
import { needs } from './needs.js';

const CHROMIUM =
  process.env.SCHEMASNAP_TEST_CHROMIUM ??
  (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)))
    .find(existsSync);

const OFFLINE = ['--disable-quic', '--disable-background-networking', '--disable-component-update', '--disable-sync'];

let browser;

export const needsBrowser = () => needs(CHROMIUM, 'chromium on PATH or at SCHEMASNAP_TEST_CHROMIUM');

export const closeBrowser = async () => (await browser)?.close();

/** Opens `html` from a file for the test `t`, which fails if the page makes a request or, by default, logs an error. */
export async function openPage(t, html, { errors = [], ...options } = {}) {
  const { chromium } = await import('playwright-core');
  browser ??= chromium.launch({ executablePath: CHROMIUM, args: ['--disable-gpu', '--no-first-run', ...OFFLINE] });
  const page = await (await browser).newPage({ viewport: { width: 1360, height: 900 }, ...options });
  const url = pathToFileURL(tempFile('report.html', html)).href;
  const [requests, logged] = [[], []];
  page.on('request', (request) => requests.push(request.url()));
  page.on('pageerror', (error) => logged.push(error.message));
  page.on('console', (message) => logged.push(message.text()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(requests, [url]);
    assert.deepEqual(
      logged.filter((message) => !errors.some((expected) => expected.test(message))),
      [],
    );
  });
  await page.goto(url);
  return page;
}
