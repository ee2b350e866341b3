import { redact } from '../../common/redact.ts';
import { visible } from '../../common/text.ts';
import { listNames } from '../selection.ts';
import type { Refusal } from './embedded.ts';
import { ScriptFault } from './fault.ts';
import type { Step } from './plan.ts';

export const UNDEFINED_OBJECT = /^(42704|42P01|42883|3F000)$/;

const MAX_MESSAGE_LENGTH = 300;
const MAY_HOLD_SECRET = /PASSWORD|SECRET|TOKEN|CONNECTION|OPTIONS/;
const OTHER_DIALECT = /`|\bGO\b|\[ DBO \]|\bAUTO_INCREMENT\b|\bENGINE =|^USE |^SET ANSI_/;
const USE_SERVER = 'load the script into a PostgreSQL server and use that as the source';

/** The server quotes the token or the value at fault, which may be a password or a customer's data. */
function withoutValues({ code = '', message }: Refusal, { outline }: Step): string {
  const near = / at or near "(.*)"$/s.exec(message);
  if (near) return /['$]/.test(near[1]!) || MAY_HOLD_SECRET.test(outline) ? message.slice(0, near.index) : message;
  return code.startsWith('22') ? message.replace(/".*"/s, '"…"') : redact(message);
}

function adviceFor({ code = '', message }: Refusal, { outline }: Step, missingExtensions: readonly string[]): string {
  if (code === '42601' && OTHER_DIALECT.test(outline))
    return "A .sql source must be in PostgreSQL's dialect. For SQL Server or MySQL, connect to the database.";
  if (message.endsWith('at or near ":"')) return "psql's variables are not supported. Write the value in.";
  if (code === '42601' && message.includes('\u00a0')) return 'Replace its no-break spaces with plain ones.';
  if (code === '58P01') return `A script has no access to files or programs. Remove this, or ${USE_SERVER}.`;
  if (missingExtensions.length > 0 && UNDEFINED_OBJECT.test(code))
    return `The embedded server lacks ${listNames(missingExtensions)}. If this needs that extension, ${USE_SERVER}.`;
  if (/^(0A|5|XX)/.test(code)) return `If it works elsewhere, ${USE_SERVER}.`;
  const advice = 'Correct the script: it must load into an empty PostgreSQL database.';
  return UNDEFINED_OBJECT.test(code)
    ? `${advice} If it is a dump of some tables or schemas only, dump the whole database, and narrow that with --include or --schema.`
    : advice;
}

export function explainRefusal(refusal: Refusal, step: Step, missingExtensions: readonly string[]): ScriptFault {
  const before = step.sql[Symbol.iterator]().take(Number(refusal.position ?? 1) - 1);
  const offset = before.reduce((sum, character) => sum + character.length, step.offset);
  const said = visible(withoutValues(refusal, step).slice(0, MAX_MESSAGE_LENGTH).replace(/\.$/, ''));
  return new ScriptFault(offset, `${said}. ${adviceFor(refusal, step, missingExtensions)}`);
}
