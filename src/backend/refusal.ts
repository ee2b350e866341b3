// How findings become a 400 or a 422. Every list and name is bounded, since the sender chooses them.
import { counted, visible } from '../common/text.ts';
import { LIMITS } from '../declaration/limits.ts';
import { toRefusals, type Finding, type FindingCode } from '../declaration/validation/findings.ts';
import type { Refusal } from '../declaration/withhold.ts';
import { HttpFailure } from './failure.ts';
import type { FailureBody } from './types.ts';

const UNREADABLE: readonly FindingCode[] = ['invalid-encoding', 'malformed-json', 'trailing-data', 'unknown-field'];
const MAX_FINDINGS = 100;
const MAX_RECORDED = 200;
const MAX_SHOWN_LENGTH = 200;
// An agent withholds only once, so it needs the whole list, up to the third at which it gives up.
const MAX_REFUSED = LIMITS.tables + Math.ceil(LIMITS.columns / 3);

const shown = (text: string): string => visible(text.slice(0, MAX_SHOWN_LENGTH));

function listed(findings: readonly Finding[]): Finding[] {
  return findings.slice(0, MAX_FINDINGS).map(({ path, table, column, ...rest }) => ({
    ...rest,
    path: shown(path),
    table: table && shown(table),
    column: column && shown(column),
  }));
}

function prose({ path, message }: Finding, findings: readonly Finding[]): string {
  const others =
    findings.length > 1 ? ` "schemasnap validate" lists ${counted(findings.length - 1, 'more fault')}.` : '';
  return `${path && `At ${shown(path)}: `}${message}${others}`;
}

/** A 422, with what the admin status keeps of it. */
function unprocessable(
  hash: string | undefined,
  code: string,
  message: string,
  lists: Omit<FailureBody, 'error'>,
): HttpFailure {
  const { refused = [] } = lists;
  const failure = new HttpFailure(422, code, message, lists);
  failure.record = {
    schema_hash: hash !== undefined && /^[0-9a-f]{64}$/.test(hash) ? hash : null,
    code,
    message: visible(message),
    refused: refused
      .slice(0, MAX_RECORDED)
      .map(({ table, column, reason }) => ({ table: shown(table), column: shown(column), reason: visible(reason) })),
    refused_count: refused.length,
  };
  return failure;
}

/** The 400 for findings that leave the body unreadable, if there are any. */
export function unreadable(findings: readonly Finding[]): HttpFailure | undefined {
  const cause = findings.find(({ code }) => UNREADABLE.includes(code));
  return cause && new HttpFailure(400, cause.code, prose(cause, findings), { findings: listed(findings) });
}

/** One refusal per object, with whole tables first and nothing more about their columns. */
function distinct(refusals: readonly Refusal[]): Refusal[] {
  const byTable = new Map<string, Map<string, Refusal>>();
  for (const refusal of refusals)
    byTable.getOrInsertComputed(refusal.table, () => new Map()).getOrInsert(refusal.column, refusal);
  const tables = [...byTable.values()];
  return [
    ...tables.flatMap((objects) => objects.get('') ?? []),
    ...tables.flatMap((objects) => (objects.has('') ? [] : [...objects.values()])),
  ];
}

/** The 422 for the validator's findings, together with the objects that the mirror can't hold. */
export function refuse(hash: string | undefined, findings: readonly Finding[], unmirrorable: Refusal[]): HttpFailure {
  const terminal = findings.find(({ level }) => level === 'document');
  if (terminal) return unprocessable(hash, terminal.code, prose(terminal, findings), { findings: listed(findings) });

  const refused = distinct([...toRefusals(findings), ...unmirrorable]);
  const message = `${counted(refused.length, 'table or column is', 'tables or columns are')} refused. Withhold what "refused" lists, and declare again.`;
  return unprocessable(hash, 'objects-refused', message, {
    ...(findings.length > 0 && { findings: listed(findings) }),
    refused: refused.slice(0, MAX_REFUSED),
  });
}
