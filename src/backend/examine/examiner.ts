import type { Layout } from '../../declaration/layout.ts';
import { parseDeclaration } from '../../declaration/parse.ts';
import type { Declaration } from '../../declaration/types.ts';
import { HttpFailure } from '../failure.ts';
import type { WithheldCount } from '../types.ts';
import { BOUNDS, type Bounds } from './judge-bounds.ts';
import { createJudgeProcess } from './judge-process.ts';
import type { Summary } from './judge.ts';
import { splitBody, type SplitBody } from './split-body.ts';

const MAX_REMEMBERED = 2000;

export interface Submission extends Summary {
  /** Parsed on demand: most redeliveries need only the hash. */
  declaration(): Declaration;
}

export interface Examiner extends Disposable {
  /** Throws the `HttpFailure` of a body that is not a valid declaration for this venue. */
  examine(body: Uint8Array, venueId: string): Promise<Submission>;
}

export function createExaminer(layout: Layout, bounds: Partial<Bounds> = {}): Examiner {
  const judge = createJudgeProcess({ ...BOUNDS, ...bounds });
  let queue: Promise<unknown> = Promise.resolve();
  // A redelivery repeats the bytes of its tables, and validating them again would be most of its cost.
  // No answer depends on this.
  const validShapes = new Map<string, WithheldCount[]>();

  function recall(split: SplitBody | undefined, venueId: string): Summary | undefined {
    if (split?.envelope.venue_id !== venueId) return undefined;
    const withheld = validShapes.get(split.shapeKey);
    return withheld && { hash: split.envelope.schema_hash, agentVersion: split.envelope.agent_version, withheld };
  }

  async function validate(body: Uint8Array, venueId: string, split: SplitBody | undefined): Promise<Summary> {
    const verdict = await judge.ask({ body, venueId, layout });
    if ('status' in verdict) {
      const { code, message } = verdict.body.error;
      throw Object.assign(new HttpFailure(verdict.status, code, message), verdict);
    }
    if (split && verdict.isExact) validShapes.set(split.shapeKey, verdict.summary.withheld);
    if (validShapes.size > MAX_REMEMBERED) validShapes.delete(validShapes.keys().next().value!);
    return verdict.summary;
  }

  function inTurn(work: () => Summary | Promise<Summary>): Promise<Summary> {
    const result = queue.then(work);
    queue = result.catch(() => {});
    return result;
  }

  return {
    async examine(body, venueId) {
      const split = splitBody(body, layout);
      const summary =
        recall(split, venueId) ?? (await inTurn(() => recall(split, venueId) ?? validate(body, venueId, split)));
      let declaration: Declaration | undefined;
      return { ...summary, declaration: () => (declaration ??= parseDeclaration(body)) };
    },
    [Symbol.dispose]: () => judge[Symbol.dispose](),
  };
}
