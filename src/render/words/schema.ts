// Words for a schema that the formats share. They are raw text, which each format escapes.
import { counted, cutToBytes, exceedsBytes } from '../../common/text.ts';
import { uniqueColumnSets } from '../../declaration/keys.ts';
import { LIMITS } from '../../declaration/limits.ts';
import { KEY_LISTS, type Column, type Table } from '../../declaration/types.ts';
import { describeColumns, describeForeignKey, describeReplication } from '../../diff/describe.ts';
import { isIdentity } from '../../fleet/history.ts';
import type { Description } from '../description.ts';
import type { Relationship } from '../relationships.ts';
import { known, noteFacts, type Fact } from './facts.ts';

const LIST_NAMES = {
  primary_key: 'primary key',
  unique_keys: 'unique keys',
  foreign_keys: 'foreign keys',
  indexes: 'indexes',
};

const listNames = (lists: readonly (keyof typeof LIST_NAMES)[]): string =>
  lists.map((list) => LIST_NAMES[list]).join(', ');

export function tallySchema({ summary, tables }: Description): string {
  const counts = [
    counted(summary.tables, 'table'),
    ...(summary.views > 0 ? [counted(summary.views, 'view')] : []),
    counted(summary.columns, 'column'),
    counted(summary.relationships, 'relationship'),
  ];
  return counts.join(', ') + (tables.length < summary.tables + summary.views ? `; ${tables.length} shown` : '');
}

export function sourceFacts({ source, schema_hash, venue_id, device_id, captured_at }: Description): Fact[] {
  return known([
    ['Product', [source.product, source.product_version].filter(isIdentity).join(' ')],
    ['Dialect', source.dialect],
    ['Schema', source.database_schema],
    ['Venue', isIdentity(venue_id) ? venue_id : ''],
    ['Device', isIdentity(device_id) ? device_id : ''],
    ['Captured', captured_at],
    ['Digest', schema_hash],
  ]);
}

/** All that the description lacks: what was withheld, not collected or left out. */
export function gapFacts({ withheld, not_collected, notes, tables }: Description): Fact[] {
  const uncollected = Array.from(
    Map.groupBy(not_collected, ({ lists }) => listNames(lists)),
    ([lists, group]): Fact => [
      `Not collected (${lists})`,
      group.length > 1 && group.length === tables.length ? 'every table' : group.map(({ table }) => table).join(', '),
    ],
  );
  const columns = withheld.map(({ table, columns: count }) => `${counted(count, 'column')} of ${table}`);
  return [...known([['Withheld', columns.join(', ')]]), ...uncollected, ...noteFacts(notes)];
}

export const tallyTable = ({ kind, columns }: Table): string => `${kind} of ${counted(columns.length, 'column')}`;

/** `incoming` are the relationships that end at the table. */
export function tableFacts(table: Table, incoming: readonly Relationship[] = []): Fact[] {
  const { primary_key, unique_keys, foreign_keys, indexes, withheld_columns } = table;
  return known([
    ['Primary key', primary_key && (primary_key.length > 0 ? describeColumns(primary_key) : 'none')],
    ...(unique_keys ?? []).map((key): Fact => ['Unique key', `${key.name} ${describeColumns(key.columns)}`]),
    ...(foreign_keys ?? []).map((key): Fact => ['Foreign key', `${key.name} ${describeForeignKey(key)}`]),
    ...incoming.map((key): Fact => ['Referenced by', `${key.table} ${describeColumns(key.columns)}`]),
    ...(indexes ?? []).map((key): Fact => [
      key.unique ? 'Unique index' : 'Index',
      `${key.name} ${describeColumns(key.columns)}`,
    ]),
    ['Replication', describeReplication(table.replication)],
    ['Withheld', withheld_columns ? counted(withheld_columns, 'column') : ''],
    ['Not collected', listNames(KEY_LISTS.filter((list) => !table[list]))],
  ]);
}

/** Gives PK, FK and UK for a column in the primary key, in a foreign key, and unique by itself. */
export function keyMarker(table: Table): (column: Column) => string[] {
  const marked = Object.entries({
    PK: new Set(table.primary_key),
    FK: new Set(table.foreign_keys?.flatMap(({ columns }) => columns)),
    UK: new Set(uniqueColumnSets(table).flatMap((columns) => (columns.length === 1 ? columns : []))),
  });
  return ({ name }) => marked.filter(([, names]) => names.has(name)).map(([mark]) => mark);
}

/** Escaping multiplies text, so what is past the contract's limit is not shown. */
const shortened = (text: string): string =>
  exceedsBytes(text, LIMITS.commentBytes) ? `${cutToBytes(text, LIMITS.commentBytes)}…` : text;

export function columnNotes({ generated, default_expression, comment }: Column): string {
  return [
    generated && 'computed',
    default_expression && `default ${shortened(default_expression)}`,
    comment && shortened(comment),
  ]
    .filter(Boolean)
    .join('; ');
}
