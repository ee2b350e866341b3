import { parentPort, workerData } from 'node:worker_threads';
import { SchemasnapError } from '../../common/errors.ts';
import type { RawSchema } from '../types.ts';
import { loadScript } from './load.ts';

export interface Task {
  path: string;
  schema?: string;
}

/** An error loses its class and fields between threads. */
export type Outcome = { raw: RawSchema } | Pick<SchemasnapError, 'kind' | 'code' | 'message'>;

// A script could write a library of its own and load it, and PGlite's loader evaluates any JavaScript that one carries.
Object.defineProperty(globalThis, 'eval', { value: undefined });

const { path, schema } = workerData as Task;
const outcome = await loadScript(path, schema).then(
  (raw): Outcome => ({ raw }),
  (error: unknown): Outcome => {
    if (!(error instanceof SchemasnapError)) throw error;
    return { kind: error.kind, code: error.code, message: error.message };
  },
);
parentPort!.postMessage(outcome);
