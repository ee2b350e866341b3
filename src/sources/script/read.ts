import { once } from 'node:events';
import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import { errorCode, SchemasnapError } from '../../common/errors.ts';
import type { RawSchema, ReadOptions } from '../types.ts';
import type { Outcome, Task } from './script-worker.ts';

const WORKER = new URL(`script-worker${extname(import.meta.url)}`, import.meta.url);

/** The embedded server can't be interrupted, so it runs in a thread that can be ended. */
export async function read(path: string, { schema, timeoutSeconds, onProgress }: ReadOptions): Promise<RawSchema> {
  onProgress?.(`Loading ${path} into the embedded PostgreSQL`);
  // The caller's own flags, such as --input-type, may not suit a worker.
  const worker = new Worker(WORKER, { workerData: { path, schema } satisfies Task, execArgv: [] });
  try {
    const signal = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));
    const [outcome] = (await once(worker, 'message', { signal })) as [Outcome];
    if ('raw' in outcome) return outcome.raw;
    throw new SchemasnapError(outcome.kind, outcome.code, outcome.message);
  } catch (error) {
    if (errorCode(error) === 'ERR_WORKER_OUT_OF_MEMORY')
      throw new SchemasnapError('input', 'too-large', `${path}: It needs too much memory. Dump it with --schema-only.`);
    if (errorCode(error) !== 'ABORT_ERR') throw error;
    const message = `${path}: It was still loading after ${timeoutSeconds} s. Look for an endless loop, or raise --timeout.`;
    throw new SchemasnapError('unavailable', 'timeout', message);
  } finally {
    void worker.terminate();
  }
}
