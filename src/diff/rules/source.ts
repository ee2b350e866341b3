import { quoted } from '../../common/text.ts';
import type { Shape } from '../../declaration/types.ts';
import { changedFields } from '../changes.ts';
import type { Verdict } from '../types.ts';

export function* judgeSource(old: Shape, next: Shape): Generator<Verdict> {
  const [from, to] = [
    { ...old.source, format_version: old.format_version },
    { ...next.source, format_version: next.format_version },
  ];
  for (const field of changedFields(from, to)) {
    const [before, after] = [from[field], to[field]];
    const what = `${field} went from ${quoted(String(before))} to ${quoted(String(after))}.`;
    yield field === 'product_version'
      ? { rule: 'product-version-changed', before, after, message: what }
      : {
          rule: 'source-changed',
          before,
          after,
          message: `${what} A model built on the old source may not describe this one.`,
        };
  }
}
