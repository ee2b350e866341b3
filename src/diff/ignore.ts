import { SchemasnapError } from '../common/errors.ts';
import { globMatcher } from '../common/glob.ts';
import { didYouMean } from '../common/suggest.ts';
import { quoted } from '../common/text.ts';
import { RULES, type Change } from './types.ts';

/** Reads patterns of the form `RULE` or `RULE:TABLE_GLOB`. */
export function ignoreMatcher(patterns: readonly string[]): (change: Change) => boolean {
  const matchers = patterns.map((pattern) => {
    const [rule = '', ...rest] = pattern.split(':');
    if (!Object.hasOwn(RULES, rule)) {
      const advice = didYouMean(rule, Object.keys(RULES)) || ` The rules are ${Object.keys(RULES).join(', ')}.`;
      throw new SchemasnapError('input', 'unknown-rule', `${quoted(rule)} is not a diff rule.${advice}`);
    }
    const matchesTable = globMatcher([rest.length > 0 ? rest.join(':') : '*']);
    return (change: Change): boolean => change.rule === rule && matchesTable(change.table ?? '');
  });
  return (change) => matchers.some((matches) => matches(change));
}
