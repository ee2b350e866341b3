// The one HTTP client. It follows no redirect, and bounds both the time and the size of an exchange.
import { Agent, request, type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import packageJson from '../../package.json' with { type: 'json' };
import { errorCode, SchemasnapError } from '../common/errors.ts';
import { readWithin } from '../common/streams.ts';
import { counted } from '../common/text.ts';
import { routeUrl, secretHeaders, shownUrl, type Connection } from './connection.ts';
import { exchangeFailure, proxyDenied } from './exchange-failure.ts';
import { proxySettings } from './proxy.ts';

export const DEFAULT_TIMEOUT_SECONDS = 30;
const DEFAULT_MAX_REPLY_MIB = 64;
// A longer timer, such as that of `Infinity`, would fire at once.
const MAX_TIMER_MILLISECONDS = 2 ** 31 - 1;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);

export interface Request {
  /** Such as `/v1/sync/schema`. */
  route: string;
  /** JSON to POST. Without it, the request is a GET. */
  body?: string | Uint8Array;
  /** Headers that hold no secret. */
  headers?: Readonly<Record<string, string>>;
  maxReplyMib?: number;
}

export interface Reply {
  status: number;
  headers: IncomingHttpHeaders;
  /** Decompressed, and not to be trusted. */
  body: Buffer;
}

async function createAgent(url: URL, proxyEnv?: NodeJS.ProcessEnv): Promise<Agent> {
  // Told to close, a server that refuses before it has read the body would cut the connection, and its answer with it.
  const options = { proxyEnv, keepAlive: true };
  if (url.protocol === 'http:') return new Agent(options);
  const [https, { getCACertificates }] = await Promise.all([import('node:https'), import('node:tls')]);
  return new https.Agent({ ...options, ca: [...getCACertificates('default'), ...getCACertificates('system')] });
}

/** Closes every socket on disposal. `Agent.destroy` misses one that still waits for a proxy's tunnel. */
function closingSockets(agent: Agent): Disposable {
  const sockets = new DisposableStack();
  const connect = agent.createConnection.bind(agent);
  agent.createConnection = (options, callback) =>
    sockets.adopt(connect(options, callback), (socket) => socket?.destroy());
  return sockets;
}

async function readBody(response: IncomingMessage, url: URL, maxMib: number): Promise<Buffer> {
  const limit = maxMib * 2 ** 20;
  const unusable = (code: string, what: string): SchemasnapError =>
    new SchemasnapError('unavailable', code, `The reply of ${shownUrl(url)} ${what}. Check the address.`);
  const tooLarge = (): SchemasnapError => unusable('reply-too-large', `is larger than the limit of ${maxMib} MiB`);

  if (Number(response.headers['content-length']) > limit) throw tooLarge();
  const body = await readWithin(response, limit, tooLarge);
  if (body.length === 0 || response.headers['content-encoding']?.toLowerCase() !== 'gzip') return body;
  const { gunzipSync } = await import('node:zlib');
  try {
    return gunzipSync(body, { maxOutputLength: limit });
  } catch (error) {
    throw errorCode(error) === 'ERR_BUFFER_TOO_LARGE' ? tooLarge() : unusable('invalid-reply', 'is damaged gzip data');
  }
}

async function toReply(response: IncomingMessage, url: URL, maxMib: number): Promise<Reply> {
  const { statusCode: status = 0, headers } = response;
  if (status === 407) throw proxyDenied();
  if (REDIRECTS.has(status)) {
    const advice = headers.location?.startsWith(`https://${url.hostname}`) && url.protocol === 'http:';
    throw new SchemasnapError(
      'input',
      'redirected',
      `${shownUrl(url)} answered with a redirect (HTTP ${status}), which is never followed. ${advice ? 'Use https://.' : 'Give the final address, and check that the network wants no sign-in.'}`,
    );
  }
  return { status, headers, body: await readBody(response, url, maxMib) };
}

/** One exchange. Any status but a redirect or a proxy's 407 is a reply; errors hold no secret and none of the reply. */
export async function send(
  connection: Connection,
  { route, body, headers, maxReplyMib = DEFAULT_MAX_REPLY_MIB }: Request,
): Promise<Reply> {
  const url = routeUrl(connection.url, route);
  const secrets = secretHeaders(connection, url);
  const proxyEnv = proxySettings(url);
  const seconds = connection.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS;
  const { promise, resolve, reject } = Promise.withResolvers<Reply>();
  try {
    const agent = await createAgent(url, proxyEnv);
    using _sockets = closingSockets(agent);
    using _deadline = setTimeout(
      () => {
        const message = `${url.origin} gave no whole answer within ${counted(seconds, 'second')}. Try again, or raise --timeout.`;
        reject(new SchemasnapError('unavailable', 'timeout', message));
      },
      Math.min(seconds * 1000, MAX_TIMER_MILLISECONDS),
    );

    const outgoing = request(url, {
      agent,
      method: body === undefined ? 'GET' : 'POST',
      headers: {
        'user-agent': `schemasnap/${packageJson.version}`,
        accept: 'application/json',
        'accept-encoding': 'gzip',
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...headers,
      },
    });
    // NODE_DEBUG=http prints the options, so secrets stay out of them.
    for (const [name, value] of secrets) outgoing.setHeader(name, value);
    outgoing.on('error', reject).on('response', (response) => {
      // A server that refuses early may stop reading. Its answer matters more than the failed write.
      outgoing.off('error', reject).on('error', () => {});
      toReply(response, url, maxReplyMib).then(resolve, reject);
    });
    outgoing.end(body);
    return await promise;
  } catch (error) {
    throw exchangeFailure(error, url, proxyEnv !== undefined);
  }
}
