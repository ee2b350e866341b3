// Tells what kind of source a user typed, without opening it.
import { statSync } from 'node:fs';
import { SchemasnapError } from '../common/errors.ts';
import { redact } from '../common/redact.ts';
import { quoted } from '../common/text.ts';
import { resolveVariable } from '../common/variables.ts';
import type { Dialect } from '../declaration/types.ts';
import { fileFailure } from '../files/errors.ts';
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

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch (error) {
    throw fileFailure(error, path, 'read');
  }
}

function kindOf(location: string): SourceKind {
  const connection = CONNECTIONS.find(([pattern]) => pattern.test(location));
  if (connection) return connection[1];
  const scheme = /^([a-z][\w+:-]+):\/\//i.exec(location)?.[1];
  if (scheme) {
    throw new SchemasnapError(
      'input',
      'unknown-source',
      `${quoted(scheme)} is not a kind of source. Use postgres://, mssql://, mysql:// or https://.`,
    );
  }
  if (location === '')
    throw new SchemasnapError(
      'input',
      'unknown-source',
      'The source is empty. Give a file, a folder or a connection string.',
    );
  if (location === '-') return 'json';
  if (isFolder(location) || /\.db[cf]$/i.test(location)) return 'dbf';
  return /\.sql(\.gz)?$/i.test(location) ? 'script' : 'json';
}

export function locate(source: string): Located {
  const location = resolveVariable(source);
  return { kind: kindOf(location), location, label: redact(source) };
}
