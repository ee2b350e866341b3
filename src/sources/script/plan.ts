// Decides what to do with each statement. Nothing that could change the schema is ever passed over.
import { visible } from '../../common/text.ts';
import { ScriptFault } from './fault.ts';
import { splitScript, type Statement } from './split.ts';

/**
 * - `check`: only parsed, since it concerns the server and not the schema. A missing `;` still can't hide a statement.
 * - `clean`: a DROP before anything exists, as from `pg_dump --clean`. Its object may be missing.
 * - `control`: starts or ends a transaction or a savepoint.
 * - `rows`: stores literal data, and is needed only if something reads it.
 */
type Action = 'run' | 'check' | 'clean' | 'control' | 'rows' | 'connect';

export interface Step extends Statement {
  action: Action;
}

const anyOf = (...patterns: string[]): RegExp => new RegExp(`^(${patterns.join('|')}) `);

const SERVER_ONLY = anyOf(
  'GRANT|REVOKE|SECURITY LABEL|ALTER DEFAULT PRIVILEGES|ALTER SYSTEM',
  'VACUUM|ANALY[SZ]E|CLUSTER|CHECKPOINT|LISTEN|NOTIFY',
  '(CREATE|ALTER|DROP|COMMENT ON) (DATABASE|TABLESPACE|ROLE|USER|GROUP|PUBLICATION|SUBSCRIPTION|LARGE OBJECT)',
  'COMMENT ON EXTENSION',
  '(RE)?SET (SESSION |LOCAL )?(ROLE|SESSION AUTHORIZATION|NAMES|CLIENT_ENCODING|STANDARD_CONFORMING_STRINGS)',
  '(RE)?SET (SESSION |LOCAL )?(DEFAULT_TABLESPACE|DEFAULT_TABLE_ACCESS_METHOD|DEFAULT_TOAST_COMPRESSION|\\w+_TIMEOUT)',
);
const CONTROL = anyOf('BEGIN|START|COMMIT|END|ROLLBACK|ABORT|SAVEPOINT|RELEASE|SET TRANSACTION');
const DROPS = anyOf('DROP', 'ALTER (FOREIGN )?TABLE .* DROP (CONSTRAINT|DEFAULT|IDENTITY)');
/** pg_dump --clean replaces a view with this stand-in, to break a cycle before it drops it. */
const STAND_IN_VIEW = /^CREATE OR REPLACE VIEW .* AS SELECT NULL : : /;
const SETS_OPTION = anyOf('(RE)?SET', 'SELECT (PG_CATALOG \\. )?SET_CONFIG');

const DUMPED_CALL =
  /^SELECT (\* FROM )?(PG_CATALOG \. )?(SETVAL|LO_(CREATE|OPEN|CLOSE|UNLINK)|LOWRITE|PG_RESTORE_\w+_STATS) \([^()]*\) $/;
const REFRESH = /^REFRESH MATERIALIZED VIEW (\S+ \. )?\S+ $/;
const INSERT_HEAD = /^INSERT INTO (\S+ \. )?\S+ (\([^()]*\) )?(OVERRIDING SYSTEM VALUE )?(DEFAULT )?VALUES /;
const NOT_LITERAL = / (?!(NULL|TRUE|FALSE|DEFAULT|B|E|E\d+) )[A-Z_"\u0080-\uffff]/;
/** Code that could read rows, and make a table of what it finds. */
const READS_ROWS = anyOf('DO|CALL|EXECUTE|EXPLAIN|SELECT|VALUES|WITH|INSERT|UPDATE|DELETE|MERGE|COPY|\\(');
const REACTS_TO_ROWS = anyOf('CREATE (OR REPLACE )?(CONSTRAINT )?(TRIGGER|RULE)');
const COPIES_OUTSIDE = /^COPY .*(FROM|TO) (PROGRAM )?' (?!.*(FROM STDIN|TO STDOUT) )/;

const HARMLESS_COMMAND =
  /^\\((un)?restrict|(un)?set|q?echo|warn|pset|timing|encoding|conninfo|[agtx]|[dl]([a-zS]{0,3}))$/;
const MANUAL_COMMIT = /^\\(un)?set\s+AUTOCOMMIT\b(?!\s+'?on\b)/;

function isRows({ outline, rows }: Statement): boolean {
  if (rows !== undefined || DUMPED_CALL.test(outline) || REFRESH.test(outline)) return true;
  const head = INSERT_HEAD.exec(outline)?.[0];
  return (
    head !== undefined && !NOT_LITERAL.test(outline.slice(head.length - 1).replace(/ON CONFLICT DO NOTHING $/, ''))
  );
}

function commandAction({ outline, offset, sql }: Statement): Action | undefined {
  if (outline === '\\c' || outline === '\\connect') return 'connect';
  // A second backslash starts another command, and two of them start SQL.
  const isAlone = !sql.replace(/'[^']*'/g, '').includes('\\', 1);
  if (isAlone && HARMLESS_COMMAND.test(outline) && !MANUAL_COMMIT.test(sql)) return undefined;
  const advice = /^\\(ir?|include\w*)$/.test(outline)
    ? 'A script has no access to other files: join them into one.'
    : "Remove it if the schema doesn't depend on it, or else load the script with psql and use that database as the source.";
  throw new ScriptFault(offset, `This psql command, ${visible(outline.slice(0, 20))}, is not supported. ${advice}`);
}

function sqlAction(statement: Statement, isEmpty: boolean): Action {
  const { outline, offset } = statement;
  if (SERVER_ONLY.test(outline)) return 'check';
  if (CONTROL.test(outline)) return 'control';
  if (isRows(statement)) return 'rows';
  if (COPIES_OUTSIDE.test(outline)) {
    throw new ScriptFault(
      offset,
      'A script has no access to files or programs. Remove this COPY: rows are not needed.',
    );
  }
  return isEmpty && (DROPS.test(outline) || STAND_IN_VIEW.test(outline)) ? 'clean' : 'run';
}

export function planScript(text: string): Step[] {
  const steps: Step[] = [];
  let [isEmpty, hasRows, hasTriggers, needsRows] = [true, false, false, false];
  for (const statement of splitScript(text)) {
    const { outline } = statement;
    if (outline === '\\q' || outline === '\\quit') break;
    const action = outline[0] === '\\' ? commandAction(statement) : sqlAction(statement, isEmpty);
    if (action === undefined) continue;
    if (action === 'rows') {
      hasRows = true;
      needsRows ||= hasTriggers && /^(INSERT|COPY) /.test(outline);
    } else if (action === 'run' && !SETS_OPTION.test(outline)) {
      isEmpty = false;
      hasTriggers ||= REACTS_TO_ROWS.test(outline);
      needsRows ||= hasRows && READS_ROWS.test(outline);
    }
    // The outlines of a large dump's rows would double its memory.
    steps.push({ ...statement, action, outline: action === 'rows' ? '' : outline });
  }
  return needsRows ? steps : steps.filter(({ action }) => action !== 'rows');
}
