import { canonicalize, hash, sha256 } from './canonical.ts';
import { firstDifference, type ByteDifference } from './explain/difference.ts';
import { ASK_FOR_BYTES, explain, type Explanation } from './explain/explain.ts';
import { claimsOf, searchLayout, undecidedSwitches } from './explain/search.ts';
import type { Layout, Switch } from './layout.ts';
import type { Declaration } from './types.ts';

export interface Verification extends Explanation {
  match: boolean;
  claimed: string;
  computed: string;
  /** Set if the producer's bytes were given, and are not the canonical ones. */
  difference?: ByteDifference;
}

export interface VerifyOptions {
  layout?: Layout;
  /** The bytes that the producer hashed. */
  bytes?: Buffer;
}

/** Compares the claimed digest with the computed one, and looks for the cause of a mismatch for up to ten seconds. */
export function verify(declaration: Declaration, { layout = [], bytes }: VerifyOptions = {}): Verification {
  const [claimed, computed] = [declaration.schema_hash, hash(declaration, layout)];
  const match = claimed === computed;
  const result = {
    match,
    claimed,
    computed,
    ...(match ? { explained_by: null, explanation: [] } : explain({ shape: declaration, digest: claimed }, layout)),
  };
  if (!bytes) return result;

  const difference = firstDifference(canonicalize(declaration, layout), bytes);
  const areTheHashedBytes = sha256([bytes]) === claimed.toLowerCase();
  const remark = areTheHashedBytes
    ? []
    : [
        "The given bytes don't have the claimed digest, so they are not quite what the producer hashed. Check its text encoding, and that saving added nothing.",
      ];
  const explanation = result.explanation.filter((line) => line !== ASK_FOR_BYTES);
  return { ...result, explanation: [...explanation, ...remark], difference };
}

export interface CommonLayout {
  /** `null` if no one layout explains every declaration. */
  layout: Layout | null;
  /** Switches that the declarations can't show to be off. */
  undecided: Switch[];
}

/** Looks for the one layout that gives each declaration its claimed digest. `likely` holds switches found so far. */
export function findCommonLayout(declarations: readonly Declaration[], likely: Layout = []): CommonLayout {
  const claims = claimsOf(declarations);
  const { layout } = searchLayout(claims, [likely]);
  return { layout, undecided: layout ? undecidedSwitches(claims, layout) : [] };
}
