import { errorCode, errorMessage, SchemasnapError, type FailureKind } from '../../common/errors.ts';
import { networkFailure } from '../../common/network.ts';
import { visible } from '../../common/text.ts';

type Explanation = [pattern: RegExp, kind: FailureKind, code: string, advice: string];

/** By SQLSTATE, since a server may speak any language. The first match counts. */
const SERVER_ERRORS: Explanation[] = [
  [
    /^28P01/,
    'denied',
    'login-failed',
    'Check the user and the password. In a URL, % starts an escape: SCHEMASNAP_PASSWORD takes a password as it is.',
  ],
  [/^28/, 'denied', 'login-failed', "Check the user, sslmode and the server's pg_hba.conf."],
  [/^42501/, 'denied', 'permission-denied', "Ask the database's owner to grant it."],
  [/^3D000/, 'input', 'database-not-found', "Check the name after the URL's last /."],
  [/^55P03/, 'unavailable', 'timeout', 'Another session holds a lock. Try again when it ends, or raise --timeout.'],
  [/^57014/, 'unavailable', 'timeout', 'Try again, or raise --timeout.'],
  [/^(08|40|53|57|58|XX)/, 'unavailable', 'server-unavailable', 'Try again later.'],
  [/^/, 'input', 'database-error', "The server's log may say more."],
];

/** By code and message: the driver's own errors have no code. */
const CLIENT_ERRORS: Explanation[] = [
  [/does not support SSL/, 'denied', 'tls-failed', 'Turn TLS on in the server, or use sslmode=prefer.'],
  [
    /^ERR_TLS_CERT_ALTNAME/,
    'denied',
    'tls-failed',
    'Use the host name that its certificate has, or sslmode=verify-ca.',
  ],
  [/^ERR_OSSL/, 'input', 'tls-failed', 'Check sslcert, sslkey and sslpassword. The files must be PEM.'],
  [/^(ERR_SSL|EPROTO)/, 'denied', 'tls-failed', "TLS failed. Check sslmode, sslcert and the server's TLS versions."],
  [
    /^\w*(CERT|UNABLE_TO_|INVALID_CA)/,
    'denied',
    'tls-failed',
    'Its certificate is not trusted. Name its authority with sslrootcert=FILE, or renew it.',
  ],
  [/^ SASL|authentication/i, 'denied', 'login-failed', 'Use a role that logs in with a password or a certificate.'],
  [/^EACCES/, 'denied', 'permission-denied', 'Check who may use its socket.'],
  [/^/, 'unavailable', 'unreachable', 'Check that PostgreSQL is what listens on this port, and try again.'],
];

export const isServerError = (error: unknown): boolean => error instanceof Error && 'severity' in error;

/** Without OpenSSL's source positions, or advice on how to start Node.js. */
function gistOf(error: unknown): string {
  const message = error instanceof Error && 'reason' in error ? String(error.reason) : errorMessage(error);
  return message.replace(/; if the root CA.*|\.$/s, '');
}

/** Explains any error of the driver's. `server` names the other end, without secrets. */
export function databaseFailure(error: unknown, server: string): SchemasnapError {
  if (error instanceof SchemasnapError) return error;
  const isCut = errorMessage(error).startsWith('Connection terminated');
  const unreachable = networkFailure(isCut ? 'ECONNRESET' : errorCode(error), server);
  if (unreachable) return unreachable;
  const said = visible(gistOf(error));
  const [explanations, lead] = isServerError(error)
    ? [SERVER_ERRORS, `${server} answered`]
    : [CLIENT_ERRORS, `Can't use ${server}`];
  const [, kind, code, advice] = explanations.find(([pattern]) => pattern.test(`${errorCode(error)} ${said}`))!;
  return new SchemasnapError(kind, code, `${lead}: ${said}. ${advice}`);
}
