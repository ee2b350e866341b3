import type { FailureBody, RefusalDetails } from './types.ts';

/** An answer other than 2xx. Thrown inside a transaction, it also undoes the work. */
export class HttpFailure extends Error {
  readonly status: number;
  readonly body: FailureBody;
  readonly headers: Record<string, string> = {};
  /** Set on a failure that the admin should see. */
  record?: RefusalDetails;

  constructor(status: number, code: string, message: string, lists: Omit<FailureBody, 'error'> = {}) {
    super(message);
    this.status = status;
    this.body = { error: { code, message }, ...lists };
  }

  withHeader(name: string, value: string): this {
    this.headers[name] = value;
    return this;
  }
}
