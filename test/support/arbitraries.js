// Valid declarations for fast-check. Names come from small pools, so that two draws overlap as two releases do.
import * as fc from 'fast-check';
import { declaration } from './declarations.js';

export const SEEDED = { seed: 20_270_105, numRuns: 300 };

const NAMES = ['a', 'a_b', 'ab', 'a1', '__proto__', '10', '9', 'an\u0303o', 'ñ', 'ｚ', '𠮷', '$x'];
const name = fc.constantFrom(...NAMES);
const awkwardText = fc.string({
  unit: fc.constantFrom(...Array.from('aZ (),"\\<&+\b\n\u0001\u007f\u0085\u2028ñİΣ表😀')),
  maxLength: 6,
});
const optional = (arbitrary) => fc.oneof(fc.constantFrom(undefined, null), arbitrary);
const named = (arbitrary, constraints) => fc.uniqueArray(arbitrary, { selector: (item) => item.name, ...constraints });
const plain = (model) => fc.record(model, { noNullPrototype: true });

const column = plain({
  name,
  source_name: awkwardText,
  type: fc.constantFrom('int32', 'string', 'decimal'),
  source_type: awkwardText,
  nullable: fc.boolean(),
  max_length: optional(fc.nat(2)),
  precision: optional(fc.integer({ min: 2, max: 4 })),
  scale: optional(fc.nat(2)),
  generated: optional(fc.boolean()),
  comment: optional(awkwardText),
});

const table = fc
  .tuple(named(column, { minLength: 1, maxLength: 5 }), fc.shuffledSubarray([1, 2, 3, 4, 5, 9, 10], { minLength: 5 }))
  .chain(([columns, ordinals]) => {
    const some = fc.shuffledSubarray(
      columns.map((each) => each.name),
      { minLength: 1 },
    );
    const keys = (model) => fc.option(named(plain({ name, columns: some, ...model }), { maxLength: 3 }));
    return plain({
      name,
      source_name: awkwardText,
      kind: fc.constantFrom('table', 'view'),
      columns: fc.constant(columns.map((each, index) => ({ ...each, ordinal: ordinals[index] }))),
      primary_key: fc.oneof(fc.constant(null), fc.constant([]), some),
      unique_keys: keys({}),
      foreign_keys: keys({ target: fc.nat(3) }),
      indexes: keys({ unique: fc.boolean() }),
      replication: fc.oneof(
        fc.constant({ strategy: 'replace_all' }),
        some.map((key_columns) => ({ strategy: 'upsert', key_columns })),
        some.map((key_columns) => ({ strategy: 'replace_groups', key_columns, replace_key: key_columns[0] })),
      ),
      withheld_columns: optional(fc.nat(2)),
    });
  });

function aimForeignKeys(tables) {
  const aim = ({ target, ...key }) => {
    const referenced = tables[target % tables.length];
    const referenced_columns = referenced.columns.slice(0, key.columns.length).map((each) => each.name);
    return {
      ...key,
      columns: key.columns.slice(0, referenced_columns.length),
      referenced_table: referenced.name,
      referenced_columns,
    };
  };
  return tables.map((each) => ({ ...each, foreign_keys: each.foreign_keys?.map(aim) ?? null }));
}

const source = plain({
  dialect: fc.constantFrom('mssql', ' DBF'),
  product: optional(awkwardText),
  product_version: awkwardText,
  database_schema: optional(awkwardText),
});

export const anyDeclaration = fc
  .tuple(named(table, { minLength: 1, maxLength: 4 }), source)
  .map(([tables, drawn]) => JSON.parse(JSON.stringify(declaration(aimForeignKeys(tables), { source: drawn }))));

const other = (value, a, b) => (value === a ? b : a);
const firstKey = (keys, edit) => keys?.length && edit(keys[0]);

