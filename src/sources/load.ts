import { about, SchemasnapError } from '../common/errors.ts';
import { isRecord, parseJson } from '../common/json.ts';
import type { Note } from '../common/notes.ts';
import { seal } from '../declaration/canonical.ts';
import { fold } from '../declaration/names.ts';
import { toDeclaration } from '../declaration/parse.ts';
import type { Declaration, Shape } from '../declaration/types.ts';
import { withoutTables, type Refusal } from '../declaration/withhold.ts';
import { readText } from '../files/read.ts';
import { withIdentity } from './identity.ts';
import { locate, READERS, type Located } from './locate.ts';
import { nothingSelected, tableFilter } from './selection.ts';
import type { RawSchema, ReadOptions, SourceOptions } from './types.ts';

export const DEFAULT_TIMEOUT_SECONDS = 30;

/** A source that is ready to load. A JSON file is read by now, since only its content tells what it is. */
export interface OpenSource extends Located {
  origin: 'declaration' | 'snapshot' | 'database';
  json?: { text: string; value: unknown };
}

export interface LoadedSource {
  /** Names the source without its password. */
  label: string;
  origin: OpenSource['origin'];
  /** Its `schema_hash` is whatever a file claimed, and empty otherwise. */
  declaration: Declaration;
  notes: Note[];
  /** What discovery withheld. The notes tell of it too. */
  withheld?: Refusal[];
  /** The JSON text of a declaration file. */
  text?: string;
}

export async function openSource(source: string): Promise<OpenSource> {
  const located = locate(source);
  if (located.kind !== 'json') return { ...located, origin: located.kind === 'endpoint' ? 'snapshot' : 'database' };
  const text = await readText(located.location);
  const value = about(located.label, () => parseJson(text));
  const isSnapshot =
    isRecord(value) && !('format_version' in value) && ('schemaVersion' in value || 'capabilities' in value);
  return { ...located, origin: isSnapshot ? 'snapshot' : 'declaration', json: { text, value } };
}

function loadDeclaration(
  value: unknown,
  text: string,
  options: SourceOptions,
): Pick<LoadedSource, 'declaration' | 'notes'> {
  if (options.scheme) {
    throw new SchemasnapError(
      'input',
      'usage',
      'A scheme applies to a database, and this is a declaration already. Drop --scheme, or name the database.',
    );
  }
  const { declaration, notes } = toDeclaration(value, text);
  const isSelected = tableFilter(options);
  const excluded = declaration.tables.filter(({ name, source_name }) => !isSelected(source_name, name));
  if (excluded.length > 0 && excluded.length === declaration.tables.length)
    throw nothingSelected(excluded.map(({ name }) => name));
  const { tables, consequences } = withoutTables(declaration.tables, excluded);
  const exclusions = excluded.map(({ name }) => ({
    reason: 'Left out, because of --include or --exclude',
    subject: name,
  }));
  return {
    declaration: { ...withIdentity(declaration, options), tables },
    notes: [...notes, ...exclusions, ...consequences],
  };
}

async function readRaw(
  { kind, location, label, json }: OpenSource,
  options: SourceOptions,
  lender?: Shape,
): Promise<RawSchema> {
  const dialect = kind === 'json' ? 'postgresql' : READERS[kind].dialect;
  const lent = fold(lender?.source.dialect) === dialect ? lender?.source.database_schema : undefined;
  const readOptions: ReadOptions = {
    ...options,
    schema: options.schema ?? (lent || undefined),
    timeoutSeconds: options.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS,
    select: (await import('./choose.ts')).selector(options, lender),
  };
  if (kind !== 'json') return (await READERS[kind].load()).read(location, readOptions);
  const { readSavedSnapshot } = await import('./snapshot/saved.ts');
  return about(label, () => readSavedSnapshot(json!.value, readOptions));
}

/** `lender` is the other side of a diff. */
export async function loadOpenSource(
  source: OpenSource,
  options: SourceOptions,
  lender?: Shape,
): Promise<LoadedSource> {
  const { label, origin, json } = source;
  if (json && origin === 'declaration') {
    return { label, origin, text: json.text, ...about(label, () => loadDeclaration(json.value, json.text, options)) };
  }
  const [raw, { buildDeclaration }] = await Promise.all([readRaw(source, options, lender), import('./build.ts')]);
  // The other side's word for the schema holds, since it may have none, or spell it in another letter case.
  const lendsSchema = lender && options.schema === undefined;
  const databaseSchema = lendsSchema ? (lender.source.database_schema ?? '') : raw.databaseSchema;
  return { label, origin, ...buildDeclaration({ ...raw, databaseSchema }, options, lender) };
}

/** Reads any source: a declaration, a catalog snapshot, a database, a `.sql` file or DBF files. */
export async function loadSource(source: string, options: SourceOptions = {}): Promise<LoadedSource> {
  return loadOpenSource(await openSource(source), options);
}

/** A sealed declaration of any source, and notes on all that it leaves out. */
export async function discover(
  source: string,
  options: SourceOptions = {},
): Promise<Pick<LoadedSource, 'declaration' | 'notes'>> {
  const { label, declaration, notes } = await loadSource(source, options);
  return { declaration: about(label, () => seal(declaration, options.layout)), notes };
}
