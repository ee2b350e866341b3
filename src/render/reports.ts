// Each command's report in each format. A format's code is loaded only when it is asked for.
import type { FileValidation } from '../declaration/validate.ts';
import type { Comparison } from './comparison.ts';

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
  format: 'text' | 'github' | 'junit',
  comparison: Comparison,
  isStrict: boolean,
): Promise<string> {
  if (format === 'text') return (await import('./terminal/diff.ts')).renderDiff(comparison.diff);
  const { diffChecks } = await import('./checks/diff.ts');
  return (await import('./ci.ts')).renderChecks(format, 'schemasnap diff', diffChecks(comparison, isStrict));
}
