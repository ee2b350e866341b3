// One file that needs nothing else. Its policy lets only its own script and styles run, and allows no request.
import { hash } from 'node:crypto';
import { visible } from '../../common/text.ts';
import { script, styles } from '../../generated/page.js';
import { escapeMarkup } from '../markup.ts';
import type { Page } from './page/model.ts';

const allow = (source: string): string => `'sha256-${hash('sha256', source, 'base64')}'`;

/** With no `<` in it, the JSON can't end its element. */
function embed(page: Page): string {
  const json = JSON.stringify(page, (_, value: unknown) => (typeof value === 'string' ? visible(value) : value));
  return json.replaceAll('<', '\\u003c');
}

export function htmlDocument(page: Page): string {
  const policy = `default-src 'none'; script-src ${allow(script)}; style-src ${allow(styles)}; img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'`;
  const title = escapeMarkup(`${page.report}: ${page.title}`);
  const summary = escapeMarkup(page.verdict ? `${page.verdict.label}: ${page.summary}` : page.summary);
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="schemasnap">
<title>${title}</title>
<link rel="icon" href="data:,">
<style>${styles}</style>
</head>
<body>
<header><h1>${title}</h1><p>${summary}</p><p>For the whole report, open this file in a current browser, with JavaScript on.</p></header>
<script type="application/json" id="report">${embed(page)}</script>
<script>${script}</script>
</body>
</html>
`;
}
