// Takes one request to its route, and always answers it in JSON.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { errorMessage } from '../../common/errors.ts';
import { HttpFailure } from '../failure.ts';
import { StorageError } from '../storage/database.ts';
import type { Answer, Exchange, Route } from './routes.ts';

const LINGER_MILLISECONDS = 2000;

/** One line of the log. It never holds a body, a token, or a path that the client chose. */
export interface LogEntry extends Record<string, string | number> {
  time: string;
  method: string;
  route: string;
  status: number;
  ms: number;
}

function toFailure(error: unknown, facts: Exchange['facts']): HttpFailure {
  if (error instanceof HttpFailure) return error;
  facts.cause = errorMessage(error);
  return error instanceof StorageError
    ? new HttpFailure(503, 'storage-unavailable', "The backend's database is unavailable. Try again shortly.")
    : new HttpFailure(500, 'internal-error', 'The backend failed unexpectedly. Its log says why.');
}

async function dispatch(route: Route | undefined, exchange: Exchange): Promise<Answer> {
  try {
    if (!route) throw new HttpFailure(404, 'not-found', 'There is no such route. Declare to POST /v1/sync/schema.');
    if (exchange.request.method !== route.method)
      throw new HttpFailure(405, 'method-not-allowed', `Use ${route.method}.`).withHeader('allow', route.method);
    return await route.handle(exchange);
  } catch (error) {
    const failure = toFailure(error, exchange.facts);
    exchange.facts.code = failure.body.error.code;
    return failure.status === 503 ? failure.withHeader('retry-after', '1') : failure;
  }
}

function send({ request, response }: Exchange, { status, body, headers }: Answer): void {
  const json = `${JSON.stringify(body)}\n`;
  const isEarly = !request.complete && !request.destroyed;
  response.writeHead(status, {
    'content-type': 'application/json',
    'content-length': Buffer.byteLength(json),
    'cache-control': 'no-store',
    ...(isEarly && { connection: 'close' }),
    ...headers,
  });
  if (!isEarly) return void response.end(json);

  // Closing on unread data resets the connection, and the client may lose the answer. So discard its data for a while.
  response.write(json);
  const timer = setTimeout(() => request.socket.destroy(), LINGER_MILLISECONDS);
  response.on('close', () => clearTimeout(timer));
  request.on('end', () => response.end()).resume();
}

export async function answer(
  routes: ReadonlyMap<string, Route>,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<LogEntry> {
  const started = performance.now();
  const [path = '', search] = request.url!.split('?', 2);
  const route = routes.get(path);
  const exchange = { request, response, query: new URLSearchParams(search), facts: {} };
  const result = await dispatch(route, exchange);
  send(exchange, result);
  return {
    time: new Date().toISOString(),
    method: request.method!,
    route: route ? path : '-',
    status: result.status,
    ms: Math.round(performance.now() - started),
    ...exchange.facts,
  };
}
