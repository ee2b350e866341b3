import pg from 'pg';
import pgpass from 'pgpass';
import { errorCode, errorMessage, SchemasnapError } from '../../common/errors.ts';
import { visible } from '../../common/text.ts';
import { databaseFailure, isServerError } from './errors.ts';
import { isSocket, readSettings, SOCKET_FOLDERS, type Settings } from './settings.ts';
import { tlsAttempts } from './tls.ts';

const OLDEST_VERSION = 12;

export interface ConnectOptions {
  timeoutSeconds: number;
  /** For a URL that has none. */
  password?: string;
  onProgress?: (activity: string) => void;
}

export interface Connection {
  client: pg.Client;
  /** The settings that worked, for a pool of more connections. */
  config: pg.ClientConfig;
  /** Names the server in messages, and for `databaseFailure`. */
  server: string;
}

async function findPassword({ password, host, port, dbname: database, user }: Settings): Promise<string> {
  const lookUp = (name: string): Promise<string | undefined> =>
    new Promise((resolve) => pgpass({ host: name, port: Number(port), database, user }, resolve));
  const found = password || (await lookUp(host)) || (SOCKET_FOLDERS.includes(host) && (await lookUp('localhost')));
  if (found) return found;
  throw new SchemasnapError(
    'denied',
    'password-needed',
    `The server wants a password for "${visible(user)}". Give it in SCHEMASNAP_PASSWORD, PGPASSWORD, .pgpass or the URL.`,
  );
}

/** Cuts the connection unless disposed of in time. A server that has stopped answering can't enforce its own timeouts. */
export function deadline(client: pg.Client, milliseconds: number): Disposable {
  const cut = (): unknown => client.connection.stream.destroy(Object.assign(new Error(), { code: 'ETIMEDOUT' }));
  return setTimeout(cut, milliseconds);
}

/** The driver binds to the channel when it can, but never insists. */
function insistOnBinding(client: pg.Client): void {
  let isBound = false;
  client.connection.on('authenticationSASL', ({ mechanisms }: { mechanisms: string[] }) => {
    isBound = Boolean(client.ssl) && mechanisms.includes('SCRAM-SHA-256-PLUS');
  });
  client.connection.on('message', ({ name }: { name: string }) => {
    if (!name.startsWith('authentication')) return;
    // The listener above hears of the same message after this one.
    queueMicrotask(() => {
      if (isBound) return;
      const message = "The server didn't offer SCRAM over TLS, which channel_binding=require asks for.";
      client.connection.stream.destroy(new SchemasnapError('denied', 'tls-failed', message));
    });
  });
}

async function logIn(config: pg.ClientConfig, settings: Settings, milliseconds: number): Promise<pg.Client> {
  const client = new pg.Client(config);
  // A query under way gets the same error, and so does the next.
  client.on('error', () => {});
  if (settings.channel_binding === 'require') insistOnBinding(client);
  let version = Infinity;
  client.connection.on('parameterStatus', (status: { parameterName: string; parameterValue: string }) => {
    if (status.parameterName === 'server_version') version = Number.parseFloat(status.parameterValue);
  });
  using _ = deadline(client, milliseconds);
  try {
    await client.connect();
    if (version < OLDEST_VERSION) {
      const message = `The server is PostgreSQL ${version}, and ${OLDEST_VERSION} is the oldest supported. Use a pg_dump --schema-only file of it as the source.`;
      throw new SchemasnapError('input', 'server-too-old', message);
    }
    return client;
  } catch (error) {
    client.connection.stream.destroy();
    throw error;
  }
}

const lacksTls = (error: unknown): boolean => errorMessage(error).includes('does not support SSL');

/** As in psql: TLS failed, or pg_hba.conf has no line for this kind of connection. */
const invitesOtherWay = (error: unknown): boolean =>
  isServerError(error)
    ? errorCode(error) === '28000'
    : lacksTls(error) || /SSL|CERT|UNABLE_TO_|EPROTO|ECONNRESET/.test(errorCode(error));

/** Logs in to the server that a `postgres://` URL names, as psql would. */
export async function connect(location: string, options: ConnectOptions): Promise<Connection> {
  const settings = readSettings(location, options.password);
  const { host, port } = settings;
  const server = `PostgreSQL at ${visible(isSocket(settings) ? `${host}/.s.PGSQL.${port}` : `${host}:${port}`)}`;
  const attempts = await tlsAttempts(settings);
  options.onProgress?.(`Connecting to ${server}`);

  const endsAt = performance.now() + options.timeoutSeconds * 1000;
  const errors: unknown[] = [];
  for (const ssl of attempts) {
    const config: pg.ClientConfig = {
      host,
      port: Number(port),
      database: settings.dbname,
      user: settings.user,
      password: () => findPassword(settings),
      ssl,
      sslnegotiation: 'postgres',
      enableChannelBinding: Boolean(ssl) && settings.channel_binding !== 'disable',
      options: settings.options,
      application_name: settings.application_name || 'schemasnap',
    };
    try {
      return { client: await logIn(config, settings, Math.max(endsAt - performance.now(), 1)), config, server };
    } catch (error) {
      errors.push(error);
      if (!invitesOtherWay(error)) break;
    }
  }
  // When the second way is merely not on offer, the first one's error says more.
  const last = errors.at(-1);
  throw databaseFailure(invitesOtherWay(last) && !lacksTls(errors[0]) ? errors[0] : last, server);
}
