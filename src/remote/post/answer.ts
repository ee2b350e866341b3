// Reads a backend's answer to a declaration, as §3's table has it.
import { isRecord } from '../../common/json.ts';
import { counted } from '../../common/text.ts';
import type { Refusal } from '../../declaration/withhold.ts';
import { backendMessage, backendText, failureKind, replyFields } from '../backend-failure.ts';
import type { Reply } from '../http.ts';
import { retryAfterSeconds } from '../retry.ts';
import { listed, PostError, postResult, type PostResult } from './result.ts';
import { describeRefusal } from './withholding.ts';

/** What was sent, as a result tells it. */
export type Sent = Pick<PostResult, 'schema_hash' | 'withheld'>;

type Meaning = [code: string, what: string, advice: string];

const STOP_ROWS = 'Deliver no rows under this schema until it is accepted.';
const NO_ROUTE: Meaning = ['no-such-route', 'has no POST /v1/sync/schema', 'Check --url.'];
const NO_TOKEN: Meaning = [
  'unauthenticated',
  'wants a device token, and none was given',
  'Give it in --token-file or SCHEMASNAP_TOKEN.',
];
const FAILING: Meaning = ['backend-unavailable', 'is failing for now', 'Keep the data, and try again later.'];
const UNEXPECTED: Meaning = ['unexpected-status', 'gave a status that the contract has no place for', 'Check --url.'];

const MEANINGS: Record<number, Meaning> = {
  400: ['malformed', "can't read the declaration", `"schemasnap validate" checks it offline. ${STOP_ROWS}`],
  401: ['unauthenticated', 'knows no such device token', 'Give the right one in --token-file or SCHEMASNAP_TOKEN.'],
  403: ['forbidden', 'forbids this', 'Check that the venue (--venue-id) is the one that the token was issued for.'],
  404: NO_ROUTE,
  405: NO_ROUTE,
  409: [
    'conflict',
    'holds a shape that conflicts with this one',
    'Keep the data, and check that all devices read one database. "schemasnap status" shows how they differ.',
  ],
  413: [
    'too-large',
    'finds the body too large',
    `Try --gzip, or declare less with --exclude or --scheme. ${STOP_ROWS}`,
  ],
  415: ['unsupported-media', "doesn't take this type or encoding", `If you gave --gzip, drop it. ${STOP_ROWS}`],
  422: [
    'refused',
    'refused the declaration',
    `If it disputes the digest, "schemasnap verify" on a payload that it accepted finds its --layout. ${STOP_ROWS}`,
  ],
};

const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const asText = (value: unknown): string => (typeof value === 'string' ? value : '');

/** A 422's list, with its names as they came. One malformed entry voids it, lest the wrong thing be withheld. */
export function refusalsIn(reply: Reply, token?: string): Refusal[] {
  const entries = reply.status === 422 ? asList(replyFields(reply)?.refused) : [];
  const refusals = entries.flatMap((entry) => {
    if (!isRecord(entry) || typeof entry.table !== 'string' || typeof (entry.column ?? '') !== 'string') return [];
    const reason = backendText(asText(entry.reason), token) || 'The backend gave no reason.';
    return { table: entry.table, column: asText(entry.column), reason };
  });
  return refusals.length === entries.length ? refusals : [];
}

/** `advice` replaces the usual one for the status. */
export function refusal(reply: Reply, sent: Sent, token?: string, advice?: string): PostError {
  const { status } = reply;
  const kind = failureKind(status);
  const [code, what, usual] =
    status === 401 && !token ? NO_TOKEN : (MEANINGS[status] ?? (kind === 'unavailable' ? FAILING : UNEXPECTED));
  const show = (value: unknown): string => backendText(asText(value), token);
  const refused = refusalsIn(reply, token).map((each) => ({
    ...each,
    table: show(each.table),
    column: show(each.column),
  }));
  const said = backendMessage(reply, token);
  const findings = asList(replyFields(reply)?.findings)
    .filter(isRecord)
    .map(({ path, message }) => [show(path), show(message)].filter(Boolean).join(': '))
    .filter((line) => !said.includes(line));
  const details = listed(refused, describeRefusal) || listed(findings, String);
  const wait = retryAfterSeconds(reply);
  const lines = [
    `The backend ${what} (HTTP ${status})${said ? `: ${said}` : '.'}${details}`,
    advice ?? (refused.length > 0 ? STOP_ROWS : usual),
    ...(wait > 0 ? [`It asks for a wait of ${counted(wait, 'second')}.`] : []),
  ];
  return new PostError(kind, code, lines.join('\n'), {
    http_status: status,
    ...sent,
    ...(refused.length > 0 && { refused }),
  });
}

/** Throws unless the reply acknowledges the digest that was sent. */
export function acknowledgement(reply: Reply, sent: Sent, token?: string): PostResult {
  if (reply.status >= 300) throw refusal(reply, sent, token);
  const known = { http_status: reply.status, ...sent };
  const { status, schema_hash, schema_version, change_kind } = replyFields(reply) ?? {};
  const isAcknowledgement = (status === 'accepted' || status === 'unchanged') && Number.isSafeInteger(schema_version);
  if (!isAcknowledgement || sent.schema_hash === null || schema_hash !== sent.schema_hash) {
    const what = isAcknowledgement
      ? 'acknowledges another digest than the one sent. Check for a cache on the way.'
      : "is no backend's acknowledgement. Check --url, and that the network wants no sign-in.";
    const message = `The declaration doesn't count as accepted: the answer (HTTP ${reply.status}) ${what}`;
    throw new PostError('unavailable', 'not-acknowledged', message, known);
  }
  return postResult(status, {
    ...known,
    schema_version: schema_version as number,
    change_kind: backendText(asText(change_kind), token) || null,
  });
}
