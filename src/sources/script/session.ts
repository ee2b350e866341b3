import type { EmbeddedServer, Refusal } from './embedded.ts';
import { explainRefusal, UNDEFINED_OBJECT } from './explain.ts';
import { ScriptFault } from './fault.ts';
import type { Step } from './plan.ts';
import { collationStandIn, standInFor } from './stand-ins.ts';

const MISSING_EXTENSION = /^extension "(.*)" is not available$/s;
const LATER_SEARCH_PATH = /^ALTER\s+DATABASE\s.*?\b(SET\s+search_path\b.*)/is;
const HAS_TABLES = `SELECT FROM pg_catalog.pg_class WHERE oid >= 16384 AND relkind IN ('r', 'p', 'f', 'v', 'm') LIMIT 1`;

/** Runs a script's steps as psql would with ON_ERROR_STOP, in one database. */
export class Session {
  /** Passed over, since their own objects are never declared, and whatever uses one fails. */
  readonly missingExtensions: string[] = [];
  readonly #server: EmbeddedServer;
  #database?: string;
  #searchPathOnConnect?: string;
  #transactionStart?: number;

  constructor(server: EmbeddedServer) {
    this.#server = server;
  }

  async take(step: Step): Promise<void> {
    const refusal = await this.#attempt(step);
    if (refusal && !this.#excuses(step, refusal)) throw explainRefusal(refusal, step, this.missingExtensions);
    this.#transactionStart = this.#server.db.isInTransaction() ? (this.#transactionStart ?? step.offset) : undefined;
  }

  /** A server would roll back what is not committed, which is hardly what the script means. */
  end(): void {
    if (this.#transactionStart === undefined) return;
    throw new ScriptFault(
      this.#transactionStart,
      'This transaction never ends. Add a COMMIT, or check that the file is whole.',
    );
  }

  async #attempt(step: Step): Promise<Refusal | undefined> {
    const { action, sql, rows } = step;
    if (action === 'connect') return this.#connect(step);
    if (action === 'control') return this.#server.run(sql);
    if (action === 'check') {
      this.#searchPathOnConnect = LATER_SEARCH_PATH.exec(sql)?.[1] ?? this.#searchPathOnConnect;
      return this.#server.parse(sql);
    }
    if (rows !== undefined)
      return this.#run(sql.replace(/\bFROM\s+stdin\b/i, () => `FROM ${this.#server.storeRows(rows)}`));

    for (;;) {
      const refusal = await this.#run(sql);
      if (!refusal) return undefined;
      const instead = collationStandIn(step, refusal);
      if (instead !== undefined) return this.#run(instead);
      // A stand-in that is already there fails, which ends this loop.
      const standIn = action === 'clean' ? undefined : standInFor(refusal);
      if (standIn === undefined || (await this.#run(standIn))) return refusal;
    }
  }

  /** A failure leaves the script's transaction usable, so that the statement can be tried again. */
  async #run(sql: string): Promise<Refusal | undefined> {
    if (this.#transactionStart === undefined) return this.#server.run(sql);
    await this.#server.run('SAVEPOINT schemasnap');
    const refusal = await this.#server.run(sql);
    await this.#server.run(`${refusal ? 'ROLLBACK TO schemasnap; ' : ''}RELEASE schemasnap`);
    return refusal;
  }

  #excuses({ action, outline }: Step, { code = '', message }: Refusal): boolean {
    if (action === 'clean') return UNDEFINED_OBJECT.test(code);
    // pg_dump --schema=public writes this, though every new database has it.
    if (/^CREATE SCHEMA \S+ (AUTHORIZATION \S+ )?$/.test(outline)) return message === 'schema "public" already exists';
    // A setting of another release.
    if (/^(RE)?SET /.test(outline)) return code === '42704';
    const extension = outline.startsWith('CREATE EXTENSION ') ? MISSING_EXTENSION.exec(message)?.[1] : undefined;
    if (extension !== undefined) this.missingExtensions.push(extension);
    return extension !== undefined;
  }

  async #connect({ sql, offset }: Step): Promise<Refusal | undefined> {
    this.end();
    const target = sql.replace(/^\S+\s*(-reuse-previous=\S+\s*)?|[\s;]+$/g, '');
    const isSame = target === this.#database || /^(-(\s|$)|$)/.test(target);
    if (!isSame && (await this.#server.db.query(HAS_TABLES)).rows.length > 0) {
      throw new ScriptFault(offset, 'The script goes on to a second database. Give one only, as pg_dump writes it.');
    }
    if (!isSame) this.#database = target;
    return this.#server.run(`RESET ALL; DISCARD TEMP; ${this.#searchPathOnConnect ?? ''}`);
  }
}
