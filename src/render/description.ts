// What `show` says of a source. It is the result under --json, and every format renders it.
import { SchemasnapError } from '../common/errors.ts';
import { globMatcher } from '../common/glob.ts';
import type { Note } from '../common/notes.ts';
import { didYouMean } from '../common/suggest.ts';
import { quoted } from '../common/text.ts';
import { hash } from '../declaration/canonical.ts';
import { holdsCredential } from '../declaration/credentials.ts';
import type { Layout } from '../declaration/layout.ts';
import { normalize } from '../declaration/normalize.ts';
import { KEY_LISTS, type Column, type Declaration, type Table } from '../declaration/types.ts';
import { countColumns } from '../declaration/validation/sizes.ts';
import type { LoadedSource } from '../sources/load.ts';
import { listNames } from '../sources/selection.ts';
import { relationshipsOf, type Relationship } from './relationships.ts';

export interface Description extends Partial<Pick<Declaration, 'venue_id' | 'device_id' | 'captured_at'>> {
  file: string;
  /** Computed, not claimed. `null` if the source has none, and then a note says why. */
  schema_hash: string | null;
  source: Declaration['source'];
  /** Of the whole source, whichever tables are chosen. */
  summary: Record<'tables' | 'views' | 'columns' | 'relationships' | 'withheld_columns', number>;
  tables: Table[];
  /** Those that start or end at one of `tables`. */
  relationships: Relationship[];
  withheld: { table: string; columns: number }[];
  not_collected: { table: string; lists: (typeof KEY_LISTS)[number][] }[];
  notes: Note[];
}

/** A report gets passed around, and a file from another agent may hold what ours would have dropped. */
export function withoutCredentials(table: Table): Table {
  const hide = (text: Column['comment']): Column['comment'] =>
    text && holdsCredential(text) ? '(hidden: it seems to hold a credential)' : text;
  const columns = table.columns.map((column) =>
    column.comment || column.default_expression
      ? { ...column, default_expression: hide(column.default_expression), comment: hide(column.comment) }
      : column,
  );
  return { ...table, columns };
}

/** People look at broken payloads too, so one that can't be hashed is described as it stands. */
function inOrder(declaration: Declaration, layout?: Layout): Pick<Description, 'schema_hash' | 'tables' | 'notes'> {
  try {
    return { schema_hash: hash(declaration, layout), tables: normalize(declaration).tables, notes: [] };
  } catch (error) {
    if (!(error instanceof SchemasnapError)) throw error;
    const notes = [{ reason: 'It has no digest', subject: error.message }];
    return { schema_hash: null, tables: declaration.tables, notes };
  }
}

function choose(tables: Table[], globs: readonly string[]): Table[] {
  if (globs.length === 0) return tables;
  const matching = (patterns: readonly string[]): Table[] => {
    const matches = globMatcher(patterns);
    return tables.filter(({ name, source_name }) => matches(name) || matches(source_name));
  };
  const unmatched = globs.find((glob) => matching([glob]).length === 0);
  if (unmatched === undefined) return matching(globs);
  const names = tables.map(({ name }) => name);
  const advice = didYouMean(unmatched, names) || (names.length > 0 ? ` The tables are ${listNames(names)}.` : '');
  throw new SchemasnapError('input', 'no-tables', `No table matches ${quoted(unmatched)}.${advice}`);
}

export function describeSource(
  { label, origin, declaration, notes }: LoadedSource,
  options: { tables?: readonly string[]; layout?: Layout } = {},
): Description {
  const { source, venue_id, device_id, captured_at } = declaration;
  const whole = inOrder(declaration, options.layout);
  const tables = choose(whole.tables, options.tables ?? []).map(withoutCredentials);
  const chosen = new Set(tables.map(({ name }) => name));
  const relationships = relationshipsOf(whole.tables);
  const views = whole.tables.filter(({ kind }) => kind === 'view').length;
  return {
    file: label,
    schema_hash: whole.schema_hash,
    source,
    ...(origin === 'declaration' && { venue_id, device_id, captured_at }),
    summary: {
      tables: whole.tables.length - views,
      views,
      columns: countColumns(whole.tables),
      relationships: relationships.length,
      withheld_columns: whole.tables.reduce((sum, table) => sum + (table.withheld_columns ?? 0), 0),
    },
    tables,
    relationships: relationships.filter((each) => chosen.has(each.table) || chosen.has(each.referenced_table)),
    withheld: tables.flatMap(({ name, withheld_columns: columns }) => (columns ? { table: name, columns } : [])),
    not_collected: tables
      .map((table) => ({ table: table.name, lists: KEY_LISTS.filter((list) => !table[list]) }))
      .filter(({ lists }) => lists.length > 0),
    notes: [...notes, ...whole.notes],
  };
}
