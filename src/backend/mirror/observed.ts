// The observed schema (§8): what the mirror has, with those declared keys that it bears out.
import { seal } from '../../declaration/canonical.ts';
import { NOT_COLLECTED } from '../../declaration/keys.ts';
import type { Declaration, Shape, Table } from '../../declaration/types.ts';
import { buildDeclaration } from '../../sources/build.ts';
import { blankDeclaration } from '../../sources/identity.ts';
import type { RawTable } from '../../sources/types.ts';
import { hasKey, MIRROR_TYPES, replicationKey } from './plan.ts';

/** Lent to the builder, this keeps each name as it is, withholds nothing, and tells money from other decimals. */
function asItStands({ name, kind, columns }: RawTable): Table {
  return {
    name,
    source_name: name,
    kind,
    columns: columns.map(({ name: columnName, facts, nullable }, index) => ({
      name: columnName,
      source_name: columnName,
      ordinal: index + 1,
      type: facts.source_type === MIRROR_TYPES.money ? 'money' : facts.type,
      source_type: facts.source_type,
      nullable,
    })),
    ...NOT_COLLECTED,
    replication: { strategy: 'replace_all' },
  };
}

/** The columns of a declared table that the mirror has, with the declared type. */
function verifiedColumns(declared: Table, physical: RawTable | undefined): Set<string> {
  const types = new Map(physical?.columns.map(({ name, facts }) => [name, facts.source_type]));
  return new Set(declared.columns.flatMap(({ name, type }) => (types.get(name) === MIRROR_TYPES[type] ? name : [])));
}

/** Its `schema_hash` is the fingerprint. `declared` is normalized. */
export function observe(schema: string, mirror: ReadonlyMap<string, RawTable>, declared: Shape): Declaration {
  const blank = blankDeclaration({ dialect: 'postgresql', database_schema: schema });
  const physical = [...mirror.values()].filter(({ columns }) => columns.length > 0);
  if (physical.length === 0) return seal(blank);
  const { tables } = buildDeclaration(
    { dialect: 'postgresql', databaseSchema: schema, tables: physical, notes: [] },
    {},
    { ...blank, tables: physical.map(asItStands) },
  ).declaration;

  const claims = new Map(declared.tables.map((table) => [table.name, table]));
  const verified = new Map(
    declared.tables.map((table) => [table.name, verifiedColumns(table, mirror.get(table.name))]),
  );
  const bearsOut = (table: string, columns: readonly string[]): boolean =>
    columns.every((column) => verified.get(table)?.has(column));

  const enrich = (table: Table): Table => {
    const claim = claims.get(table.source_name);
    if (!claim) return { ...table, ...NOT_COLLECTED };
    const { name, primary_key, unique_keys, foreign_keys, indexes, replication } = claim;
    const key = replicationKey(claim);
    const replicates =
      bearsOut(name, [replication.key_columns ?? [], replication.replace_key ?? []].flat()) &&
      (!key || hasKey(mirror.get(name)!, key));
    return {
      ...table,
      primary_key: primary_key && bearsOut(name, primary_key) ? primary_key : null,
      unique_keys: unique_keys?.filter(({ columns }) => bearsOut(name, columns)) ?? null,
      indexes: indexes?.filter(({ columns, unique }) => unique && bearsOut(name, columns)) ?? null,
      foreign_keys:
        foreign_keys?.filter(
          (each) => bearsOut(name, each.columns) && bearsOut(each.referenced_table, each.referenced_columns),
        ) ?? null,
      replication: replicates ? replication : table.replication,
    };
  };
  return seal({ ...blank, tables: tables.map(enrich) });
}
