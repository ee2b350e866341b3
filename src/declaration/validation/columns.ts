import { grouped, quoted } from '../../common/text.ts';
import { canHoldCredential, isCredentialName } from '../credentials.ts';
import { isWithin, LIMITS } from '../limits.ts';
import { nfc } from '../names.ts';
import type { Column } from '../types.ts';
import type { Report } from './findings.ts';
import { nameProblem, textProblem, type Problem } from './text.ts';

function boundProblem(field: string, value: number | null | undefined, limit: number): Problem | undefined {
  if (value == null || isWithin(value, limit)) return undefined;
  return [
    'out-of-bounds',
    `${field} is ${value}, outside 0 to ${grouped(limit)}. Leave it out if the type is unbounded.`,
  ];
}

function scaleProblem({ precision, scale }: Column): Problem | undefined {
  const problem = boundProblem('scale', scale, LIMITS.precision);
  if (problem || scale == null || precision == null || precision < 0 || scale <= precision) return problem;
  return ['out-of-bounds', `scale ${scale} is above precision ${precision}. Correct one, or leave scale out.`];
}

function ordinalProblem(ordinal: number, holder: Column | undefined): Problem | undefined {
  if (ordinal < 1 || !Number.isSafeInteger(ordinal))
    return ['invalid-ordinal', `Ordinal ${ordinal} is out of range. Count columns from 1.`];
  return (
    holder && [
      'duplicate-ordinal',
      `Ordinal ${ordinal} already belongs to ${quoted(holder.name)}. Give each column its own.`,
    ]
  );
}

function credentialProblem(name: string, { type }: Column): Problem | undefined {
  if (!canHoldCredential(type) || !isCredentialName(name)) return undefined;
  return ['credential-column', `The name ${quoted(name)} reads as a credential. Withhold the column.`];
}

/** Checks a table's columns, and returns their names in NFC. */
export function checkColumns(columns: readonly Column[], tablePath: string, report: Report): Set<string> {
  const names = new Set<string>();
  const ascending = columns.every((column, index) => index === 0 || columns[index - 1]!.ordinal < column.ordinal);
  const ordinals = ascending ? undefined : new Map<number, Column>();
  let index = -1;
  const check = (field: keyof Column, problem: Problem | undefined): void => {
    if (problem) report(problem[0], `${tablePath}/columns/${index}/${field}`, problem[1]);
  };

  for (const column of columns) {
    index++;
    const name = nfc(column.name);
    const repeated = name !== '' && names.has(name);
    names.add(name);
    const holder = ordinals?.getOrInsert(column.ordinal, column);
    if (repeated)
      check('name', ['duplicate-column', `The column ${quoted(name)} is declared twice. Remove or rename one.`]);
    else check('name', nameProblem(name) ?? credentialProblem(name, column));
    // A column pasted twice repeats its ordinal too, for the same cause.
    check(
      'ordinal',
      ordinalProblem(
        column.ordinal,
        holder === column || (holder && repeated && nfc(holder.name) === name) ? undefined : holder,
      ),
    );
    check('source_name', textProblem('source_name', column.source_name, LIMITS.sourceTextBytes));
    check('source_type', textProblem('source_type', column.source_type, LIMITS.sourceTextBytes));
    check('max_length', boundProblem('max_length', column.max_length, LIMITS.maxLength));
    check('precision', boundProblem('precision', column.precision, LIMITS.precision));
    check('scale', scaleProblem(column));
    check('default_expression', textProblem('default_expression', column.default_expression, LIMITS.commentBytes));
    check('comment', textProblem('comment', column.comment, LIMITS.commentBytes));
  }
  return names;
}
