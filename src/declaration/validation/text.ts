import { exceedsBytes, cutToBytes, grouped, quoted } from '../../common/text.ts';
import { holdsCredential } from '../credentials.ts';
import { LIMITS } from '../limits.ts';
import { canonicalSpelling, isCanonicalName } from '../names.ts';
import type { FindingCode } from './findings.ts';

/** A fault that has no path yet. Valid input is checked without building any. */
export type Problem = [code: FindingCode, message: string];

const MAY_BE_UNSTORABLE = /[\0\ud800-\udfff]/;

/** What JSONB can't store, or Go's decoder would alter. */
export function unstorable(field: string, text: string): Problem | undefined {
  if (!MAY_BE_UNSTORABLE.test(text)) return undefined;
  if (text.includes('\0'))
    return ['nul-character', `${field} holds a NUL character, which the backend can't store. Remove it.`];
  if (text.isWellFormed()) return undefined;
  return ['lone-surrogate', `${field} holds half of a surrogate pair. Check how the agent cuts or decodes this text.`];
}

export function textProblem(field: string, text: string | null | undefined, limit: number): Problem | undefined {
  if (!text) return undefined;
  const problem = unstorable(field, text);
  if (problem) return problem;
  if (exceedsBytes(text, limit))
    return ['text-too-long', `${field} is longer than ${grouped(limit)} bytes. Shorten it.`];
  if (holdsCredential(text))
    return [
      'credential-in-text',
      `${field} holds a credential or a connection string. Remove it from the declaration.`,
    ];
  return undefined;
}

/** The canonical name that was probably meant. Only its start matters, however long it is. */
export const likelySpelling = (name: string): string => canonicalSpelling(name.slice(0, LIMITS.sourceTextBytes));

export function nameProblem(name: string): Problem | undefined {
  if (isCanonicalName(name)) return undefined;
  const spelled = likelySpelling(name);
  const rule =
    name === ''
      ? 'is empty'
      : exceedsBytes(spelled, LIMITS.nameBytes)
        ? `is longer than ${LIMITS.nameBytes} bytes`
        : 'may have only lowercase letters, digits, _ and $';
  const example = name === '' ? '' : `, such as ${quoted(cutToBytes(spelled, LIMITS.nameBytes))}`;
  return (
    unstorable('The name', name) ?? [
      'invalid-name',
      `The name ${quoted(name)} ${rule}. Use a canonical name${example}.`,
    ]
  );
}
