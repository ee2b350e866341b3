import { SchemasnapError } from '../common/errors.ts';
import type { Layout } from '../declaration/layout.ts';
import { readDevices } from './devices/file.ts';
import { provisionLocally, type LocalAccess } from './devices/local.ts';
import { createRegistry } from './devices/registry.ts';
import { createExaminer } from './examine/examiner.ts';
import type { LogEntry } from './http/answer.ts';
import { createRoutes } from './http/routes.ts';
import { listen } from './http/server.ts';
import { StorageError, type Database } from './storage/database.ts';
import { migrate } from './storage/migrations.ts';

export interface ServeOptions {
  host: string;
  port: number;
  /** The folder of the embedded database, and of the tokens that are made when there is no `devices`. */
  data: string;
  /** A PostgreSQL URL or `env:NAME`, to use instead of the embedded database. */
  database?: string;
  /** For a `database` URL that has none. */
  password?: string;
  /** The path of a devices file. */
  devices?: string;
  layout?: Layout;
  /** How long a client may stall. */
  timeoutSeconds: number;
  log: (entry: LogEntry) => void;
}

export interface RunningBackend extends AsyncDisposable {
  url: string;
  /** Where the tokens are, when the backend made its own. */
  local?: LocalAccess;
}

async function openDatabase({ database, password, data }: ServeOptions): Promise<Database> {
  return database === undefined
    ? (await import('./storage/embedded.ts')).openEmbedded(data)
    : (await import('./storage/server.ts')).openServer(database, password);
}

function explainSetUp(error: unknown): never {
  if (!(error instanceof StorageError)) throw error;
  const [kind, advice] =
    error.code === '42501'
      ? (['denied', 'The role needs CREATE on the database, and must own the schema "schemasnap".'] as const)
      : (['unavailable', 'Check that it accepts writes, and try again.'] as const);
  throw new SchemasnapError(kind, 'storage-failed', `Can't set up the database: ${error.message}. ${advice}`);
}

/** Resolves once the backend takes requests. Disposal stops it cleanly. */
export async function serve(options: ServeOptions): Promise<RunningBackend> {
  // An unset shell variable gives this, and Node would take it for every address.
  if (options.host === '')
    throw new SchemasnapError('input', 'invalid-host', '--host is empty. Give an address, or drop it for loopback.');
  const { provisioning, local } =
    options.devices === undefined
      ? await provisionLocally(options.data)
      : { provisioning: await readDevices(options.devices), local: undefined };

  await using stack = new AsyncDisposableStack();
  const database = stack.use(await openDatabase(options));
  await migrate(database).catch(explainSetUp);
  const routes = createRoutes({
    database,
    registry: createRegistry(provisioning),
    examiner: stack.use(createExaminer(options.layout ?? [])),
    timeoutSeconds: options.timeoutSeconds,
  });
  const { url } = stack.use(await listen(routes, options));

  const resources = stack.move();
  return { url, local, [Symbol.asyncDispose]: () => resources.disposeAsync() };
}
