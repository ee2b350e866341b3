/** What a caller should do about a failure. The command line has one exit code for each. */
export type FailureKind = 'rejected' | 'input' | 'unavailable' | 'denied' | 'conflict';

/** A failure that a user can act on. Its message says what is wrong and what to do, and holds no secret. */
export class SchemasnapError extends Error {
  override readonly name: string = 'SchemasnapError';
  readonly kind: FailureKind;
  readonly code: string;

  constructor(kind: FailureKind, code: string, message: string) {
    super(message);
    this.kind = kind;
    this.code = code;
  }
}

/** The `code` of a system or driver error, or `''`. */
export function errorCode(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Runs `work`, and says which file or source any failure of it is about. */
export function about<T>(label: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof SchemasnapError) error.message = `${label}: ${error.message}`;
    throw error;
  }
}
