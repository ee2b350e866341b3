import { about } from '../common/errors.ts';
import { compareBytes, counted } from '../common/text.ts';
import { canonicalPieces, hash, sha256 } from '../declaration/canonical.ts';
import type { Layout } from '../declaration/layout.ts';
import { normalize } from '../declaration/normalize.ts';
import type { Shape } from '../declaration/types.ts';
import { thin } from '../declaration/withhold.ts';
import { pairByName } from './changes.ts';
import { ignoreMatcher } from './ignore.ts';
import { tableRenameHints } from './renames.ts';
import { judgeSource } from './rules/source.ts';
import { judgeTable } from './rules/table.ts';
import { findWithheld } from './rules/withheld.ts';
import { RULES, type Change, type Diff, type Verdict } from './types.ts';

export interface DiffOptions {
  layout?: Layout;
  /** Changes to leave out, as `RULE` or `RULE:TABLE_GLOB`. */
  ignore?: readonly string[];
  /** What an error calls each side. */
  labels?: { old?: string; next?: string };
}

function findChanges(old: Shape, next: Shape): Change[] {
  const changes: Change[] = [];
  const record = (table: string | undefined, { rule, ...details }: Verdict): void => {
    changes.push({ rule, kind: RULES[rule], ...(table === undefined ? {} : { table }), ...details });
  };
  for (const verdict of judgeSource(old, next)) record(undefined, verdict);

  // Withholding the same columns from the old side makes the keys that went with them part of that one change.
  const withheld = pairByName(old.tables, next.tables).kept.flatMap((pair) => findWithheld(...pair));
  for (const { table, column, reason } of withheld) record(table, { rule: 'column-withheld', column, message: reason });

  const { added, removed, kept } = pairByName(thin(old.tables, withheld).tables, next.tables);
  const renameHint = tableRenameHints(removed, added);
  for (const table of removed) {
    record(table.name, {
      rule: 'table-removed',
      message: `The ${table.kind} is gone. The mirror keeps it, but its rows will go stale.${renameHint(table)}`,
    });
  }
  for (const table of added) {
    record(table.name, {
      rule: 'table-added',
      message: `A new ${table.kind} with ${counted(table.columns.length, 'column')}.`,
    });
  }
  for (const [before, after] of kept) {
    for (const verdict of judgeTable(before, after)) record(after.name, verdict);
  }
  return changes.sort((a, b) => compareBytes(a.kind, b.kind) || compareBytes(a.table ?? '', b.table ?? ''));
}

// Some layouts hash what the rules don't look at, such as source names.
const SPELLING_CHANGED: Change = {
  rule: 'spelling-changed',
  kind: 'compatible',
  message: 'The shape is the same, but this layout hashes an order, a spelling or a count that differs.',
};

/** The rules need the default normal form, which under the default layout is also what is hashed. */
function prepare(given: Shape, layout: Layout): { shape: Shape; digest: string } {
  const shape = normalize(given);
  if (layout.length > 0) return { shape, digest: hash(given, layout) };
  return { shape, digest: sha256(canonicalPieces(shape, layout, (table, encoder) => encoder.table(table))) };
}

/** Classifies the change from `old` to `next`. Breaking changes come first. */
export function diff(old: Shape | null, next: Shape, { layout = [], ignore = [], labels }: DiffOptions = {}): Diff {
  const isIgnored = ignoreMatcher(ignore);
  const before = old && about(labels?.old ?? 'The old shape', () => prepare(old, layout));
  const after = about(labels?.next ?? 'The new shape', () => prepare(next, layout));
  const hashes = { from_hash: before && before.digest, to_hash: after.digest };
  if (!before) return { change_kind: 'initial', ...hashes, changes: [] };
  if (hashes.from_hash === hashes.to_hash) return { change_kind: 'unchanged', ...hashes, changes: [] };

  const found = findChanges(before.shape, after.shape);
  if (found.length === 0) found.push({ ...SPELLING_CHANGED });
  const changes = found.filter((change) => !isIgnored(change));
  const ignored = found.length - changes.length;
  return { change_kind: changes[0]?.kind ?? 'compatible', ...hashes, changes, ...(ignored > 0 && { ignored }) };
}
