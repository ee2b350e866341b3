import { counted } from '../../common/text.ts';
import { canonicalize } from '../canonical.ts';
import { CHOICES, MISTAKES, type Layout, type Switch } from '../layout.ts';
import { firstDifference } from './difference.ts';
import { explainsAll, SEARCH_SECONDS, searchLayout, type Claim, type Search } from './search.ts';

export interface Explanation {
  /** The layout that gives the claimed digest. It is `[]` if the default one does, and `null` if none was found. */
  explained_by: Layout | null;
  /** For people: what the producer does, and what to do next. */
  explanation: string[];
}

/** How a failed search ends. A caller that has the bytes leaves it out. */
export const ASK_FOR_BYTES =
  'The shape may have been edited after it was hashed. If not, collect the exact bytes that the producer hashes, and compare them with "schemasnap verify FILE --bytes BYTES".';

const isChoice = (name: Switch): name is keyof typeof CHOICES => name in CHOICES;

export const layoutFlag = (layout: Layout): string => `--layout ${layout.join(',') || 'default'}`;

function describeSwitch(name: Switch, { shape }: Claim, layout: Layout): string {
  if (isChoice(name)) return `${name}: The producer ${CHOICES[name]}. The contract allows that.`;
  const [what, rule] = MISTAKES[name];
  const others = layout.filter((other) => other !== name);
  const [right, wrong] = [canonicalize(shape, others), canonicalize(shape, layout)];
  // A source name has a place only in the producer's bytes.
  const difference = name === 'hash-source-names' ? firstDifference(wrong, right) : firstDifference(right, wrong);
  return `${name}: The producer ${what}, where ${rule}. It first shows at ${difference?.place}.`;
}

function describeLayout(claim: Claim, layout: Layout): string[] {
  if (layout.length === 0) return ['The default layout gives that digest. Drop --layout, or unset SCHEMASNAP_LAYOUT.'];
  const advice = layout.every(isChoice)
    ? `If the backend accepts this digest, give every command ${layoutFlag(layout)}, or set SCHEMASNAP_LAYOUT.`
    : `Fix the producer. To reproduce its digests meanwhile, use ${layoutFlag(layout)}.`;
  return [...layout.map((name) => describeSwitch(name, claim, layout)), advice];
}

function describeFailure({ tried, stoppedAfterSize }: Search): string[] {
  const extent =
    stoppedAfterSize === undefined
      ? `No layout explains it: all ${counted(tried, 'candidate')} were tried.`
      : `Nothing explained it in ${SEARCH_SECONDS} seconds: ${counted(tried, 'layout')} were tried, with every mix of up to ${counted(stoppedAfterSize, 'switch', 'switches')}. A smaller declaration from the same producer gets further.`;
  return [extent, ASK_FOR_BYTES];
}

/** Says why a digest is not the one that `layout` gives. */
export function explain({ shape, digest }: Claim, layout: Layout = []): Explanation {
  if (!/^[0-9a-f]{64}$/i.test(digest)) {
    return {
      explained_by: null,
      explanation: ['The claimed digest is missing, or is not 64 hex digits. "schemasnap hash --write" sets it.'],
    };
  }
  const claim = { shape, digest: digest.toLowerCase() };
  const search = searchLayout([claim], layout.length > 0 ? [layout] : []);
  const lines = search.layout ? describeLayout(claim, search.layout) : describeFailure(search);
  if (claim.digest === digest) return { explained_by: search.layout, explanation: lines };

  const isOtherwiseRight = explainsAll([claim], layout);
  return {
    explained_by: null,
    explanation: [
      'The producer writes hex in upper case, where §4.1 requires lower case.',
      ...(isOtherwiseRight ? [] : lines),
    ],
  };
}
