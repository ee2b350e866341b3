import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { gunzipSync } from 'node:zlib';

/** A step that answers with JSON, or with text or bytes as they are. */
export const answer =
  (status, body = '', headers = {}) =>
  (_request, response) =>
    response
      .writeHead(status, headers)
      .end(typeof body === 'string' || body instanceof Uint8Array ? body : JSON.stringify(body));

/**
 * A loopback server that gives each request to the next step, and repeats the last. A step is
 * `({ method, url, headers, body, json }, response)`. `requests` holds all that it received.
 */
export async function scriptedServer(steps, tls) {
  const requests = [];
  const server = tls ? createTlsServer(tls) : createServer();
  const handle = async (incoming, response) => {
    const { method, url, headers } = incoming;
    const raw = Buffer.concat(await incoming.toArray());
    const body = headers['content-encoding'] === 'gzip' ? gunzipSync(raw) : raw;
    const request = {
      method,
      url,
      headers,
      body,
      at: performance.now(),
      get json() {
        return JSON.parse(body.toString());
      },
    };
    await steps[Math.min(requests.push(request), steps.length) - 1](request, response);
  };
  server.on('request', (incoming, response) => void handle(incoming, response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  return {
    server,
    port,
    url: `${tls ? 'https' : 'http'}://127.0.0.1:${port}`,
    requests,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}
