import { errorCode, errorMessage } from '../../common/errors.ts';

/** What `pg` and PGlite have in common. JSON goes in as text, since they encode other values differently. */
export interface Transaction {
  query<Row>(sql: string, values?: unknown[]): Promise<{ rows: Row[] }>;
  /** Several statements, with no parameters. */
  exec(sql: string): Promise<{ rows: unknown[] }[]>;
  /** Set when no other program can reach the database. It is new each time that the database is opened. */
  soleSession?: string;
}

export interface Database extends AsyncDisposable {
  /** Resolves only after the commit. If `work` throws, nothing of it stays. */
  transaction<Result>(work: (transaction: Transaction) => Promise<Result>): Promise<Result>;
}

/** The database failed, and not this program. `code` is the SQLSTATE, where there is one. */
export class StorageError extends Error {
  readonly code: string;

  constructor(cause: unknown) {
    super(errorMessage(cause) || errorCode(cause), { cause });
    this.code = errorCode(cause);
  }
}

export function failStorage(cause: unknown): never {
  throw new StorageError(cause);
}

const ADVISORY_LOCKS = { migration: 1, 'large-build': 2 };
const LOCK_SPACE = 0x73736e70;

/** Waits for every process's transaction that has taken the same turn. */
export async function takeTurn(transaction: Transaction, name: keyof typeof ADVISORY_LOCKS): Promise<void> {
  await transaction.exec(`SELECT pg_advisory_xact_lock(${LOCK_SPACE}, ${ADVISORY_LOCKS[name]})`);
}
