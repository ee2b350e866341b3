import { errorCode, SchemasnapError } from '../common/errors.ts';
import { networkFailure } from '../common/network.ts';

const LASTING_FAULTS: [RegExp, advice: string][] = [
  [/ALTNAME/, 'its certificate is for another host. Use the name that the certificate gives.'],
  [/CERT_(HAS_EXPIRED|NOT_YET_VALID)/, "its certificate is not valid today. Check this computer's date and time."],
  [
    /^(?!ERR_SSL).*(CERT|UNABLE_TO_|INVALID_CA)/,
    "its certificate is not trusted. Add its authority to the system's certificates, or name that file in NODE_EXTRA_CA_CERTS.",
  ],
  [/^(EPROTO|ERR_SSL)/, 'the TLS handshake failed. Check the port, and whether it takes http:// or https://.'],
  [/^HPE_/, 'it does not answer in HTTP. Check the port, and whether it takes http:// or https://.'],
];

export function proxyDenied(): SchemasnapError {
  return new SchemasnapError(
    'denied',
    'proxy-denied',
    'The proxy wants a user and password (HTTP 407). Set HTTPS_PROXY or HTTP_PROXY like http://user:password@proxy:8080.',
  );
}

/** Explains an error from the network by its code alone: its message may quote the server or the proxy. */
export function exchangeFailure(error: unknown, url: URL, hasProxy: boolean): SchemasnapError {
  if (error instanceof SchemasnapError) return error;
  if (error instanceof Error && 'statusCode' in error && error.statusCode === 407) return proxyDenied();
  const code = errorCode(error);
  const server = `${url.origin}${hasProxy ? ' with the proxy settings in force' : ''}`;
  const failure = (name: string, advice: string): SchemasnapError =>
    new SchemasnapError('unavailable', name, `Can't reach ${server}: ${advice}`);
  const lasting = LASTING_FAULTS.find(([pattern]) => pattern.test(code));
  if (lasting) return failure('handshake-failed', lasting[1]);
  if (code === 'ERR_PROXY_TUNNEL')
    return failure('unreachable', 'the proxy would not connect to it. Check the address, HTTPS_PROXY and NO_PROXY.');
  return (
    networkFailure(code, server) ?? failure('unreachable', `the connection failed${code && ` (${code})`}. Try again.`)
  );
}

/** Whether the same request may well succeed a moment later. */
export function isPassing(error: unknown): error is SchemasnapError {
  return error instanceof SchemasnapError && (error.code === 'unreachable' || error.code === 'timeout');
}
