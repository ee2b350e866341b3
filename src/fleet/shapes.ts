import { about } from '../common/errors.ts';
import { canonicalPieces, sha256 } from '../declaration/canonical.ts';
import type { Encoder } from '../declaration/encoder.ts';
import type { Layout } from '../declaration/layout.ts';
import { normalizeTable } from '../declaration/normalize.ts';
import type { Shape, Table } from '../declaration/types.ts';
import { readText } from '../files/read.ts';
import { parseWithCache } from './parse.ts';
import { TableCache } from './table-cache.ts';
import type { Sighting } from './types.ts';

/** Hashes files, and keeps one copy of each shape among them. */
export class ShapeStore {
  readonly shapes: Map<string, Shape> = new Map();
  readonly #layout: Layout;
  readonly #cache = new TableCache();
  readonly #encoded = new WeakMap<Table, Buffer>();

  constructor(layout: Layout) {
    this.#layout = layout;
  }

  async read(file: string): Promise<Sighting> {
    const text = await readText(file);
    const declaration = about(file, () => parseWithCache(text, this.#cache));
    const schema_hash = about(file, () => this.#hash(declaration));
    this.shapes.getOrInsert(schema_hash, declaration);
    const { venue_id, device_id, captured_at, schema_hash: claimed_hash } = declaration;
    return { file, venue_id, device_id, captured_at, schema_hash, claimed_hash };
  }

  #hash(shape: Shape): string {
    const encode = (table: Table, encoder: Encoder): Buffer =>
      this.#encoded.getOrInsertComputed(table, () => Buffer.from(encoder.table(normalizeTable(table, this.#layout))));
    return sha256(canonicalPieces(shape, this.#layout, encode));
  }
}
