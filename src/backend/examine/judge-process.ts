// A process with bounded heap and time, so that no body can stall or end the backend: JSON.parse alone can fill a
// gigabyte from a body within the limit. A thread would not do, since V8 then aborts the whole process.
import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { extname } from 'node:path';
import { HttpFailure } from '../failure.ts';
import { OUT_OF_TIME, type Bounds } from './judge-bounds.ts';
import type { Task, Verdict } from './judge-worker.ts';

const WORKER = new URL(`judge-worker${extname(import.meta.url)}`, import.meta.url);
const WINDOWS_ABORT = 134;

export interface JudgeProcess extends Disposable {
  /** One task at a time. */
  ask(task: Task): Promise<Verdict>;
}

function failureOf({ signalCode, exitCode }: ChildProcess): HttpFailure {
  return signalCode === 'SIGABRT' || exitCode === WINDOWS_ABORT || exitCode === OUT_OF_TIME
    ? new HttpFailure(
        413,
        'too-large',
        'The body takes too much memory or time to check. Check that it is a declaration.',
      )
    : new HttpFailure(
        503,
        'validator-stopped',
        `The backend's validator ended (${signalCode ?? exitCode}). Try again shortly.`,
      );
}

/** It starts when first asked, and again after it has ended. */
export function createJudgeProcess({ heapMebibytes, seconds }: Bounds): JudgeProcess {
  let child: ChildProcess | undefined;
  return {
    async ask(task) {
      if (!child?.connected || (child.signalCode ?? child.exitCode) !== null) {
        const execArgv = [`--max-old-space-size=${heapMebibytes}`];
        child = fork(WORKER, [String(seconds)], { execArgv, serialization: 'advanced', stdio: 'ignore' });
      }
      const asked = child;
      using stack = new DisposableStack();
      const { signal } = stack.adopt(new AbortController(), (controller) => controller.abort());
      // If the write fails, the exit says why.
      asked.send(task, () => {});
      const [verdict] = await Promise.race([
        once(asked, 'message', { signal }),
        once(asked, 'exit', { signal }).then(() => Promise.reject(failureOf(asked))),
      ]);
      return verdict as Verdict;
    },
    [Symbol.dispose]: () => child?.kill('SIGKILL'),
  };
}
