// information_schema skips a locked or damaged table with only a warning. Its absence would read as a drop.
import { SchemasnapError } from '../../common/errors.ts';
import { quoted } from '../../common/text.ts';
import type { RawTable } from '../types.ts';
import { locked } from './failures.ts';
import type { WarningRow } from './queries.ts';

const ER_LOCK_WAIT_TIMEOUT = 1205;
const ER_LOCK_DEADLOCK = 1213;
const ER_WARN_I_S_SKIPPED_TABLE = 1684;
const BUSY = new Set([ER_LOCK_WAIT_TIMEOUT, ER_LOCK_DEADLOCK, ER_WARN_I_S_SKIPPED_TABLE]);

/** Messages name a table as 'name', 'database.name' or './database/name.frm'. */
function isAbout([, , message]: WarningRow, { name }: RawTable): boolean {
  return new RegExp(`['\`./\\\\]${RegExp.escape(name)}(\\.\\w{3})?['\`]`, 'i').test(message);
}

function unreadable(table: RawTable | undefined, warning: WarningRow | undefined): SchemasnapError {
  const what = table ? `the table ${quoted(table.name)}` : 'a table';
  const why = warning
    ? `It says: ${warning[2].replace(/\.$/, '')}. Repair the table`
    : 'If it is being changed, try again. If not, repair it';
  return new SchemasnapError(
    warning ? 'input' : 'unavailable',
    'unreadable-table',
    `The server can't describe ${what}. ${why}${table ? ', or leave it out with --exclude' : ''}.`,
  );
}

/** Fails unless the server described every selected table whole. `warnings` are those of the queries for each. */
export function checkComplete(
  tables: readonly RawTable[],
  warnings: { keys: WarningRow[]; columns: WarningRow[] },
  selected: ReadonlySet<string>,
): void {
  if ([...warnings.keys, ...warnings.columns].some(([, code]) => BUSY.has(code))) throw locked();

  // Views warn for many harmless reasons, so missing columns are the evidence here.
  const empty = tables.find(
    ({ kind, name, columns }) => kind === 'table' && columns.length === 0 && selected.has(name),
  );
  if (empty) {
    const cause = warnings.columns.find((warning) => isAbout(warning, empty));
    throw unreadable(empty, cause);
  }

  for (const warning of warnings.keys.filter(([level]) => level !== 'Note')) {
    const named = tables.filter((table) => isAbout(warning, table));
    const needed = named.find(({ kind, name }) => kind === 'table' && selected.has(name));
    if (needed || named.length === 0) throw unreadable(needed, warning);
  }
}
