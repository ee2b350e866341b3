import { quoted } from '../../common/text.ts';
import { LIMITS } from '../limits.ts';
import { fold } from '../names.ts';
import { DIALECTS, type Declaration } from '../types.ts';
import type { Report } from './findings.ts';
import { textProblem } from './text.ts';

const UTC_TIMESTAMP = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(\.\d+)?(Z|\+00:00)$/;

function isUtcTimestamp(text: string): boolean {
  const seconds = UTC_TIMESTAMP.exec(text)?.[1];
  // Date rolls 30 February over into March, so the text must survive a round trip.
  return seconds !== undefined && new Date(`${seconds}Z`).toJSON()?.startsWith(seconds) === true;
}

/** The fields outside `tables`. */
export function checkEnvelope(declaration: Declaration, report: Report): void {
  const { source } = declaration;
  for (const field of ['snapshot_id', 'captured_at', 'venue_id', 'device_id', 'agent_version'] as const) {
    const problem = textProblem(field, declaration[field], LIMITS.textBytes);
    if (problem) report(problem[0], `/${field}`, problem[1]);
  }
  for (const field of ['dialect', 'product', 'product_version', 'database_schema'] as const) {
    const problem = textProblem(field, source[field], LIMITS.textBytes);
    if (problem) report(problem[0], `/source/${field}`, problem[1]);
  }
  if (!isUtcTimestamp(declaration.captured_at)) {
    report(
      'invalid-timestamp',
      '/captured_at',
      `${quoted(declaration.captured_at)} is not a real RFC 3339 time in UTC. Write it as 2026-07-30T12:30:00Z.`,
    );
  }
  if (!(DIALECTS as readonly string[]).includes(fold(source.dialect))) {
    report(
      'unknown-dialect',
      '/source/dialect',
      `${quoted(source.dialect)} is not a known dialect. Use one of ${DIALECTS.join(', ')}.`,
    );
  }
}
