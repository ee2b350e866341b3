// The only code that changes a mirror. It adds, and does nothing else.
import { randomUUID } from 'node:crypto';
import { normalize } from '../../declaration/normalize.ts';
import type { Declaration, Table } from '../../declaration/types.ts';
import type { Refusal } from '../../declaration/withhold.ts';
import { identifier } from '../../sources/postgresql/queries.ts';
import type { RawTable } from '../../sources/types.ts';
import { refuse } from '../refusal.ts';
import { StorageError, takeTurn, type Transaction } from '../storage/database.ts';
import { hasKey, MIRROR_TYPES, replicationKey } from './plan.ts';
import { readMirror } from './read.ts';

// A new table holds about six locks until the commit. A server has 64 for each connection, pooled, so one build of 500
// tables fits, and several at once don't.
const SMALL_BUILD_TABLES = 10;
// SQLSTATEs that trying again won't cure: a duplicate value, a taken name, a limit. A missing privilege is not one.
const IS_PERMANENT = /^(23|42(?!501)|54)/;

interface Additions {
  table: Table;
  columns?: string;
  key?: string;
}

function additionsFor(schema: string, table: Table, existing: RawTable | undefined): Additions {
  const target = `${identifier(schema)}.${identifier(table.name)}`;
  const present = new Set(existing?.columns.map(({ name }) => name));
  const missing = table.columns
    .filter(({ name }) => !present.has(name))
    .map(({ name, type }) => `${identifier(name)} ${MIRROR_TYPES[type]}`);

  const additions: Additions = { table };
  if (!existing) additions.columns = `CREATE TABLE ${target} (${missing.join(', ')})`;
  else if (missing.length > 0) additions.columns = `ALTER TABLE ${target} ADD ${missing.join(', ADD ')}`;

  const key = replicationKey(table);
  if (key && !(existing && hasKey(existing, key))) {
    // Indexes share their names with tables, and no canonical name has a capital. A primary key would forbid NULL.
    const name = identifier(`Key_${randomUUID().replaceAll('-', '')}`);
    additions.key = `ALTER TABLE ${target} ADD CONSTRAINT ${name} UNIQUE (${key.map(identifier).join(', ')})`;
  }
  return additions;
}

/** Runs a statement, or undoes it and gives PostgreSQL's reason when it can never work. */
async function attempt(transaction: Transaction, statement: string): Promise<string | undefined> {
  try {
    await transaction.exec(`SAVEPOINT attempt; ${statement}; RELEASE attempt`);
    return undefined;
  } catch (error) {
    if (!(error instanceof StorageError) || !IS_PERMANENT.test(error.code)) throw error;
    await transaction.exec('ROLLBACK TO attempt; RELEASE attempt');
    return error.message;
  }
}

/** Adds what the mirror lacks, and tells whether it lacked anything. Throws a 422 for tables that it can't hold. */
export async function extendMirror(
  transaction: Transaction,
  schema: string,
  declaration: Declaration,
): Promise<boolean> {
  const mirror = await readMirror(transaction, schema);
  const work = normalize(declaration)
    .tables.map((table) => additionsFor(schema, table, mirror.get(table.name)))
    .filter(({ columns, key }) => columns ?? key);
  if (work.length > SMALL_BUILD_TABLES) await takeTurn(transaction, 'large-build');
  if (mirror.size === 0) await transaction.exec(`CREATE SCHEMA IF NOT EXISTS ${identifier(schema)}`);

  const refusals: Refusal[] = [];
  for (const { table, columns, key } of work) {
    const fault = columns && (await attempt(transaction, columns));
    if (fault) {
      const reason = `PostgreSQL can't hold the table in the mirror: ${fault}. Withhold it, or rename it in a scheme.`;
      refusals.push({ table: table.name, column: '', reason });
    }
    // Rows already there may break a new key. The shape is still true, and the status shows the key as missing.
    else if (key) await attempt(transaction, key);
  }
  if (refusals.length > 0) throw refuse(declaration.schema_hash, [], refusals);
  return work.length > 0;
}
