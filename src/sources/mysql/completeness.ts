// information_schema skips a locked or damaged table with only a warning. Its absence would read as a drop.
import { SchemasnapError } from '../../common/errors.ts';
import type { Note } from '../../common/notes.ts';
import { quoted, visible } from '../../common/text.ts';
import { listNames } from '../selection.ts';
import type { RawTable } from '../types.ts';
import { locked } from './failures.ts';
import type { WarningRow } from './queries.ts';

const ER_LOCK_WAIT_TIMEOUT = 1205;
const ER_LOCK_DEADLOCK = 1213;
const ER_WARN_I_S_SKIPPED_TABLE = 1684;
const BUSY = new Set([ER_LOCK_WAIT_TIMEOUT, ER_LOCK_DEADLOCK, ER_WARN_I_S_SKIPPED_TABLE]);
const ER_VIEW_INVALID = 1356;
/** No right to a view's definer, or to a table, a column or a function that it uses. */
const DENIED = new Set([1045, 1142, 1143, 1370]);

/** Messages name a table as 'name', 'database.name' or './database/name.frm'. */
function isAbout([, , message]: WarningRow, { name }: RawTable): boolean {
  return new RegExp(`['\`./\\\\]${RegExp.escape(name)}(\\.\\w{3})?['\`]`, 'i').test(message);
}

function unreadable(table: RawTable | undefined, warning: WarningRow | undefined): SchemasnapError {
  const what = table ? `the table ${quoted(table.name)}` : 'a table';
  const why = warning
    ? `It says: ${visible(warning[2].replace(/\.$/, ''))}. Repair the table`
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

/**
 * Says why each of these views has no columns. A warning names a view that is broken for everyone. One that calls a stored
 * function is hidden only from a login without EXECUTE, which would then get another hash than the owner.
 */
export function explainViews(views: readonly RawTable[], warnings: readonly WarningRow[], partial?: boolean): Note[] {
  const denial = warnings.find(([, code]) => DENIED.has(code));
  const invalid = warnings.filter(([, code]) => code === ER_VIEW_INVALID);
  const hidden = denial ? views.filter((view) => !invalid.some((warning) => isAbout(warning, view))) : [];
  if (denial && hidden.length > 0 && !partial) {
    throw new SchemasnapError(
      'denied',
      'partial-access',
      `The server hides these views from this login, and they would read as dropped: ${listNames(hidden.map(({ name }) => name))}. It says: ${visible(denial[2])}. Ask for that right (for a function, GRANT EXECUTE). Or leave them out, with --exclude or --partial.`,
    );
  }
  return views.map((view) => ({
    reason: hidden.includes(view)
      ? 'The view is hidden: this login has no right to something that it uses'
      : 'The view is broken: it names a table, column or function that is gone',
    subject: view.name,
  }));
}
