import { existsSync, statSync } from 'node:fs';
import { SchemasnapError } from '../common/errors.ts';
import { redact } from '../common/redact.ts';
import { expandWildcards } from '../files/wildcards.ts';

const FILE_FLAGS = ['scheme', 'baseline', 'bytes', 'state', 'token-file', 'api-key-file'];

/** The same for every path to one file, through links or in another letter case. */
function identify(path: string): string | undefined {
  if (path === '-' || !existsSync(path)) return undefined;
  const stats = statSync(path, { bigint: true });
  // Some network drives give every file the number 0.
  return stats.isFile() && stats.ino !== 0n ? `${stats.dev} ${stats.ino}` : undefined;
}

/** Stops a slip in `-o` from replacing a captured payload, or a till's table, with a report of it. */
export function refuseOverwritingInput(argv: readonly unknown[], flags: Record<string, unknown>): void {
  if (typeof flags.output !== 'string') return;
  const output = identify(flags.output);
  if (output === undefined) return;
  const inputs = [...argv, ...FILE_FLAGS.flatMap((name) => flags[name] ?? [])].map(String);
  if (expandWildcards(inputs).some((input) => identify(input) === output)) {
    throw new SchemasnapError(
      'input',
      'usage',
      `${redact(flags.output)} is also an input, and -o would replace it. Give -o another file.`,
    );
  }
}
