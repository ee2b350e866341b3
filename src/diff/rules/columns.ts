import type { Column } from '../../declaration/types.ts';
import { changedFields, type Pairing } from '../changes.ts';
import { describeType } from '../describe.ts';
import { columnRenameHints } from '../renames.ts';
import type { Rule, Verdict } from '../types.ts';

type Bounds = Record<'max_length' | 'precision' | 'scale', number | null>;
type Facts = Bounds & Pick<Column, 'type' | 'source_type' | 'nullable' | 'generated'>;

const boundsOf = ({ max_length = null, precision = null, scale = null }: Column): Bounds => ({
  max_length,
  precision,
  scale,
});

function factsOf(column: Column): Facts {
  const { type, source_type, nullable, generated } = column;
  return { type, source_type, nullable, generated: generated === true, ...boundsOf(column) };
}

/** Spares json-diff-ts the columns that are plainly the same, which is nearly all of them. */
function isIdentical(a: Column, b: Column): boolean {
  return (
    a.source_type === b.source_type &&
    a.type === b.type &&
    a.nullable === b.nullable &&
    a.max_length === b.max_length &&
    a.precision === b.precision &&
    a.scale === b.scale &&
    a.generated === b.generated
  );
}

function capacities({ max_length, precision, scale }: Column): number[] {
  const digitsBeforePoint = precision == null ? Infinity : precision - (scale ?? 0);
  return [max_length ?? Infinity, scale ?? Infinity, digitsBeforePoint];
}

function isNarrowed(before: Column, after: Column): boolean {
  const old = capacities(before);
  return capacities(after).some((capacity, index) => capacity < old[index]!);
}

function* judgeColumn(old: Column, next: Column): Generator<Verdict> {
  const [from, to] = [factsOf(old), factsOf(next)];
  const changed = changedFields(from, to);
  const verdict = (rule: Rule, field: keyof Facts, message: string): Verdict => ({
    rule,
    column: next.name,
    before: from[field],
    after: to[field],
    message,
  });
  const types = `from ${describeType(old)} to ${describeType(next)}`;

  if (changed.has('type')) {
    yield verdict('column-type-changed', 'type', `The type went ${types}. The mirror never changes a column's type.`);
  } else if (changed.has('max_length') || changed.has('precision') || changed.has('scale')) {
    const bounds = { column: next.name, before: boundsOf(old), after: boundsOf(next) };
    yield isNarrowed(old, next)
      ? {
          rule: 'column-narrowed',
          ...bounds,
          message: `It narrowed ${types}. Values that the mirror holds may no longer fit.`,
        }
      : { rule: 'column-widened', ...bounds, message: `It widened ${types}.` };
  } else if (changed.has('source_type')) {
    yield verdict(
      'column-source-type-changed',
      'source_type',
      `The source type went from ${old.source_type} to ${next.source_type}.`,
    );
  }
  if (changed.has('nullable')) {
    yield next.nullable
      ? verdict(
          'column-became-nullable',
          'nullable',
          'It may now be null. A model that counts on a value could be wrong.',
        )
      : verdict('column-became-required', 'nullable', 'It is now required.');
  }
  if (changed.has('generated')) {
    yield verdict(
      'column-generated-changed',
      'generated',
      next.generated ? 'It is now computed.' : 'It is no longer computed.',
    );
  }
}

/** Whether columns moved by more than the additions and removals before them account for. */
function isReordered({ kept, added, removed }: Pairing<Column>): boolean {
  let [addedBefore, removedBefore, previous] = [0, 0, -Infinity];
  return kept.some(([old, next]) => {
    while (addedBefore < added.length && added[addedBefore]!.ordinal < next.ordinal) addedBefore++;
    while (removedBefore < removed.length && removed[removedBefore]!.ordinal < old.ordinal) removedBefore++;
    const shift = next.ordinal - old.ordinal;
    const overtook = next.ordinal < previous;
    previous = next.ordinal;
    return overtook || shift > addedBefore || shift < -removedBefore;
  });
}

export function* judgeColumns(pairing: Pairing<Column>): Generator<Verdict> {
  const { added, removed, kept } = pairing;
  const renameHint = columnRenameHints(removed, added);
  for (const column of removed) {
    const message = `The column is gone. The mirror keeps it, but no row will fill it again.${renameHint(column)}`;
    yield { rule: 'column-removed', column: column.name, before: column.type, message };
  }
  for (const column of added) {
    const message = `A new ${describeType(column)} column${column.nullable ? '' : '. It is required, but the mirror adds it as nullable'}.`;
    yield { rule: 'column-added', column: column.name, after: column.type, message };
  }
  for (const pair of kept.filter((each) => !isIdentical(each[0], each[1]))) yield* judgeColumn(...pair);
  if (isReordered(pairing)) yield { rule: 'columns-reordered', message: 'Columns have other ordinals.' };
}
