import { errorCode, SchemasnapError } from '../common/errors.ts';

const CUT = 'the connection was cut. Try again.';
const NO_HOST = 'no host has that name. Check the address and the network.';
const NO_ROUTE = 'there is no route to it. Check the network.';

const PASSING_FAULTS: Record<string, string> = {
  ECONNREFUSED: 'the connection was refused. Check the address and the port, and that the server is running.',
  ECONNRESET: CUT,
  EPIPE: CUT,
  ENOTFOUND: NO_HOST,
  EAI_AGAIN: NO_HOST,
  EHOSTUNREACH: NO_ROUTE,
  ENETUNREACH: NO_ROUTE,
  ERR_PROXY_TUNNEL: 'the proxy would not connect to it. Check the address, HTTPS_PROXY and NO_PROXY.',
};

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
export function networkFailure(error: unknown, url: URL, hasProxy: boolean): SchemasnapError {
  if (error instanceof SchemasnapError) return error;
  if (error instanceof Error && 'statusCode' in error && error.statusCode === 407) return proxyDenied();
  const code = errorCode(error);
  const lasting = LASTING_FAULTS.find(([pattern]) => pattern.test(code))?.[1];
  const advice = lasting ?? PASSING_FAULTS[code] ?? `the connection failed${code && ` (${code})`}. Try again.`;
  return new SchemasnapError(
    'unavailable',
    lasting ? 'handshake-failed' : 'unreachable',
    `Can't reach ${url.origin}${hasProxy ? ' with the proxy settings in force' : ''}: ${advice}`,
  );
}

/** Whether the same request may well succeed a moment later. */
export function isPassing(error: unknown): error is SchemasnapError {
  return error instanceof SchemasnapError && (error.code === 'unreachable' || error.code === 'timed-out');
}
