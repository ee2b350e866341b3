import { SchemasnapError } from '../common/errors.ts';
import { expandWildcards } from '../files/wildcards.ts';
import { reportFailure } from './failure.ts';

/**
 * Runs `work` on each positional argument, one at a time, so that memory doesn't grow with their number.
 * Among several, one that fails is reported and sets the exit code, and the rest still run.
 */
export async function forEachFile<Result>(
  argv: readonly unknown[],
  json: boolean | undefined,
  work: (file: string, isOneOfMany: boolean) => Promise<Result>,
): Promise<Result[]> {
  const files = expandWildcards(argv.map(String));
  const results: Result[] = [];
  for (const file of files) {
    try {
      results.push(await work(file, files.length > 1));
    } catch (error) {
      // JSON is either the results or a failure, never both.
      if (json || files.length === 1 || !(error instanceof SchemasnapError)) throw error;
      await reportFailure(error, []);
    }
  }
  return results;
}
