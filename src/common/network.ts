import { SchemasnapError } from './errors.ts';

const CUT = 'it closed the connection. Check the port and the TLS settings, and try again.';
const NO_ROUTE = 'there is no route to it. Check the network and any VPN.';
const UNKNOWN_HOST = "its name doesn't resolve. Check the spelling and DNS.";

const ADVICE: Record<string, string> = {
  ECONNREFUSED: 'it refused the connection. Check the host and the port, and that it is running.',
  ENOENT: 'its socket is not there. Check the path, and that it is running.',
  ENOTFOUND: UNKNOWN_HOST,
  EAI_AGAIN: UNKNOWN_HOST,
  EHOSTUNREACH: NO_ROUTE,
  ENETUNREACH: NO_ROUTE,
  ETIMEDOUT: "it didn't answer in time. Check the host and any firewall, or raise --timeout.",
  ECONNRESET: CUT,
  EPIPE: CUT,
};

/** Explains a socket's error code, or gives `undefined` for any other. `server` names the other end, without secrets. */
export function networkFailure(code: string, server: string): SchemasnapError | undefined {
  if (!Object.hasOwn(ADVICE, code)) return undefined;
  return new SchemasnapError(
    'unavailable',
    code === 'ETIMEDOUT' ? 'timeout' : 'unreachable',
    `Can't reach ${server}: ${ADVICE[code]}`,
  );
}
