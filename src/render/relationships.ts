import { uniqueColumnSets } from '../declaration/keys.ts';
import type { ForeignKey, Table } from '../declaration/types.ts';

export interface Relationship extends ForeignKey {
  table: string;
  /** A row may refer to nothing. */
  optional: boolean;
  /** No two rows refer to the same one. */
  one_to_one: boolean;
}

const setOf = (columns: readonly string[]): string => JSON.stringify(columns.toSorted());

export function relationshipsOf(tables: readonly Table[]): Relationship[] {
  return tables.flatMap((table) => {
    if (!table.foreign_keys?.length) return [];
    const nullable = new Set(table.columns.filter((column) => column.nullable).map(({ name }) => name));
    const unique = new Set([table.primary_key ?? [], ...uniqueColumnSets(table)].map(setOf));
    return table.foreign_keys.map((key) => ({
      table: table.name,
      ...key,
      optional: key.columns.some((name) => nullable.has(name)),
      one_to_one: unique.has(setOf(key.columns)),
    }));
  });
}

export function incomingRelationships(relationships: readonly Relationship[]): Map<string, Relationship[]> {
  return Map.groupBy(relationships, ({ referenced_table }) => referenced_table);
}
