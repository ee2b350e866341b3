import { errorMessage } from '../../common/errors.ts';
import type { Layout } from '../../declaration/layout.ts';
import { HttpFailure } from '../failure.ts';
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

// It ends with the backend, which still needs it after a signal to their group, for the requests under way.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
process.on('message', (task: Task) => process.send!(verdictOn(task)));
