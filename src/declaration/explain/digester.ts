// Hashes one shape under thousands of layouts. Most switches leave most tables alone, so a table is encoded once
// for each mix of the switches that do affect it.
import { canonicalPieces, sha256 } from '../canonical.ts';
import { createEncoder } from '../encoder.ts';
import { SWITCHES, type Layout, type Switch } from '../layout.ts';
import { normalizeTable, orderTables } from '../normalize.ts';
import type { Shape, Table } from '../types.ts';

const MAX_CACHED_BYTES = 128 * 2 ** 20;

// Some switches act only on text that these let through, such as a source name or an untrimmed product.
const BASES: Layout[] = [[], ['no-nfc', 'no-fold', 'hash-source-names']];

const bitOf = (name: Switch): number => 2 ** SWITCHES.indexOf(name);
const maskOf = (layout: Layout): number => layout.reduce((mask, name) => mask | bitOf(name), 0);

export interface Digester {
  /** The switches that can change the digest. */
  relevant: Switch[];
  digest(layout: Layout): string;
}

/** The bytes outside the tables, and the tables' order. */
function frameOf(shape: Shape, layout: Layout): string {
  const encoder = createEncoder(layout);
  return JSON.stringify([
    encoder.opening(shape),
    orderTables(shape.tables, layout).map(({ name }) => name),
    encoder.closing,
  ]);
}

function switchesThatChange(write: (layout: Layout) => string): number {
  let mask = 0;
  for (const base of BASES) {
    const plain = write(base);
    for (const name of SWITCHES) {
      if (!(mask & bitOf(name)) && write([...base, name]) !== plain) mask |= bitOf(name);
    }
  }
  return mask;
}

/** Gives up, with `undefined`, at the `deadline`. */
export function createDigester(shape: Shape, deadline: number): Digester | undefined {
  const encoders = new Map<number, ReturnType<typeof createEncoder>>();
  const tables = new Map<Table, { affectedBy: number; encodings: Map<number, Buffer> }>();
  let relevant = switchesThatChange((layout) => frameOf(shape, layout));
  for (const table of shape.tables) {
    if (performance.now() > deadline) return undefined;
    const affectedBy = switchesThatChange((layout) =>
      encoders.getOrInsertComputed(maskOf(layout), () => createEncoder(layout)).table(normalizeTable(table, layout)),
    );
    tables.set(table, { affectedBy, encodings: new Map() });
    relevant |= affectedBy;
  }

  let cachedBytes = 0;
  return {
    relevant: SWITCHES.filter((name) => relevant & bitOf(name)),
    digest(layout) {
      const mask = maskOf(layout);
      return sha256(
        canonicalPieces(shape, layout, (table, encoder) => {
          const { affectedBy, encodings } = tables.get(table)!;
          let bytes = encodings.get(mask & affectedBy);
          if (!bytes) {
            bytes = Buffer.from(encoder.table(normalizeTable(table, layout)));
            cachedBytes += bytes.length;
            if (cachedBytes < MAX_CACHED_BYTES) encodings.set(mask & affectedBy, bytes);
          }
          return bytes;
        }),
      );
    },
  };
}
