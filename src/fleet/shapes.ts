import { hash as digest } from 'node:crypto';
import { about, SchemasnapError } from '../common/errors.ts';
import { parseJson } from '../common/json.ts';
import { hash } from '../declaration/canonical.ts';
import type { Layout } from '../declaration/layout.ts';
import { parseDeclaration, toDeclaration } from '../declaration/parse.ts';
import type { Declaration, Shape, Table } from '../declaration/types.ts';
import { readText } from '../files/read.ts';
import { splitOffTables } from './split.ts';
import type { Sighting } from './types.ts';

type Hashed = [envelope: Omit<Declaration, 'tables'>, schemaHash: string];

/** Hashes files, and keeps one copy of each shape among them. */
export class ShapeStore {
  readonly shapes: Map<string, Shape> = new Map();
  readonly #layout: Layout;
  /** The digests computed so far, by the SHA-256 of the very text that gave them. */
  readonly #hashesByText = new Map<string, string>();
  /** Shapes of one product differ in a few tables, and share the rest. */
  readonly #tablesByText = new Map<string, Table>();

  constructor(layout: Layout) {
    this.#layout = layout;
  }

  async read(file: string): Promise<Sighting> {
    const text = await readText(file);
    const [{ venue_id, device_id, captured_at, schema_hash: claimed_hash }, schema_hash] =
      this.#hashInParts(text) ?? about(file, () => this.#hash(parseDeclaration(text)));
    return { file, venue_id, device_id, captured_at, schema_hash, claimed_hash };
  }

  /** Most installations declare the same tables to the byte, and those are parsed and hashed only once. */
  #hashInParts(text: string): Hashed | undefined {
    try {
      const parts = splitOffTables(text);
      if (!parts) return undefined;
      const withTables = (tables: unknown): Declaration => toDeclaration({ ...parts.envelope, tables }).declaration;
      const envelope = withTables([]);
      const key = JSON.stringify([envelope.format_version, envelope.source, digest('sha256', parts.tablesText)]);
      const compute = (): string => this.#hash(withTables(parseJson(parts.tablesText)))[1];
      return [envelope, this.#hashesByText.getOrInsertComputed(key, compute)];
    } catch (error) {
      // Reading the file whole tells a wrong guess from a fault, and gives a fault its line.
      if (error instanceof SchemasnapError) return undefined;
      throw error;
    }
  }

  #hash(declaration: Declaration): Hashed {
    const { format_version, source, tables } = declaration;
    const schemaHash = hash(declaration, this.#layout);
    this.shapes.getOrInsertComputed(schemaHash, () => ({
      format_version,
      source,
      tables: tables.map((table) => this.#tablesByText.getOrInsert(digest('sha256', JSON.stringify(table)), table)),
    }));
    return [declaration, schemaHash];
  }
}
