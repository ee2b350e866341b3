// Each command's report in each format. A format's code is loaded only when it is asked for.
import type { Note } from '../common/notes.ts';
import type { FileValidation } from '../declaration/validate.ts';
import type { Survey } from '../fleet/types.ts';
import type { Comparison } from './comparison.ts';
import type { Description } from './description.ts';

export async function validationReport(
  format: 'text' | 'github' | 'junit',
  results: readonly FileValidation[],
): Promise<string> {
  if (format === 'text') return (await import('./terminal/validation.ts')).renderValidation(results);
  const { validationChecks } = await import('./checks/validation.ts');
  return (await import('./ci.ts')).renderChecks(format, 'schemasnap validate', validationChecks(results));
}

/** With `isStrict`, the formats for CI report every change as an error, not only the breaking ones. */
export async function diffReport(
  format: 'text' | 'markdown' | 'html' | 'github' | 'junit',
  comparison: Comparison,
  isStrict: boolean,
): Promise<string> {
  if (format === 'text') return (await import('./terminal/diff.ts')).renderDiff(comparison.diff);
  if (format === 'markdown') return (await import('./markdown/diff.ts')).diffMarkdown(comparison);
  if (format === 'html') return (await import('./html/diff.ts')).diffHtml(comparison);
  const { diffChecks } = await import('./checks/diff.ts');
  return (await import('./ci.ts')).renderChecks(format, 'schemasnap diff', diffChecks(comparison, isStrict));
}

/** A diagram has no place for notes, so they go to `tellNotes`. The other formats hold them. */
export async function showReport(
  format: 'text' | 'markdown' | 'html' | 'mermaid',
  description: Description,
  tellNotes: (notes: readonly Note[]) => void,
): Promise<string> {
  if (format === 'text') return (await import('./terminal/show.ts')).renderShow(description);
  if (format === 'markdown') return (await import('./markdown/show.ts')).showMarkdown(description);
  if (format === 'html') return (await import('./html/show.ts')).showHtml(description);
  const { mermaidNotes, renderMermaid } = await import('./mermaid.ts');
  const diagram = renderMermaid(description);
  tellNotes([...description.notes, ...mermaidNotes(diagram)]);
  return diagram;
}

export async function fleetReport(format: 'text' | 'markdown' | 'html', survey: Survey): Promise<string> {
  if (format === 'text') return (await import('./terminal/fleet.ts')).renderFleet(survey.fleet);
  if (format === 'markdown') return (await import('./markdown/fleet.ts')).fleetMarkdown(survey.fleet);
  return (await import('./html/fleet.ts')).fleetHtml(survey);
}
