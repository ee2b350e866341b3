import { SchemasnapError, type FailureKind } from '../../common/errors.ts';
import { grouped } from '../../common/text.ts';
import type { Declaration } from '../../declaration/types.ts';
import type { Finding } from '../../declaration/validation/findings.ts';
import type { Refusal } from '../../declaration/withhold.ts';

const MAX_LISTED = 20;

/** What `post --json` prints. */
export interface PostResult {
  /** `accepted` and `unchanged` are the backend's own words. */
  status: 'accepted' | 'unchanged' | 'skipped' | 'dry-run' | 'refused' | 'denied' | 'conflict' | 'failed';
  /** `null` when nothing was sent. */
  http_status: number | null;
  schema_hash: string | null;
  schema_version: number | null;
  change_kind: string | null;
  withheld: Refusal[];
  /** What a dry run would send. */
  declaration?: Declaration;
  /** Why nothing was sent. */
  findings?: Finding[];
  /** What a backend refused, and was not withheld. */
  refused?: Refusal[];
}

const FAILED_STATUS: Record<FailureKind, PostResult['status']> = {
  rejected: 'refused',
  denied: 'denied',
  conflict: 'conflict',
  unavailable: 'failed',
  input: 'failed',
};

export function postResult(status: PostResult['status'], known: Partial<PostResult>): PostResult {
  return {
    status,
    http_status: null,
    schema_hash: null,
    schema_version: null,
    change_kind: null,
    withheld: [],
    ...known,
  };
}

/** A declaration that was not accepted, by the backend or by the checks before it. */
export class PostError extends SchemasnapError {
  override readonly name: string = 'PostError';
  readonly result: PostResult;

  constructor(kind: FailureKind, code: string, message: string, known: Partial<PostResult>) {
    super(kind, code, message);
    this.result = postResult(FAILED_STATUS[kind], known);
  }
}

/** The first items, an indented line each, to end a message with. */
export function listed<Item>(items: readonly Item[], line: (item: Item) => string): string {
  const more = items.length > MAX_LISTED ? [`and ${grouped(items.length - MAX_LISTED)} more`] : [];
  return [...items.slice(0, MAX_LISTED).map(line), ...more].map((text) => `\n  ${text}`).join('');
}
