// §12 from the agent's side: what may be withheld, and when to stop instead.
import type { Note } from '../../common/notes.ts';
import { counted, grouped, visible } from '../../common/text.ts';
import type { Layout } from '../../declaration/layout.ts';
import { nfc } from '../../declaration/names.ts';
import type { Declaration, Table } from '../../declaration/types.ts';
import { countColumns } from '../../declaration/validation/sizes.ts';
import { withhold, withholdingNotes, type Refusal } from '../../declaration/withhold.ts';
import { listed, PostError, type PostResult } from './result.ts';

/** A declaration on its way to a backend. */
export interface Offer {
  declaration: Declaration;
  withheld: Refusal[];
  /** What the latest withholding took, keys included, for people. */
  notes: Note[];
  /** The tables before posting withheld any, which the threshold counts from. */
  whole: readonly Table[];
}

export function describeRefusal({ table, column, reason }: Refusal): string {
  return visible(`${column === '' ? table : `${table}.${column}`}: ${reason}`);
}

export function namingNothing({ tables }: Declaration, refusals: readonly Refusal[]): Refusal[] {
  const names = new Map(
    tables.map(({ name, columns }) => [nfc(name), new Set(['', ...columns.map((column) => nfc(column.name))])]),
  );
  return refusals.filter(({ table, column }) => !names.get(nfc(table))?.has(nfc(column)));
}

/** How much would go, if that is a third or more. */
function excess(whole: readonly Table[], kept: readonly Table[]): string | undefined {
  const share = (all: number, left: number, noun: string): string | undefined =>
    all > 0 && (all - left) * 3 >= all ? `${grouped(all - left)} of ${counted(all, noun)}` : undefined;
  return share(whole.length, kept.length, 'table') ?? share(countColumns(whole), countColumns(kept), 'column');
}

/** Withholds and reseals, or throws at the threshold. `known` goes into that failure's result. */
export function thinOffer(offer: Offer, refusals: Refusal[], layout?: Layout, known?: Partial<PostResult>): Offer {
  if (refusals.length === 0) return offer;
  const { declaration, ...gone } = withhold(offer.declaration, refusals, layout);
  const share = excess(offer.whole, declaration.tables);
  if (share) {
    throw new PostError(
      'rejected',
      'too-much-withheld',
      `Posting stopped: ${share} would be withheld, and a third or more means a broken source. Fix these, or leave them out on purpose with --exclude or --scheme.${listed(refusals, describeRefusal)}`,
      { withheld: offer.withheld, refused: refusals, ...known },
    );
  }
  return {
    declaration,
    withheld: [...offer.withheld, ...gone.withheld],
    notes: withholdingNotes(gone),
    whole: offer.whole,
  };
}
