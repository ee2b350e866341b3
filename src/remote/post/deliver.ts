import { decodeText } from '../../common/decode.ts';
import { isRecord, parseJson } from '../../common/json.ts';
import type { Connection } from '../connection.ts';
import { send, type Reply } from '../http.ts';
import { DEFAULT_RETRIES, withRetries } from '../retry.ts';
import { acknowledgement } from './answer.ts';
import type { PostResult } from './result.ts';

export const ROUTE = '/v1/sync/schema';

export interface DeliveryOptions extends Connection {
  gzip?: boolean;
  /** How many times to send again after 5xx, 408, 429 or a network failure. */
  retries?: number;
  /** Told of each retry and each second declaration. */
  onProgress?: (message: string) => void;
}

export async function deliver(json: Uint8Array, options: DeliveryOptions): Promise<Reply> {
  const request = options.gzip
    ? { route: ROUTE, body: (await import('node:zlib')).gzipSync(json), headers: { 'content-encoding': 'gzip' } }
    : { route: ROUTE, body: json };
  return withRetries(() => send(options, request), options.retries ?? DEFAULT_RETRIES, options.onProgress);
}

/** The `schema_hash` that a payload gives, if it can be read at all. */
export function claimedHash(json: Uint8Array): string | null {
  try {
    const value = parseJson(decodeText(json));
    return isRecord(value) && typeof value.schema_hash === 'string' ? value.schema_hash : null;
  } catch {
    return null;
  }
}

/** Sends a payload once, unchecked, as an agent did. Throws a `PostError` unless the backend acknowledges it. */
export async function postAsIs(json: Uint8Array, options: Omit<DeliveryOptions, 'retries'>): Promise<PostResult> {
  const reply = await deliver(json, { ...options, retries: 0 });
  return acknowledgement(reply, { schema_hash: claimedHash(json), withheld: [] }, options.token);
}
