import { setTimeout as sleep } from 'node:timers/promises';
import { failureKind } from './backend-failure.ts';
import { isPassing } from './exchange-failure.ts';
import type { Reply } from './http.ts';

export const DEFAULT_RETRIES = 3;
const FIRST_DELAY_SECONDS = 0.5;
const MAX_BACKOFF_SECONDS = 30;
const MAX_RETRY_AFTER_SECONDS = 120;

/** What `Retry-After` asks for, or 0. A date counts from the server's own clock, since a till's is often wrong. */
export function retryAfterSeconds({ headers }: Pick<Reply, 'headers'>): number {
  const value = headers['retry-after'] ?? '';
  if (/^\d+$/.test(value)) return Number(value);
  const now = Date.parse(headers.date ?? '') || Date.now();
  return Math.max(Math.ceil((Date.parse(value) - now) / 1000) || 0, 0);
}

/** Between half and all of a delay that doubles, so that tills cut off together don't come back together. */
export function backoffSeconds(retriesMade: number): number {
  return (Math.min(FIRST_DELAY_SECONDS * 2 ** retriesMade, MAX_BACKOFF_SECONDS) * (1 + Math.random())) / 2;
}

/** Repeats an exchange while it fails for now. The last reply or error stands. */
export async function withRetries(
  exchange: () => Promise<Reply>,
  retries: number,
  onProgress?: (message: string) => void,
): Promise<Reply> {
  for (let made = 0; ; made++) {
    let cause: string;
    let seconds = backoffSeconds(made);
    try {
      const reply = await exchange();
      const asked = retryAfterSeconds(reply);
      if (made >= retries || failureKind(reply.status) !== 'unavailable' || asked > MAX_RETRY_AFTER_SECONDS)
        return reply;
      cause = `The backend answered HTTP ${reply.status}.`;
      seconds += asked;
    } catch (error) {
      if (made >= retries || !isPassing(error)) throw error;
      cause = error.code === 'timeout' ? 'The backend gave no answer in time.' : "The backend can't be reached.";
    }
    onProgress?.(`${cause} Retry ${made + 1} of ${retries} is in ${seconds.toFixed(1)} s.`);
    await sleep(seconds * 1000);
  }
}
