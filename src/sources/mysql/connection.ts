// From a URL to the driver's options. The driver's own parser would take any of its options from the query.
import type { ConnectionOptions, SslOptions } from 'mysql2';
import { SchemasnapError } from '../../common/errors.ts';
import { readText } from '../../files/read.ts';
import { parseServerUrl } from '../connection.ts';
import type { ReadOptions } from '../types.ts';

export interface Target {
  /** Names the server without any secret. */
  server: string;
  database: string;
  options: ConnectionOptions;
  /** Whether to go without TLS if the server has none. */
  mayFallBack: boolean;
}

const SSL_MODES = ['disabled', 'preferred', 'required', 'verify-ca', 'verify-identity'];
const PARAMETERS = ['ssl-mode', 'ssl-ca', 'ssl-cert', 'ssl-key', 'socket', 'get-server-public-key', 'user', 'password'];

const squash = (name: string): string => name.toLowerCase().replaceAll(/[-_]/g, '');

/** Other clients' spellings. Those that say how to read rows map to nothing. */
const KNOWN_PARAMETERS = new Map<string, string>([
  ...PARAMETERS.map((name) => [squash(name), name] as const),
  ['socketpath', 'socket'],
  ['unixsocket', 'socket'],
  ['allowpublickeyretrieval', 'get-server-public-key'],
  ...['charset', 'characterencoding', 'useunicode', 'timezone', 'servertimezone'].map((name) => [name, ''] as const),
]);

const invalidUrl = (message: string): SchemasnapError => new SchemasnapError('input', 'invalid-url', message);

function readParameters(parameters: URLSearchParams): Map<string, string> {
  return new Map(
    parameters.entries().map(([spelling, value]) => {
      const name = KNOWN_PARAMETERS.get(squash(spelling));
      // Ignoring one could turn TLS off, and naming it could show the rest of a password.
      if (name === undefined) throw invalidUrl(`The URL has an unknown parameter. Use ${PARAMETERS.join(', ')}.`);
      return [name, value];
    }),
  );
}

function sslMode(parameters: Map<string, string>): string {
  const usual = parameters.has('ssl-ca') ? 'verify-ca' : parameters.has('socket') ? 'disabled' : 'preferred';
  const mode = SSL_MODES.find((each) => squash(each) === squash(parameters.get('ssl-mode') ?? usual));
  if (!mode) throw invalidUrl(`The URL's ssl-mode must be one of ${SSL_MODES.join(', ')}.`);
  return mode;
}

async function sslOptions(mode: string, parameters: Map<string, string>): Promise<SslOptions> {
  const [ca, cert, key] = await Promise.all(
    ['ssl-ca', 'ssl-cert', 'ssl-key'].map(async (name) =>
      parameters.get(name) ? readText(parameters.get(name)!) : undefined,
    ),
  );
  return { ca, cert, key, rejectUnauthorized: mode.startsWith('verify'), verifyIdentity: mode === 'verify-identity' };
}

export async function toTarget(location: string, options: ReadOptions): Promise<Target> {
  const url = parseServerUrl(location);
  const parameters = readParameters(url.parameters);
  const [host, port, socketPath] = [url.host || 'localhost', url.port ?? 3306, parameters.get('socket')];
  const mode = sslMode(parameters);
  // Given an address, the driver checks the certificate against "localhost" instead.
  if (mode === 'verify-identity' && /^[\d.]+$|:/.test(host))
    throw invalidUrl(
      "ssl-mode=verify-identity needs the server's name, not its address. Give the name, or use verify-ca.",
    );
  const user = url.user || parameters.get('user');
  if (!user) throw invalidUrl('The URL names no user. Write it as mysql://user@host/database.');
  return {
    server: `MySQL at ${socketPath ?? `${host.includes(':') ? `[${host}]` : host}:${port}`}`,
    database: url.database || (options.schema ?? ''),
    mayFallBack: mode === 'preferred',
    options: {
      host,
      port,
      socketPath,
      user,
      password: url.password || parameters.get('password') || options.password,
      ssl: mode === 'disabled' ? undefined : await sslOptions(mode, parameters),
      allowPublicKeyRetrieval: /^(true|1|yes|on|)$/i.test(parameters.get('get-server-public-key') ?? 'no'),
    },
  };
}
