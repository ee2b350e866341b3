// Tells what kind of source a user typed, without opening it.
import { statSync } from 'node:fs';
import { SchemasnapError } from '../common/errors.ts';
import { redact } from '../common/redact.ts';
import { quoted } from '../common/text.ts';
import { resolveVariable } from '../common/variables.ts';
import type { Dialect } from '../declaration/types.ts';
import { reading } from '../files/errors.ts';
import type { Reader } from './types.ts';

interface ReaderEntry {
  dialect: Dialect;
  /** Imports the reader, and with it the driver, only when it is used. */
  load(): Promise<{ read: Reader }>;
}

export const READERS = {
  postgresql: { dialect: 'postgresql', load: () => import('./postgresql/read.ts') },
  script: { dialect: 'postgresql', load: () => import('./script/read.ts') },
  endpoint: { dialect: 'postgresql', load: () => import('./snapshot/read.ts') },
  mssql: { dialect: 'mssql', load: () => import('./mssql/read.ts') },
  mysql: { dialect: 'mysql', load: () => import('./mysql/read.ts') },
  dbf: { dialect: 'dbf', load: () => import('./dbf/read.ts') },
} satisfies Record<string, ReaderEntry>;

type SourceKind = keyof typeof READERS | 'json';

export interface Located {
  kind: SourceKind;
  /** May hold a password. */
  location: string;
  /** Safe to show. */
  label: string;
}

const CONNECTIONS: [RegExp, SourceKind][] = [
  [/^postgres(ql)?:\/\//i, 'postgresql'],
  [/^(mssql|(jdbc:(jtds:)?)?sqlserver):\/\//i, 'mssql'],
  [/^(mysql|mariadb):\/\//i, 'mysql'],
  [/^https?:\/\//i, 'endpoint'],
  [/(^|;)\s*(server|data source|address|addr|network address)\s*=/i, 'mssql'],
];

/** An ODBC or OLE DB string for another database, or the name=value form of psql and Npgsql. */
const OTHER_SETTINGS =
  /(^|;)\s*(provider|driver)\s*=[^;]*(vfp|foxpro|dbase|\.jet\.|\.ace\.|mysql|maria|postgres)|^(host|dbname)\s*=[^;\s]*[;\s][\w ]+=/i;

const unknownSource = (message: string): SchemasnapError => new SchemasnapError('input', 'unknown-source', message);

const isFolder = (path: string): boolean => reading(path, () => statSync(path)).isDirectory();

function kindOf(location: string): SourceKind {
  if (OTHER_SETTINGS.test(location)) {
    throw unknownSource(
      'Only SQL Server takes name=value settings. Give postgres://user@host/database, mysql://user@host/database or, for FoxPro and dBase, the folder or its .dbc.',
    );
  }
  const connection = CONNECTIONS.find(([pattern]) => pattern.test(location));
  if (connection) return connection[1];
  const scheme = /^([a-z][\w+:-]+):\/\//i.exec(location)?.[1];
  if (scheme)
    throw unknownSource(`${quoted(scheme)} is not a kind of source. Use postgres://, mssql://, mysql:// or https://.`);
  if (location === '') throw unknownSource('The source is empty. Give a file, a folder or a connection string.');
  if (location === '-') return 'json';
  if (isFolder(location) || /\.db[cf]$/i.test(location)) return 'dbf';
  if (/\.(cdx|dct|dcx|fpt|dbt)$/i.test(location))
    throw unknownSource(`${quoted(location)} is an index or a memo file. Name its folder, its .dbc or its .dbf.`);
  return /\.sql(\.gz)?$/i.test(location) ? 'script' : 'json';
}

export function locate(source: string): Located {
  const location = resolveVariable(source);
  return { kind: kindOf(location), location, label: redact(source) };
}
