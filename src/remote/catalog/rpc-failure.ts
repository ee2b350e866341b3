// Tells PostgREST's failures apart. Of a reply, only the status and a well-formed code are ever shown.
import { SchemasnapError, type FailureKind } from '../../common/errors.ts';
import { failureKind, replyFields } from '../backend-failure.ts';
import type { Reply } from '../http.ts';

const PARAMETERS = { schema_snapshot: 'schema_name', run_query: 'query_text' };
export type Rpc = keyof typeof PARAMETERS;

const SHOWN_CODE = /^(PGRST[\dX]\d\d|(\d[\dA-Z]|F0|HV|P0|PT|XX)[\dA-Z]{3})$/;

type Meaning = [kind: FailureKind, code: string, advice: string];

const MEANINGS: Record<string, Meaning> = {
  '3F000': ['input', 'schema-not-found', "The schema doesn't exist. Check --schema, and its letter case."],
  PGRST106: ['input', 'schema-not-exposed', "Content-Profile must name the function's schema, which the API exposes."],
  PGRST125: [
    'input',
    'invalid-url',
    'The API has no such path. Check the URL: only on Supabase does it end in /rest/v1.',
  ],
  PGRST203: [
    'rejected',
    'rpc-failed',
    'Several functions have this name and parameter. Ask the DBA to drop all but one.',
  ],
  '57014': [
    'unavailable',
    'rpc-failed',
    "The server's statement_timeout ended it. Try again, or ask the DBA to raise it.",
  ],
};
const DENIED: Meaning = [
  'denied',
  'rpc-denied',
  'Check the token and the API key, and that their role may run the function and read the schema.',
];
const FAILING: Meaning = ['unavailable', 'rpc-failed', 'The server is failing for now. Try again later.'];
const FAILED: Meaning = ['rejected', 'rpc-failed', "The call was refused or failed. The server's log says why."];

/** Whether a text shows a call of exactly this function, in any schema. */
const shows = (text: unknown, rpc: Rpc): boolean =>
  typeof text === 'string' && new RegExp(`(^|[\\s."])${rpc}"?\\(`).test(text);

/** A 404 alone doesn't say: PostgREST also gives it when a function ran and missed a table or another function. */
export function isAbsent(reply: Reply, rpc: Rpc): boolean {
  if (reply.status !== 404) return false;
  const { code, message, hint } = replyFields(reply) ?? {};
  if (code === 'PGRST202') return !shows(hint, rpc);
  if (code === '42883') return shows(message, rpc);
  return typeof code !== 'string';
}

/** Explains a status other than 200 from a function that is not absent. */
export function rpcFailure(reply: Reply, rpc: Rpc): SchemasnapError {
  const given = replyFields(reply)?.code;
  const shown = typeof given === 'string' && SHOWN_CODE.test(given) ? given : '';
  const byStatus = { denied: DENIED, unavailable: FAILING }[failureKind(reply.status) as string] ?? FAILED;
  const [kind, code, advice]: Meaning =
    shown === 'PGRST202' && reply.status === 404
      ? [
          'rejected',
          'rpc-mismatch',
          `It exists with another parameter name. Ask the DBA to name it ${PARAMETERS[rpc]}.`,
        ]
      : (MEANINGS[shown] ?? byStatus);
  return new SchemasnapError(
    kind,
    code,
    `/rpc/${rpc} answered HTTP ${reply.status}${shown && ` (${shown})`}. ${advice}`,
  );
}
