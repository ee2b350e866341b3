// PostgreSQL compiled to WebAssembly. Its files are in memory, and it can start no program.
import { PGlite, protocol, type Extension, type Extensions } from '@electric-sql/pglite';
import { INITDB_OPTIONS, savedFolder } from './data-folder.ts';

/** The server's own error, or one in its form. */
export interface Refusal {
  code?: string;
  message: string;
  /** Counts characters of the statement, from 1. */
  position?: string;
}

interface MemoryFiles {
  unlink(path: string): void;
  writeFile(path: string, content: Uint8Array): void;
}

const NAMED_EXTENSION = /\bCREATE\s+EXTENSION\s+(?:IF\s+NOT\s+EXISTS\s+)?"?([\w-]+)/gi;
const ALSO_NEEDED: Record<string, string> = {
  earthdistance: 'cube',
  autoinc: 'moddatetime',
  insert_username: 'moddatetime',
};
const ROWS_FILE = '/tmp/rows';
const SETTINGS = ['shared_buffers=32MB', 'wal_level=minimal', 'max_wal_senders=0', 'max_locks_per_transaction=1024'];

async function loadExtensions(sql: string): Promise<Extensions> {
  const names = new Set(sql.matchAll(NAMED_EXTENSION).map(([, name]) => name!.toLowerCase().replaceAll('-', '_')));
  for (const [name, other] of Object.entries(ALSO_NEEDED)) if (names.has(name)) names.add(other);
  const extensions: Extensions = {};
  for (const name of names) {
    // The server itself reports one that PGlite lacks.
    const bundle = (await import(`@electric-sql/pglite/contrib/${name}`).catch(() => {})) as Record<string, Extension>;
    if (bundle) extensions[name] = bundle[name]!;
  }
  return extensions;
}

export class EmbeddedServer {
  readonly db: PGlite;
  readonly #files: MemoryFiles;
  #triedProgram = false;

  /** Starts an empty server that has the extensions which `sql` names. */
  static async start(sql: string): Promise<EmbeddedServer> {
    const db = await PGlite.create({
      extensions: await loadExtensions(sql),
      loadDataDir: savedFolder(),
      initDbStartParams: INITDB_OPTIONS,
      startParams: [...PGlite.defaultStartParams, ...SETTINGS.flatMap((setting) => ['-c', setting])],
    });
    return new EmbeddedServer(db);
  }

  private constructor(db: PGlite) {
    this.db = db;
    // The one library that opens connections.
    this.#files = db.Module.FS as MemoryFiles;
    this.#files.unlink(`${PGlite.paths.PG_ROOT}/lib/postgresql/libpqwalreceiver.so`);
    // PGlite's own refusal is an exception that it then swallows. A null stream is an ordinary error.
    db.handleExternalCmd = () => {
      this.#triedProgram = true;
      return 0;
    };
  }

  /** Runs one statement, and drops any rows that it returns. */
  run(sql: string): Promise<Refusal | undefined> {
    return this.#send(protocol.serialize.query(sql), 'commandComplete');
  }

  /** Checks a statement's syntax without running it. */
  parse(text: string): Promise<Refusal | undefined> {
    return this.#send(Buffer.concat([protocol.serialize.parse({ text }), protocol.serialize.sync()]), 'parseComplete');
  }

  /** Stores COPY's rows in the server's memory, and gives the SQL string that names them. */
  storeRows(rows: string): string {
    this.#files.writeFile(ROWS_FILE, Buffer.from(rows));
    return `'${ROWS_FILE}'`;
  }

  async #send(request: Uint8Array, success: string): Promise<Refusal | undefined> {
    this.#triedProgram = false;
    const parser = new protocol.Parser();
    let [refusal, hasSucceeded]: [Refusal | undefined, boolean] = [undefined, false];
    await this.db.execProtocolRawStream(request, {
      syncToFs: false,
      onRawData: (bytes) =>
        parser.parse(bytes.slice(), (message) => {
          if (message.name === 'error') refusal ??= message as unknown as Refusal;
          hasSucceeded ||= message.name === success;
        }),
    });
    if (this.#triedProgram) return { code: '58P01', message: 'this statement starts a program' };
    // PGlite says nothing when WebAssembly traps or runs out of stack.
    return refusal ?? (hasSucceeded ? undefined : { code: 'XX000', message: 'the embedded server failed here' });
  }
}
