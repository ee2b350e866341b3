// Reads a request's body within limits of size, time and memory.
import type { IncomingMessage } from 'node:http';
import type { Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { LIMITS } from '../../declaration/limits.ts';
import { HttpFailure } from '../failure.ts';

const MAX_BYTES_IN_FLIGHT = 4 * LIMITS.bodyBytes;
const MIN_BYTES_PER_SECOND = 256;
const JSON_TYPE = /^application\/json\s*(;\s*charset\s*=\s*"?utf-?8"?\s*)?;?$/i;

const tooLarge = (): HttpFailure =>
  new HttpFailure(
    413,
    'body-too-large',
    'The body is larger than 64 MiB, decompressed. Drop its indentation or comments, or declare fewer tables.',
  );

/** One request's part of the memory for bodies, which it holds until it is answered. */
export interface Share extends Disposable {
  take(bytes: number): boolean;
}

export function createBudget(): () => Share {
  let free = MAX_BYTES_IN_FLIGHT;
  return () => {
    let held = 0;
    return {
      take(bytes) {
        if (bytes > free) return false;
        free -= bytes;
        held += bytes;
        return true;
      },
      [Symbol.dispose]: () => void (free += held),
    };
  };
}

/** Refuses what the headers alone rule out, and tells whether the body is compressed. */
export function checkHeaders({ headers }: IncomingMessage): { isGzip: boolean } {
  if (!JSON_TYPE.test(headers['content-type'] ?? ''))
    throw new HttpFailure(415, 'unsupported-media-type', 'Send Content-Type: application/json, in UTF-8.');
  const encoding = headers['content-encoding']?.toLowerCase() || 'identity';
  if (encoding !== 'identity' && encoding !== 'gzip') {
    throw new HttpFailure(415, 'unsupported-encoding', 'Send the body plain, or with Content-Encoding: gzip.');
  }
  if (Number(headers['content-length']) > LIMITS.bodyBytes) throw tooLarge();
  return { isGzip: encoding === 'gzip' };
}

/** Listens instead of iterating: leaving a loop early would destroy the socket before the answer is sent. */
async function collect(
  stream: Readable,
  share: Share,
  broken: () => HttpFailure,
  signal?: AbortSignal,
): Promise<Buffer> {
  const { promise, resolve, reject } = Promise.withResolvers<void>();
  const chunks: Buffer[] = [];
  let size = 0;
  const onData = (chunk: Buffer): void => {
    size += chunk.length;
    if (size > LIMITS.bodyBytes) reject(tooLarge());
    else if (share.take(chunk.length)) chunks.push(chunk);
    else reject(new HttpFailure(503, 'busy', 'Too many large bodies are arriving at once. Try again shortly.'));
  };
  stream.on('data', onData).on('end', resolve);
  stream.on('error', () => reject(broken()));
  signal?.addEventListener('abort', () => reject(signal.reason));
  try {
    await promise;
    return Buffer.concat(chunks);
  } finally {
    stream.off('data', onData);
    chunks.length = 0;
  }
}

/** Aborts when a stretch of `seconds` brings next to nothing, so a slow link gets through and a stalled one doesn't. */
function watchPace({ socket }: IncomingMessage, seconds: number, controller: AbortController): Disposable {
  let before = socket.bytesRead;
  const check = (): void => {
    if (socket.bytesRead - before < seconds * MIN_BYTES_PER_SECOND)
      controller.abort(
        new HttpFailure(408, 'too-slow', 'The body stopped arriving. Check the link, and send it again.'),
      );
    before = socket.bytesRead;
  };
  // If this process was busy, what arrived meanwhile is read first.
  return setInterval(() => setImmediate(check), seconds * 1000);
}

export async function receive(request: IncomingMessage, share: Share, timeoutSeconds: number): Promise<Buffer> {
  const controller = new AbortController();
  using _pace = watchPace(request, timeoutSeconds, controller);
  const cut = (): HttpFailure => new HttpFailure(400, 'connection-cut', 'The body ended early. Send it again.');
  return await collect(request, share, cut, controller.signal);
}

export async function decompress(body: Buffer, share: Share): Promise<Buffer> {
  const gunzip = createGunzip({ chunkSize: 256 * 1024 }).end(body);
  try {
    return await collect(
      gunzip,
      share,
      () => new HttpFailure(400, 'invalid-gzip', 'The body is marked gzip, but is not whole gzip data.'),
    );
  } finally {
    gunzip.destroy();
  }
}
