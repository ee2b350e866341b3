import type { Note } from '../common/notes.ts';
import type { Layout } from '../declaration/layout.ts';
import type { CanonicalType, Dialect, Keys, Replication, Table } from '../declaration/types.ts';

/** What a source's type means. Columns of one type may share one of these. */
export interface TypeFacts {
  type: CanonicalType;
  source_type: string;
  max_length?: number;
  /** `null` says that the source guarantees none. */
  precision?: number | null;
  scale?: number;
  /** A domain or an alias type, whose name says nothing of what it holds today. */
  isAlias?: boolean;
}

export interface RawColumn {
  name: string;
  facts: TypeFacts;
  nullable: boolean;
  generated?: boolean;
  defaultExpression?: string;
  comment?: string;
}

/** A table as its catalog spells it: every name, in keys too, is the source's own. Columns are in order. */
export interface RawTable extends Keys {
  name: string;
  kind: Table['kind'];
  columns: RawColumn[];
}

/** What a dialect reads. `build.ts` does the rest, for all dialects. */
export interface RawSchema {
  dialect: Dialect;
  databaseSchema: string;
  tables: RawTable[];
  notes: Note[];
}

interface SchemeColumn {
  name?: string;
  type?: CanonicalType;
}

export interface SchemeTable {
  name?: string;
  /** A string renames a column, and `null` withholds it. */
  columns?: Record<string, string | SchemeColumn | null>;
  replication?: Replication;
}

/** Renames and narrows a source. Its keys are source names, in any letter case. */
export interface Scheme {
  tables: Record<string, SchemeTable>;
}

export interface SourceOptions {
  /** The database schema to read. */
  schema?: string;
  /** Globs of the tables to keep, and to leave out. */
  include?: readonly string[];
  exclude?: readonly string[];
  scheme?: Scheme;
  product?: string;
  productVersion?: string;
  venueId?: string;
  deviceId?: string;
  agentVersion?: string;
  layout?: Layout;
  timeoutSeconds?: number;
  /** For a connection string that has none. */
  password?: string;
  /** SQL Server and MySQL: accept a login that sees only some tables. */
  partial?: boolean;
  /** SQL Server: keep the names that the server generated for constraints. */
  keepSystemNames?: boolean;
  /** SQL Server: allow TLS 1.0. */
  legacyTls?: boolean;
  /** DBF: the code page of files whose header states none. */
  encoding?: string;
  /** For a PostgREST endpoint. */
  token?: string;
  apiKey?: string;
  onProgress?: (activity: string) => void;
}

export interface ReadOptions extends SourceOptions {
  timeoutSeconds: number;
  /** Given the names of all its tables, those that will be declared. A reader may skip the others. */
  select: (sourceNames: readonly string[]) => ReadonlySet<string>;
}

/** What each dialect's `read.ts` exports. */
export type Reader = (location: string, options: ReadOptions) => Promise<RawSchema>;
