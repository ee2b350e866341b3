import { SchemasnapError } from '../common/errors.ts';
import { globMatcher } from '../common/glob.ts';
import { visible } from '../common/text.ts';
import type { SourceOptions } from './types.ts';

const MAX_LISTED = 20;

/** Tests a table against `--include` and `--exclude`. A glob may match any of its spellings. */
export function tableFilter({ include = [], exclude = [] }: SourceOptions): (...spellings: string[]) => boolean {
  const [isIncluded, isExcluded] = [globMatcher(include), globMatcher(exclude)];
  return (...spellings) => (include.length === 0 || spellings.some(isIncluded)) && !spellings.some(isExcluded);
}

export function listNames(names: readonly string[]): string {
  const more = names.length > MAX_LISTED ? ` and ${names.length - MAX_LISTED} more` : '';
  return visible(names.slice(0, MAX_LISTED).join(', ')) + more;
}

export function nothingSelected(available: readonly string[]): SchemasnapError {
  const advice =
    available.length > 0 ? ` Check --include, --exclude and --scheme against its tables: ${listNames(available)}.` : '';
  return new SchemasnapError('input', 'no-tables', `The source leaves no table to declare.${advice}`);
}

/** For a schema that doesn't exist or has no tables. `others` are the schemas that have some. */
export function schemaNotFound(schema: string, others: readonly string[]): SchemasnapError {
  const advice =
    others.length > 0
      ? `Choose one with --schema: ${listNames(others)}.`
      : 'No other schema has any. Check that this is the right database.';
  return new SchemasnapError(
    'input',
    'schema-not-found',
    `The schema "${visible(schema)}" doesn't exist or has no tables. ${advice}`,
  );
}