/** One edit for each hashed field. An edit gives a falsy value where it doesn't apply. */
export const HASHED_EDITS = {
  format_version: (d) => (d.format_version += 1),
  dialect: (d) => (d.source.dialect = 'mysql'),
  product: (d) => (d.source.product += 'x'),
  product_version: (d) => (d.source.product_version += 'x'),
  database_schema: (d) => (d.source.database_schema += 'x'),
  'table name': (_, t) => (t.name += 'x'),
  kind: (_, t) => (t.kind = other(t.kind, 'table', 'view')),
  'column name': (_, __, c) => (c.name += 'x'),
  ordinal: (_, __, c) => (c.ordinal += 20),
  type: (_, __, c) => (c.type = 'guid'),
  source_type: (_, __, c) => (c.source_type += 'x'),
  nullable: (_, __, c) => String((c.nullable = !c.nullable)),
  generated: (_, __, c) => String((c.generated = !c.generated)),
  ...Object.fromEntries(
    ['max_length', 'precision', 'scale'].map((field) => [
      field,
      (_, __, c) => String((c[field] = other(c[field], 0, null))),
    ]),
  ),
  ...Object.fromEntries(
    ['primary_key', 'unique_keys', 'foreign_keys', 'indexes'].map((list) => [
      list,
      (_, t) => [(t[list] = t[list] ? null : [])],
    ]),
  ),
  'key order': (_, t) => t.primary_key?.length > 1 && t.primary_key.reverse(),
  'unique key name': (_, t) => firstKey(t.unique_keys, (key) => (key.name += 'x')),
  'unique key columns': (_, t) => firstKey(t.unique_keys, (key) => key.columns.length > 1 && key.columns.reverse()),
  'foreign key name': (_, t) => firstKey(t.foreign_keys, (key) => (key.name += 'x')),
  referenced_table: (_, t) => firstKey(t.foreign_keys, (key) => (key.referenced_table += 'x')),
  referenced_columns: (_, t) => firstKey(t.foreign_keys, (key) => (key.referenced_columns[0] += 'x')),
  'index columns': (_, t) => firstKey(t.indexes, (key) => key.columns.push('x')),
  unique: (_, t) => firstKey(t.indexes, (key) => String((key.unique = !key.unique))),
  strategy: (_, t) => (t.replication.strategy = other(t.replication.strategy, 'upsert', 'replace_all')),
  key_columns: (_, t) => (t.replication.key_columns = ['x']),
  replace_key: (_, t) => (t.replication.replace_key = 'x'),
};

/** A copy with one hashed field changed, or `undefined` if the edit doesn't apply to it. */
export function withHashedEdit(original, field) {
  const copy = structuredClone(original);
  return HASHED_EDITS[field](copy, copy.tables[0], copy.tables[0].columns[0]) ? copy : undefined;
}

/** A copy that differs in all that the digest leaves out: order, spelling and metadata. */
export function disguised(original) {
  const decompose = (names) => names?.map((each) => each.normalize('NFD')) ?? null;
  const keys = (list) =>
    list?.map((key) => ({ ...key, name: key.name.normalize('NFD'), columns: decompose(key.columns) })).toReversed() ??
    null;
  const tables = original.tables.map((each) => ({
    ...each,
    name: each.name.normalize('NFD'),
    source_name: 'other',
    withheld_columns: 7,
    columns: each.columns
      .map((field) => ({
        max_length: null,
        generated: false,
        ...field,
        name: field.name.normalize('NFD'),
        source_name: 'other',
        comment: 'other',
        default_expression: '0',
      }))
      .toReversed(),
    primary_key: decompose(each.primary_key),
    unique_keys: keys(each.unique_keys),
    foreign_keys: keys(each.foreign_keys),
    indexes: keys(each.indexes),
    replication: { key_columns: [], replace_key: null, ...each.replication },
  }));
  const envelope = {
    snapshot_id: 'x',
    captured_at: '2030-01-01T00:00:00Z',
    venue_id: 'x',
    device_id: 'x',
    agent_version: 'x',
  };
  return {
    ...original,
    ...envelope,
    source: { ...original.source, dialect: `\t${original.source.dialect.toUpperCase()} ` },
    tables: tables.toReversed(),
  };
}
