import { SchemasnapError } from '../../common/errors.ts';
import type { Note } from '../../common/notes.ts';
import { quoted } from '../../common/text.ts';
import { listNames } from '../selection.ts';
import type { RawSchema, ReadOptions } from '../types.ts';
import { toSchema } from './catalog.ts';
import { toTarget } from './connection.ts';
import { errorNumber } from './failures.ts';
import { CATALOG, DATABASES, grantFor, permissionProbe, settings, type CatalogRows } from './queries.ts';
import { withSession, type Query } from './session.ts';

type Access = 'whole' | 'part' | 'denied' | 'missing';

/** What each of the probe's errors means. */
const ACCESS = new Map<number, Access>([
  [1146, 'whole'], // ER_NO_SUCH_TABLE
  [1142, 'part'], // ER_TABLEACCESS_DENIED_ERROR
  [1044, 'denied'], // ER_DBACCESS_DENIED_ERROR
  [1049, 'missing'], // ER_BAD_DB_ERROR
  [1102, 'missing'], // ER_WRONG_DB_NAME
]);

async function enter(query: Query, database: string, timeoutSeconds: number): Promise<Access> {
  // Three queries may each wait for a lock, and the server's answer should come before our own timeout.
  const lockWaitSeconds = Math.ceil(timeoutSeconds / 6);
  try {
    await query(`${settings(lockWaitSeconds)}; ${permissionProbe(database)}`);
    return 'whole';
  } catch (error) {
    const access = ACCESS.get(errorNumber(error));
    if (!access) throw error;
    return access;
  }
}

async function choices(query: Query): Promise<string> {
  const names = ((await query(DATABASES)) as [string][]).flat();
  return names.length > 0 ? ` This login sees tables in: ${listNames(names)}.` : '';
}

async function notFound(query: Query, database: string): Promise<SchemasnapError> {
  const problem = database
    ? `The database ${quoted(database)} doesn't exist or has no tables. Check the end of the URL.`
    : 'The URL names no database. Write it as mysql://user@host/database.';
  return new SchemasnapError('input', 'schema-not-found', problem + (await choices(query)));
}

async function readDatabase(query: Query, database: string, options: ReadOptions): Promise<RawSchema> {
  const access = database ? await enter(query, database, options.timeoutSeconds) : 'missing';
  if (access === 'missing') throw await notFound(query, database);
  if (access === 'denied') {
    throw new SchemasnapError(
      'denied',
      'permission-denied',
      `This login may not use ${quoted(database)}, or it doesn't exist. Check the name, or ask for: ${grantFor(database)}.${await choices(query)}`,
    );
  }
  if (access === 'part' && !options.partial) {
    throw new SchemasnapError(
      'denied',
      'partial-access',
      `This login may not see all of ${quoted(database)}, and what the server hides would read as dropped. Ask for: ${grantFor(database)}. Or pass --partial to declare only what it sees.`,
    );
  }

  options.onProgress?.('Reading the catalog');
  const schema = toSchema((await query(CATALOG)) as CatalogRows, options);
  if (schema.tables.length === 0) throw await notFound(query, database);

  const notes: Note[] = [];
  if (access === 'part')
    notes.push({ reason: 'Tables, columns and keys that this login may not see are missing', subject: database });
  if (options.schema !== undefined && options.schema !== database)
    notes.push({ reason: 'The schema is not read, because the URL names another database', subject: options.schema });
  return { ...schema, notes: [...notes, ...schema.notes] };
}

export async function read(location: string, options: ReadOptions): Promise<RawSchema> {
  const target = await toTarget(location, options);
  options.onProgress?.(`Connecting to ${target.server}`);
  return withSession(target, options.timeoutSeconds, (query) => readDatabase(query, target.database, options));
}
