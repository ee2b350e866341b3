import { runInNewContext } from 'node:vm';
import { errorMessage } from '../../common/errors.ts';
import type { Layout } from '../../declaration/layout.ts';
import { HttpFailure } from '../failure.ts';
import { OUT_OF_TIME } from './judge-bounds.ts';
import { judge, type Summary } from './judge.ts';
import { splitsExactly } from './split-body.ts';

export interface Task {
  body: Uint8Array;
  venueId: string;
  layout: Layout;
}

export type Verdict = { summary: Summary; isExact: boolean } | Pick<HttpFailure, 'status' | 'body' | 'record'>;

function verdictOn({ body, venueId, layout }: Task): Verdict {
  try {
    return { summary: judge(body, venueId, layout), isExact: splitsExactly(body) };
  } catch (error) {
    const {
      status,
      body: reply,
      record,
    } = error instanceof HttpFailure
      ? error
      : new HttpFailure(500, 'validator-failed', `The validator failed: ${errorMessage(error)}`);
    return { status, body: reply, record };
  }
}

/** The deadline is kept here, so that it also ends a judge whose backend was killed. */
function inTime(task: Task): Verdict {
  const timeout = Number(process.argv[2]) * 1000;
  const before = process.cpuUsage();
  try {
    return runInNewContext('work()', { work: () => verdictOn(task) }, { timeout }) as Verdict;
  } catch {
    // On a machine that was busy or asleep, the body is not at fault.
    process.exit(process.cpuUsage(before).user / 1000 > timeout / 4 ? OUT_OF_TIME : 1);
  }
}

// It ends with the backend, which still needs it after a signal to their group, for the requests under way.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
process.on('message', (task: Task) => process.send!(inTime(task)));
