import { counted, grouped, visible } from '../../common/text.ts';
import type { ByteDifference } from '../../declaration/explain/difference.ts';
import { layoutFlag } from '../../declaration/explain/explain.ts';
import type { CommonLayout } from '../../declaration/verify.ts';
import type { VectorResult } from '../../vectors/check.ts';
import type { FileVerification } from '../../vectors/verify-files.ts';
import type { Check } from '../checks.ts';
import { color } from './color.ts';

/** `visible` would make a raw character look just like its JSON escape, and that may be the very difference. */
function withCodePoints(excerpt: string): string {
  return excerpt.replace(
    /(?! )[\p{C}\p{M}\p{Z}]/gu,
    (character) => `<U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}>`,
  );
}

function describeDifference(difference?: ByteDifference): string[] {
  if (!difference) return [];
  const { offset, place, path, shared, expected, actual } = difference;
  return [
    `The bytes first differ at offset ${grouped(offset)}: ${place}${path && ` (${path})`}.`,
    `  both have  ${withCodePoints(shared)}`,
    `  expected   ${withCodePoints(expected) || '(the end)'}`,
    `  actual     ${withCodePoints(actual) || '(the end)'}`,
  ];
}

export const isVerified = ({ match, difference }: FileVerification): boolean => match && !difference;

function verificationDetails({ match, claimed, computed, explanation, difference }: FileVerification): string[] {
  const digests = match ? [] : [`claimed   ${claimed.slice(0, 128)}`, `computed  ${computed}`];
  return [...digests, ...explanation, ...describeDifference(difference)].map(visible);
}

function vectorDetails({ expected, actual, explanation, difference }: VectorResult): string[] {
  const digests = expected === undefined ? [] : [`expected  ${expected.slice(0, 128)}`, `actual    ${actual}`];
  return [...digests, ...explanation, ...describeDifference(difference)].map(visible);
}

const block = (heading: string, details: string[]): string => `${[heading, ...details].join('\n  ')}\n`;

function describeCommonLayout({ layout, undecided }: CommonLayout, fileCount: number): string {
  const lines: string[] = [];
  if (fileCount > 1)
    lines.push(
      layout
        ? `One layout explains ${fileCount === 2 ? 'both' : `all ${grouped(fileCount)}`} files: ${color.bold(layoutFlag(layout))}`
        : 'No one layout explains all the files.',
    );
  if (undecided.length > 0)
    lines.push(
      `Left undecided, since they would give the same bytes here: ${undecided.join(', ')}. More payloads may settle them.`,
    );
  return lines.length > 0 ? `\n${lines.join('\n')}\n` : '';
}

export function renderVerifications(results: readonly FileVerification[], common?: CommonLayout): string {
  const blocks = results.map((result) => {
    const verdict = result.match ? `${color.green('match')} ${color.dim(result.computed)}` : color.red('mismatch');
    return block(`${visible(result.file)}: ${verdict}`, verificationDetails(result));
  });
  return blocks.join('') + (common ? describeCommonLayout(common, results.length) : '');
}

export function renderVectors(results: readonly VectorResult[]): string {
  const blocks = results.map((result) =>
    result.passed
      ? block(`${color.green('ok  ')}  ${visible(result.name)}`, [])
      : block(`${color.red('FAIL')}  ${visible(result.name)}`, vectorDetails(result)),
  );
  const failures = results.filter(({ passed }) => !passed).length;
  return `${blocks.join('')}\n${counted(results.length, 'vector')}: ${failures === 0 ? color.green('all match') : color.red(`${failures} failed`)}\n`;
}

export function verificationChecks(results: readonly FileVerification[]): Check[] {
  return results.map((result) => ({
    file: result.file,
    name: result.file,
    problems: isVerified(result)
      ? []
      : [
          {
            severity: 'error',
            code: 'hash-mismatch',
            message: verificationDetails(result).join('\n'),
            position: result.position,
          },
        ],
  }));
}

export function vectorChecks(results: readonly VectorResult[]): Check[] {
  return results.map((result) => ({
    file: result.file,
    name: result.name,
    problems: result.passed
      ? []
      : [{ severity: 'error', code: 'vector-failed', message: vectorDetails(result).join('\n') }],
  }));
}
