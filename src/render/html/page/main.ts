import { button, html } from './dom.ts';
import { fleetView } from './fleet.ts';
import type { Page } from './model.ts';
import { badge, factList } from './parts.ts';
import { schemaView } from './schema.ts';

/** The page follows the system's theme until this is pressed. */
function themeButton(): HTMLElement {
  return button('◐ Theme', 'Switch between the light and dark themes', () => {
    const { dataset } = document.documentElement;
    const isDark = dataset.theme ? dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
    dataset.theme = isDark ? 'light' : 'dark';
  });
}

const { report, title, verdict, summary, facts, notes, content } = JSON.parse(
  document.getElementById('report')!.textContent,
) as Page;

const header = html(
  'header',
  {},
  themeButton(),
  html('p', 'eyebrow', `schemasnap · ${report}`),
  html('h1', {}, title),
  html('p', 'summary', verdict && badge(verdict.kind, verdict.label), summary),
  facts.length > 0 && factList(facts, 'facts'),
);
document
  .querySelector('header')!
  .replaceWith(header, 'releases' in content ? fleetView(content, notes) : schemaView(content, notes));
