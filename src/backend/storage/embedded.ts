import { randomUUID } from 'node:crypto';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { setImmediate } from 'node:timers/promises';
import type { PGlite } from '@electric-sql/pglite';
import { errorMessage, SchemasnapError } from '../../common/errors.ts';
import { fileFailure } from '../../files/errors.ts';
import { failStorage, StorageError, type Database, type Transaction } from './database.ts';
import { openDurably } from './durable.ts';
import { makeDataFolder } from './folder.ts';

const CHECKPOINT_MILLISECONDS = 60_000;
const SQLITE_BUSY = 5;

/** SQLite is Node's one way to a file lock, which the system releases however the process ends. */
function lockFolder(folder: string): Disposable {
  const path = join(folder, 'lock');
  try {
    const lock = new DatabaseSync(path);
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return lock;
  } catch (error) {
    if ((error as { errcode?: number }).errcode !== SQLITE_BUSY) throw fileFailure(error, path, 'write');
    throw new SchemasnapError(
      'unavailable',
      'data-in-use',
      `Another "schemasnap serve" is using ${folder}. Stop it, or give this one its own --data. To run several together, use --database.`,
    );
  }
}

async function start(folder: string): Promise<PGlite> {
  const cluster = join(folder, 'postgresql');
  // A first start that was cut short leaves half a cluster, with nothing of ours in it.
  const marker = join(folder, 'initializing');
  try {
    if (existsSync(marker)) rmSync(cluster, { recursive: true, force: true });
    if (!existsSync(cluster)) writeFileSync(marker, '');
    const embedded = await openDurably(cluster);
    rmSync(marker, { force: true });
    return embedded;
  } catch (error) {
    throw new SchemasnapError(
      'input',
      'unreadable-data',
      `The database in ${folder} doesn't start (${errorMessage(error)}). Check its permissions and the free space, restore it from a backup, or choose another --data.`,
    );
  }
}

/** PGlite runs on this thread, so sockets get a turn before each transaction and between the scripts of a build. */
async function inTransaction<Result>(
  embedded: PGlite,
  soleSession: string,
  work: (transaction: Transaction) => Promise<Result>,
): Promise<Result> {
  let isWorking = false;
  try {
    return await embedded.transaction(async (inner) => {
      await setImmediate();
      isWorking = true;
      const result = await work({
        soleSession,
        query: <Row>(sql: string, values?: unknown[]) => inner.query<Row>(sql, values).catch(failStorage),
        exec: (sql) => setImmediate().then(() => inner.exec(sql).catch(failStorage)),
      });
      isWorking = false;
      return result;
    });
  } catch (error) {
    throw isWorking ? error : new StorageError(error);
  }
}

export async function openEmbedded(folder: string): Promise<Database> {
  makeDataFolder(folder);
  await using stack = new AsyncDisposableStack();
  stack.use(lockFolder(folder));
  const embedded = stack.use(await start(folder));
  // PGlite has no background processes, and without a checkpoint its write-ahead log only grows.
  stack.use(setInterval(() => void embedded.exec('CHECKPOINT').catch(() => {}), CHECKPOINT_MILLISECONDS).unref());

  const session = randomUUID();
  const resources = stack.move();
  return {
    transaction: (work) => inTransaction(embedded, session, work),
    [Symbol.asyncDispose]: () => resources.disposeAsync(),
  };
}
