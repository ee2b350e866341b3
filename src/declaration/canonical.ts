import { createHash } from 'node:crypto';
import { createEncoder, type Encoder } from './encoder.ts';
import type { Layout } from './layout.ts';
import { normalizeTable, orderTables } from './normalize.ts';
import type { Shape, Table } from './types.ts';

/** The canonical text, a table at a time, so that hashing never holds all of it. */
export function* canonicalPieces<Piece = string>(
  shape: Shape,
  layout: Layout,
  encodeTable: (table: Table, encoder: Encoder) => Piece | string = (table, encoder) =>
    encoder.table(normalizeTable(table, layout)),
): Generator<Piece | string> {
  const encoder = createEncoder(layout);
  yield encoder.opening(shape);
  for (const [position, table] of orderTables(shape.tables, layout).entries()) {
    if (position > 0) yield ',';
    yield encodeTable(table, encoder);
  }
  yield encoder.closing;
}

export function sha256(pieces: Iterable<string | Uint8Array>): string {
  const digest = createHash('sha256');
  for (const piece of pieces) digest.update(piece);
  return digest.digest('hex');
}

/** The exact bytes that are hashed. Throws if a repeated name or ordinal leaves their order undefined. */
export function canonicalize(shape: Shape, layout: Layout = []): Buffer {
  return Buffer.concat(Array.from(canonicalPieces(shape, layout), (piece) => Buffer.from(piece)));
}

/** The `schema_hash` of a shape. */
export function hash(shape: Shape, layout: Layout = []): string {
  return sha256(canonicalPieces(shape, layout));
}

/** A copy whose `schema_hash` is right. */
export function seal<T extends Shape>(shape: T, layout: Layout = []): T & { schema_hash: string } {
  return { ...shape, schema_hash: hash(shape, layout) };
}
