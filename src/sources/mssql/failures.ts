// Each usual way in which a connection fails, and what fixes it.
import { errorCode, errorMessage, SchemasnapError } from '../../common/errors.ts';
import { networkFailure } from '../../common/network.ts';
import { quoted, visible } from '../../common/text.ts';
import type { ReadOptions } from '../types.ts';
import type { Target } from './target.ts';

export interface ServerError {
  number: number;
  message: string;
}

const LOCK_TIMEOUT = 1222;
const DEADLOCK = 1205;
const CANNOT_OPEN_DATABASE = 4060;
const CANNOT_OPEN_DEFAULT_DATABASE = 4064;
const LOGIN_FAILED = new Set([18452, 18456]);
/** No permission on an object; a login that is disabled or locked out; a password that must be changed. */
const REFUSALS = new Set([229, 230, 297, 916, 18470, 18486, 18487, 18488]);

function explainServerError({ number, message }: ServerError, { database, user, domain, password }: Target): Error {
  if (number === CANNOT_OPEN_DATABASE || number === CANNOT_OPEN_DEFAULT_DATABASE) {
    const advice = database
      ? `The database ${quoted(database)} doesn't exist, is offline, or has no user for this login. Leave the name out to list the server's databases, or have an administrator run CREATE USER in it.`
      : "The login's default database can't be opened. Add Database=NAME, or /NAME in a URL.";
    return new SchemasnapError('input', 'database-not-found', advice);
  }
  if (LOGIN_FAILED.has(number)) {
    const check = password ? 'Check the user and the password' : 'No password was given';
    const mode = domain
      ? 'A Windows account needs a login on the server, and its own domain or computer name before the backslash.'
      : 'A SQL Server login works only if the server allows "SQL Server and Windows Authentication mode".';
    return new SchemasnapError(
      'denied',
      'login-failed',
      `The login failed for ${quoted(domain ? `${domain}\\${user}` : user)}. ${check}: SCHEMASNAP_PASSWORD takes one as it is, with no quoting. ${mode}`,
    );
  }
  if (number === LOCK_TIMEOUT || number === DEADLOCK) {
    return new SchemasnapError(
      'unavailable',
      'timeout',
      'Another session has the catalog locked, as during an upgrade. Try again when it is done, or raise --timeout.',
    );
  }
  const said = `SQL Server answered with error ${number}: ${visible(message)}`;
  return REFUSALS.has(number)
    ? new SchemasnapError('denied', 'permission-denied', `${said} Ask an administrator, or use another login.`)
    : new SchemasnapError('unavailable', 'server-error', said);
}

/** mssql wraps the error of tedious, which wraps that of Node.js, or one for each address that it tried. */
function rootCause(error: unknown): unknown {
  const { originalError, cause, errors } = (error ?? {}) as Partial<AggregateError & { originalError: unknown }>;
  const inner: unknown = originalError ?? cause ?? errors?.at(-1);
  return inner === undefined ? error : rootCause(inner);
}

function tlsAdvice(error: unknown, { encrypt }: Target, { legacyTls }: ReadOptions): string | undefined {
  const cause = rootCause(error);
  const [code, reason] = [errorCode(cause), errorMessage(cause)];
  const unencrypted = 'add Encrypt=false to the connection string, which sends the password and the schema unencrypted';
  if (errorCode(error) === 'EENCRYPT') {
    return encrypt
      ? `The server doesn't offer TLS. On a network that you trust, ${unencrypted}.`
      : 'The server requires TLS. Remove Encrypt=false.';
  }
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID') {
    return "The server's certificate is for another name. Connect by that name, or add HostNameInCertificate=NAME.";
  }
  // Not every failure to verify has a code of its own: a key that is too weak has none.
  if (!code.startsWith('ERR_SSL_') && (code.includes('CERT') || /(^| )certificate( |;|$)/.test(reason))) {
    const accept = `${encrypt === 'strict' ? 'replace Encrypt=strict with' : 'add'} TrustServerCertificate=true in the connection string`;
    return `The server's certificate can't be verified (${visible(reason.split(';')[0]!)}). SQL Server signs its own unless it is given one. To encrypt without verifying, ${accept}. To verify, name its issuer's PEM file in NODE_EXTRA_CA_CERTS.`;
  }
  // Windows often answers a handshake that it can't follow by hanging up. tedious words that stage differently.
  const hungUp = code === 'ECONNRESET' && errorMessage(error).startsWith('Failed to connect');
  if (!hungUp && !code.startsWith('ERR_SSL_')) return undefined;
  if (encrypt === 'strict') return 'The TLS handshake failed. Encrypt=strict needs SQL Server 2022: use Encrypt=true.';
  return legacyTls
    ? `The TLS handshake failed, even with --legacy-tls. On a network that you trust, ${unencrypted}.`
    : 'The TLS handshake failed, as it does when an old server has TLS 1.0 only. Add --legacy-tls.';
}

function explainNetworkError(error: unknown, { host, port }: Target): unknown {
  const server = `SQL Server at ${visible(host)}${port ? `, port ${port}` : ''}`;
  const cause = rootCause(error);
  const code = errorCode(cause);
  if (code === 'ECONNREFUSED') {
    return new SchemasnapError(
      'unavailable',
      'unreachable',
      `Can't reach ${server}: it refused the connection. Check that it is running, and that TCP/IP is enabled in SQL Server Configuration Manager. Express is usually a named instance: Server=host\\SQLEXPRESS.`,
    );
  }
  const known = networkFailure(code === 'ETIMEOUT' ? 'ETIMEDOUT' : code, server);
  if (known) return known;
  if (errorCode(error) === '' && cause === error) return error;
  return new SchemasnapError(
    'unavailable',
    'unreachable',
    `Can't use ${server} (${visible(errorMessage(cause))}). Check that SQL Server is what listens on this port, and try again.`,
  );
}

/** `serverError` is the first error that the server itself sent, if it sent any. */
export function explainFailure(
  error: unknown,
  serverError: ServerError | undefined,
  target: Target,
  options: ReadOptions,
): unknown {
  if (error instanceof SchemasnapError) return error;
  if (serverError) return explainServerError(serverError, target);
  const advice = tlsAdvice(error, target, options);
  return advice ? new SchemasnapError('denied', 'tls-failed', advice) : explainNetworkError(error, target);
}
