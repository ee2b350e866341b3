import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { isIPv6, type AddressInfo } from 'node:net';
import { errorCode, SchemasnapError } from '../../common/errors.ts';
import { answer, type LogEntry } from './answer.ts';
import type { Route } from './routes.ts';

const MAX_REQUEST_MILLISECONDS = 15 * 60_000;
// Longer than a load balancer's usual 60 seconds, so that it never reuses a connection as this end closes it.
const KEEP_ALIVE_MILLISECONDS = 65_000;
const GRACE_MILLISECONDS = 10_000;

interface ListenOptions {
  host: string;
  port: number;
  timeoutSeconds: number;
  log: (entry: LogEntry) => void;
}

async function bind(server: Server, host: string, port: number): Promise<string> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    const code = errorCode(error);
    if (code === 'EADDRINUSE')
      throw new SchemasnapError('unavailable', 'port-in-use', `Port ${port} is in use. Choose another with --port.`);
    if (code === 'EACCES')
      throw new SchemasnapError('denied', 'permission-denied', `Port ${port} is not allowed. Choose a higher --port.`);
    throw new SchemasnapError('input', 'invalid-host', `--host is not an address of this machine (${code}).`);
  }
  const bound = server.address() as AddressInfo;
  const address = { '0.0.0.0': '127.0.0.1', '::': '::1' }[bound.address] ?? bound.address;
  return `http://${isIPv6(address) ? `[${address}]` : address}:${bound.port}`;
}

/** Disposal takes no new request, and lets those under way finish. */
export async function listen(
  routes: ReadonlyMap<string, Route>,
  { host, port, timeoutSeconds, log }: ListenOptions,
): Promise<AsyncDisposable & { url: string }> {
  const server = createServer({
    headersTimeout: Math.min(Math.ceil(timeoutSeconds * 1000), MAX_REQUEST_MILLISECONDS),
    requestTimeout: MAX_REQUEST_MILLISECONDS,
    keepAliveTimeout: KEEP_ALIVE_MILLISECONDS,
    connectionsCheckingInterval: 1000,
  });
  const underWay = new Map<ServerResponse, Promise<void>>();
  const onRequest = (request: IncomingMessage, response: ServerResponse): void => {
    if (!server.listening) response.shouldKeepAlive = false;
    const done = answer(routes, request, response).then((entry) => {
      underWay.delete(response);
      log(entry);
    });
    underWay.set(response, done);
  };
  server.on('request', onRequest).on('checkContinue', onRequest);

  return {
    url: await bind(server, host, port),
    async [Symbol.asyncDispose]() {
      for (const response of underWay.keys()) response.shouldKeepAlive = false;
      using _deadline = setTimeout(() => server.closeAllConnections(), GRACE_MILLISECONDS);
      await server[Symbol.asyncDispose]();
      await Promise.all(underWay.values());
    },
  };
}
