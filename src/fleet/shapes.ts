import { about } from '../common/errors.ts';
import { isRecord } from '../common/json.ts';
import { canonicalPieces, sha256 } from '../declaration/canonical.ts';
import type { Encoder } from '../declaration/encoder.ts';
import type { Layout } from '../declaration/layout.ts';
import { normalizeTable } from '../declaration/normalize.ts';
import type { Shape, Table } from '../declaration/types.ts';
import { readText } from '../files/read.ts';
import { parseWithCache } from './parse.ts';
import { TableCache } from './table-cache.ts';
import type { Sighting } from './types.ts';

const isUnhashed = (key: string): boolean => key === 'comment' || key === 'default_expression';

/** Equal as JSON, but for the members that no layout hashes. */
function isAlike(a: unknown, b: unknown): boolean {
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((item, at) => isAlike(item, b[at]));
  if (!isRecord(a) || !isRecord(b)) return a === b;
  // Each member is read at one place, and those of `b` are only counted: other forms cost several times as much.
  let unmatched = 0;
  for (const key in b) if (!isUnhashed(key)) unmatched++;
  for (const key in a) {
    const ours = a[key];
    if (ours === undefined || isUnhashed(key)) continue;
    const theirs = b[key];
    if (ours !== theirs && !isAlike(ours, theirs)) return false;
    unmatched--;
  }
  return unmatched === 0;
}

/** Hashes files, and keeps one copy of each shape among them. */
export class ShapeStore {
  readonly shapes: Map<string, Shape> = new Map();
  readonly #layout: Layout;
  readonly #cache = new TableCache((table) => this.#share(table));
  readonly #encoded = new WeakMap<Table, Buffer>();
  readonly #latestByName = new Map<string, Table>();

  constructor(layout: Layout) {
    this.#layout = layout;
  }

  async read(file: string): Promise<Sighting> {
    const text = await readText(file);
    const declaration = about(file, () => parseWithCache(text, this.#cache));
    const shape = { ...declaration, tables: declaration.tables.map((table) => this.#share(table)) };
    const schema_hash = about(file, () => this.#hash(shape));
    this.shapes.getOrInsert(schema_hash, shape);
    const { venue_id, device_id, captured_at, schema_hash: claimed_hash } = declaration;
    return { file, venue_id, device_id, captured_at, schema_hash, claimed_hash };
  }

  /** Finding that a table is like one already encoded costs far less than encoding it. */
  #share(table: Table): Table {
    if (this.#encoded.has(table)) return table;
    const latest = this.#latestByName.get(table.name);
    if (latest && isAlike(table, latest)) return latest;
    this.#latestByName.set(table.name, table);
    return table;
  }

  #hash(shape: Shape): string {
    const encode = (table: Table, encoder: Encoder): Buffer =>
      this.#encoded.getOrInsertComputed(table, () => Buffer.from(encoder.table(normalizeTable(table, this.#layout))));
    return sha256(canonicalPieces(shape, this.#layout, encode));
  }
}
