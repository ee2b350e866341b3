import { hash } from '../canonical.ts';
import { contradiction, SWITCHES, type Layout, type Switch } from '../layout.ts';
import type { Declaration, Shape } from '../types.ts';
import { createDigester } from './digester.ts';

export const SEARCH_SECONDS = 10;

/** A shape, and the digest that another program gave it. */
export interface Claim {
  shape: Shape;
  digest: string;
}

export const claimsOf = (declarations: readonly Declaration[]): Claim[] =>
  declarations.map((shape) => ({ shape, digest: shape.schema_hash }));

export interface Search {
  /** The smallest set of switches that gives every claimed digest. */
  layout: Layout | null;
  tried: number;
  /** Set if time ran out: every mix of up to this many switches had been tried. */
  stoppedAfterSize?: number;
}

const GO_STRUCT: Layout = ['contract-order', 'omit-zero', 'omit-empty'];
const DOTNET_CLASS: Layout = ['contract-order', 'null-optionals', 'always-generated', 'full-replication'];

const USUAL_MIXES: Layout[] = [
  ['contract-order', 'trailing-newline'],
  ['contract-order', 'omit-zero'],
  GO_STRUCT,
  [...GO_STRUCT, 'trailing-newline'],
  [...GO_STRUCT, 'omit-false', 'hash-withheld'],
  [...GO_STRUCT, 'omit-false', 'hash-withheld', 'trailing-newline'],
  [...GO_STRUCT, 'omit-false', 'hash-withheld', 'trailing-newline', 'html-escape'],
  ['contract-order', 'omit-zero', 'empty-as-null', 'trailing-newline'],
  ['contract-order', 'null-optionals', 'always-generated'],
  DOTNET_CLASS,
  [...DOTNET_CLASS, 'dotnet-escape', 'utf16-sort'],
  [...DOTNET_CLASS, 'dotnet-escape', 'culture-sort'],
];

const inOrder = (layout: Layout): Layout => SWITCHES.filter((name) => layout.includes(name));

export function explainsAll(claims: readonly Claim[], layout: Layout): boolean {
  return !contradiction(layout) && claims.every(({ shape, digest }) => hash(shape, layout) === digest);
}

function withoutIdleSwitches(claims: readonly Claim[], layout: Layout): Layout {
  return inOrder(layout).reduceRight((kept, name) => {
    const fewer = kept.filter((other) => other !== name);
    return explainsAll(claims, fewer) ? fewer : kept;
  }, inOrder(layout));
}

function* mixes(switches: readonly Switch[], size: number, chosen: Layout = []): Generator<Layout> {
  if (chosen.length === size) yield chosen;
  else {
    for (const [index, name] of switches.entries()) {
      if (!contradiction([...chosen, name])) yield* mixes(switches.slice(index + 1), size, [...chosen, name]);
    }
  }
}

/** `likely` layouts are tried before the rest. */
export function searchLayout(
  claims: readonly Claim[],
  likely: readonly Layout[] = [],
  seconds: number = SEARCH_SECONDS,
): Search {
  const deadline = performance.now() + seconds * 1000;
  let tried = 0;
  const stopped = (size: number): Search => ({ layout: null, tried, stoppedAfterSize: size });

  const singles = SWITCHES.map((name) => [name]);
  for (const layout of [[], ...likely, ...singles, ...USUAL_MIXES]) {
    if (performance.now() > deadline) return stopped(tried > likely.length + singles.length ? 1 : 0);
    tried++;
    if (explainsAll(claims, layout)) return { layout: withoutIdleSwitches(claims, layout), tried };
  }

  const digesters = claims.map(({ shape }) => createDigester(shape, deadline));
  if (!digesters.every((digester) => digester !== undefined)) return stopped(1);
  const relevant = inOrder(digesters.flatMap((digester) => digester.relevant));
  for (let size = 2; size <= relevant.length; size++) {
    for (const layout of mixes(relevant, size)) {
      if (performance.now() > deadline) return stopped(size - 1);
      tried++;
      // The digesters only nominate. An explanation always comes from plain hashing.
      if (
        digesters.every((digester, index) => digester.digest(layout) === claims[index]!.digest) &&
        explainsAll(claims, layout)
      ) {
        return { layout, tried };
      }
    }
  }
  return { layout: null, tried };
}

/** Switches that could as well be on, beside or instead of those of `layout`, for all that the claims show. */
export function undecidedSwitches(claims: readonly Claim[], layout: Layout): Switch[] {
  return SWITCHES.filter(
    (name) =>
      !layout.includes(name) && explainsAll(claims, [...layout.filter((other) => !contradiction([other, name])), name]),
  );
}
