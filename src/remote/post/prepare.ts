import { atPosition } from '../../common/json-text.ts';
import { counted, visible } from '../../common/text.ts';
import type { Layout } from '../../declaration/layout.ts';
import { LIMITS } from '../../declaration/limits.ts';
import type { Declaration } from '../../declaration/types.ts';
import { validate } from '../../declaration/validate.ts';
import { toRefusals, type Finding } from '../../declaration/validation/findings.ts';
import type { Refusal } from '../../declaration/withhold.ts';
import { listed, PostError } from './result.ts';
import { thinOffer, type Offer } from './withholding.ts';

/** A sealed declaration, and what is known of it already. */
export interface Submission {
  declaration: Declaration;
  /** Given, they spare a second validation. */
  findings?: Finding[];
  /** What discovery withheld. It is reported, and doesn't count towards the threshold. */
  withheld?: Refusal[];
}

function describeFinding({ code, path, message, position }: Finding): string {
  return visible(`${atPosition(position)}${code}${path && ` at ${path}`}: ${message}`);
}

/** Throws if any finding is one that withholding can't cure. */
export function refuseTerminal(findings: Finding[]): void {
  const terminal = findings.filter(({ level }) => level === 'document');
  if (terminal.length === 0) return;
  throw new PostError(
    'rejected',
    'invalid-declaration',
    `Nothing was sent: the declaration has ${counted(terminal.length, 'finding')} at document level. To send a file regardless, add --as-is.${listed(terminal, describeFinding)}`,
    { findings },
  );
}

/** Validates, and withholds what a backend would refuse. The result is what `post` sends first. */
export function prepare({ declaration, findings, withheld = [] }: Submission, layout?: Layout): Offer {
  findings ??= validate(declaration, layout);
  refuseTerminal(findings);
  return thinOffer({ declaration, withheld, notes: [], whole: declaration.tables }, toRefusals(findings), layout);
}

/** The request body. It has no indentation, so it may fit where its file would not. */
export function toBody({ declaration }: Offer): Buffer {
  const body = Buffer.from(JSON.stringify(declaration));
  if (body.length > LIMITS.bodyBytes) {
    const message = 'The body is larger than 64 MiB. Drop its comments, or declare fewer tables.';
    refuseTerminal([{ code: 'body-too-large', level: 'document', path: '', message }]);
  }
  return body;
}

/** Makes every check that `post` makes before it sends. */
export function rehearse(submission: Submission, layout?: Layout): Offer {
  const offer = prepare(submission, layout);
  toBody(offer);
  return offer;
}
