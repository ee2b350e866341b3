import { errorCode, errorMessage, SchemasnapError, type FailureKind } from '../../common/errors.ts';
import { networkFailure } from '../../common/network.ts';

type Explanation = [kind: FailureKind, code: string, advice: string];

const LOGIN_FAILED: Explanation = [
  'denied',
  'login-failed',
  'refused the login. Check the user and the password (SCHEMASNAP_PASSWORD takes it unescaped), that the account may connect from this machine, and whether it requires TLS.',
];
const ACCOUNT_UNUSABLE: Explanation = [
  'denied',
  'login-failed',
  "won't let this account in: it is locked, or its password has expired. Ask an administrator to renew it.",
];
const BUSY: Explanation = ['unavailable', 'server-busy', 'has too many connections or queries. Try again later.'];
const CUT: Explanation = [
  'unavailable',
  'unreachable',
  'closed the connection, or spoke another protocol. Check that this is the port of a MySQL or MariaDB server, and try again.',
];
const LOCKED: Explanation = [
  'unavailable',
  'locked',
  'is altering or renaming a table for another connection, which holds its lock. Try again when that is done, or raise --timeout.',
];
const INTERRUPTED: Explanation = ['unavailable', 'interrupted', 'interrupted the query. Try again.'];

/** By number, since the driver has no names for MariaDB's own errors. */
const SERVER_ERRORS = new Map<number, Explanation>([
  [1045, LOGIN_FAILED],
  [1698, LOGIN_FAILED],
  [1130, ['denied', 'login-failed', 'has no account that may connect from this machine. Create one for this host.']],
  [1129, ['denied', 'login-failed', 'has blocked this machine after failed connections. Run FLUSH HOSTS on it.']],
  [1205, LOCKED],
  [3159, ['denied', 'tls-required', 'takes only TLS connections. Set ssl-mode=required in the URL.']],
  ...[1820, 1862, 3118, 3955, 4151].map((number) => [number, ACCOUNT_UNUSABLE] as const),
  ...[1040, 1203, 1226].map((number) => [number, BUSY] as const),
  ...[1053, 1317, 1927, 1969, 3024].map((number) => [number, INTERRUPTED] as const),
]);

const DRIVER_ERRORS = new Map<string, Explanation>([
  ['PROTOCOL_CONNECTION_LOST', CUT],
  // The driver read past the end of a greeting, as on the X Protocol's port 33060.
  ['ERR_OUT_OF_RANGE', CUT],
  [
    'HANDSHAKE_NO_SSL_SUPPORT',
    ['denied', 'tls-failed', 'has no TLS. On a network that you trust, set ssl-mode=disabled.'],
  ],
]);

export const locked = (): SchemasnapError => new SchemasnapError(LOCKED[0], LOCKED[1], `The server ${LOCKED[2]}`);

export function errorNumber(error: unknown): number {
  return error instanceof Error && 'errno' in error ? Number(error.errno) : 0;
}

function explainHandshake(error: unknown): Explanation | undefined {
  const [code, message] = [errorCode(error), errorMessage(error)];
  if (code === 'HANDSHAKE_SSL_ERROR') {
    const advice = /certificate|altnames/i.test(message)
      ? "Give its authority's file as ssl-ca and the name on its certificate as the host, or set ssl-mode=required to skip the check."
      : 'If it has only TLS 1.0 or 1.1, and you trust the network, set ssl-mode=disabled.';
    return ['denied', 'tls-failed', `failed the TLS handshake (${message.trim()}). ${advice}`];
  }
  if (code.startsWith('ERR_OSSL'))
    return [
      'input',
      'tls-failed',
      `was not tried (${message}). Give ssl-cert and its unencrypted ssl-key as PEM files.`,
    ];
  if (message.includes('RSA public key')) {
    const advice = 'Turn TLS on or, on a network that you trust, add get-server-public-key=true to the URL.';
    return ['denied', 'login-failed', `needs TLS or its public key to check this password. ${advice}`];
  }
  if (/^(AUTH_SWITCH_PLUGIN_ERROR|MYSQL_CLEAR_PASSWORD_NOT_ENABLED|ER_NOT_SUPPORTED_AUTH_MODE)$/.test(code)) {
    const advice = 'Use an account with mysql_native_password or caching_sha2_password.';
    return ['denied', 'login-failed', `wants a way of logging in that is not supported. ${advice}`];
  }
  return undefined;
}

/** Explains anything that the driver throws. */
export function toFailure(error: unknown, server: string): SchemasnapError {
  if (error instanceof SchemasnapError) return error;
  const [kind, code, advice] = SERVER_ERRORS.get(errorNumber(error)) ??
    DRIVER_ERRORS.get(errorCode(error)) ??
    explainHandshake(error) ?? ['unavailable', 'server-error', `failed: ${errorMessage(error)}`];
  return networkFailure(errorCode(error), server) ?? new SchemasnapError(kind, code, `${server} ${advice}`);
}
