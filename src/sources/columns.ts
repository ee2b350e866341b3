import type { Note } from '../common/notes.ts';
import { exceedsBytes } from '../common/text.ts';
import { canHoldCredential, isCredentialName } from '../declaration/credentials.ts';
import { isWithin, LIMITS } from '../declaration/limits.ts';
import { canonicalSpelling } from '../declaration/names.ts';
import type { Column } from '../declaration/types.ts';
import { textProblem } from '../declaration/validation/text.ts';
import { canonicalNames, withHashSuffix } from './naming.ts';
import type { ColumnPlan } from './plan.ts';
import type { RawColumn, RawTable } from './types.ts';

function addBounds(column: Column, { max_length, precision, scale }: NonNullable<ColumnPlan['retype']>): boolean {
  if (max_length != null && isWithin(max_length, LIMITS.maxLength)) column.max_length = max_length;
  if (precision === null || (precision !== undefined && isWithin(precision, LIMITS.precision)))
    column.precision = precision;
  if (scale != null && isWithin(scale, column.precision ?? LIMITS.precision)) column.scale = scale;
  return (
    column.max_length === (max_length ?? undefined) &&
    column.precision === precision &&
    column.scale === (scale ?? undefined)
  );
}

function addText(
  column: Column,
  field: 'default_expression' | 'comment',
  text: string,
  subject: string,
  notes: Note[],
): void {
  const problem = textProblem(field, text, LIMITS.commentBytes);
  if (!problem) column[field] = text;
  else {
    const why = problem[0] === 'credential-in-text' ? 'seems to hold a credential' : "is too long or can't be stored";
    notes.push({ reason: `The ${field} is dropped, because it ${why}`, subject });
  }
}

/** An enum's values are part of its type, so a type can be too long, or hold a credential. */
function fitSourceType(text: string): string {
  const limit = LIMITS.sourceTextBytes;
  const fitted = exceedsBytes(text, limit) ? withHashSuffix(text, limit, text) : text;
  return textProblem('source_type', fitted, limit) ? withHashSuffix(/^[a-z]*/i.exec(text)![0], limit, text) : fitted;
}

/** `sourceTypes` remembers the types fitted so far. */
export function buildColumns(
  table: RawTable,
  plans: readonly (ColumnPlan | undefined)[],
  sourceTypes: Map<string, string>,
  notes: Note[],
): Column[] {
  const names = canonicalNames(
    table.columns.map(({ name }) => name),
    plans.map((plan) => plan?.name),
  );
  const subjectOf = (raw: RawColumn): string => `${table.name}.${raw.name}`;
  return table.columns.map((raw, index) => {
    const typed = plans[index]?.retype ?? raw.facts;
    const column: Column = {
      name: names[index]!,
      source_name: raw.name,
      ordinal: index + 1,
      type: typed.type,
      source_type: sourceTypes.getOrInsertComputed(raw.facts.source_type, fitSourceType),
      nullable: raw.nullable,
    };
    if (!addBounds(column, typed))
      notes.push({
        reason: "A bound is left out, because it is outside the contract's range",
        subject: subjectOf(raw),
      });
    if (raw.generated) column.generated = true;
    if (raw.defaultExpression) addText(column, 'default_expression', raw.defaultExpression, subjectOf(raw), notes);
    if (raw.comment) addText(column, 'comment', raw.comment, subjectOf(raw), notes);
    return column;
  });
}

function readsAsCredential({ name, source_name, type }: Column, isRenamed: boolean): boolean {
  if (!canHoldCredential(type)) return false;
  if (isCredentialName(name)) return true;
  // Lowercasing joins the words of SmtpAuthPassword.
  return (
    !isRenamed &&
    name !== source_name &&
    isCredentialName(canonicalSpelling(source_name.replace(/(\p{Ll}|\p{Lu}(?=\p{Lu}\p{Ll}))(?=\p{Lu})/gu, '$1_')))
  );
}

export const UNFIT_NAME = "The source name holds a credential, is too long or can't be stored.";

/** A `source_name` is never altered, so what has one that a backend would refuse must be withheld. */
export const isUnfitName = (sourceName: string): boolean =>
  textProblem('source_name', sourceName, LIMITS.sourceTextBytes) !== undefined;

/** Why a column is withheld, if it is. `unfit` remembers the names seen so far, since most recur in other tables. */
export function reasonToWithhold(
  column: Column,
  plan: ColumnPlan | undefined,
  unfit: Map<string, boolean>,
): string | undefined {
  if (plan?.withhold !== undefined) return plan.withhold ? 'The scheme says so.' : undefined;
  if (unfit.getOrInsertComputed(column.source_name, isUnfitName)) return UNFIT_NAME;
  return readsAsCredential(column, plan?.name !== undefined) ? 'The name reads as a credential.' : undefined;
}
