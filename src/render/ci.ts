import type { Check } from './checks.ts';
import { renderGithub } from './github.ts';
import { renderJunit } from './junit.ts';

/** `suiteName` is the command that made the checks. */
export function renderChecks(format: 'github' | 'junit', suiteName: string, checks: readonly Check[]): string {
  return format === 'github' ? renderGithub(checks) : renderJunit(suiteName, checks);
}
