import { toSnapshot } from '../../catalog/check.ts';
import { snapshotStatement } from '../../catalog/sql.ts';
import { CAPABILITIES, type Capability, type Snapshot } from '../../catalog/types.ts';
import { decodeText } from '../../common/decode.ts';
import { about, SchemasnapError } from '../../common/errors.ts';
import { isRecord, parseJson } from '../../common/json.ts';
import { counted } from '../../common/text.ts';
import type { Connection } from '../connection.ts';
import { send, type Reply } from '../http.ts';
import { isAbsent, rpcFailure, type Rpc } from './rpc-failure.ts';

const MAX_REPLY_MIB = 256;

export interface FetchOptions extends Connection {
  /** The database schema to describe. */
  schema: string;
  /** The capabilities that must be available. All, by default. */
  require?: readonly Capability[];
  /** Sent as the header `apikey`, as Supabase wants. */
  apiKey?: string;
}

export interface Fetched {
  snapshot: Snapshot;
  route: `/rpc/${Rpc}`;
}

const unusable = (message: string): SchemasnapError => new SchemasnapError('rejected', 'invalid-snapshot', message);

function onlyRow(rows: unknown): unknown {
  if (Array.isArray(rows) && rows.length === 1) return rows[0];
  if (isRecord(rows) && 'error' in rows) {
    throw unusable(
      'It reports an error in place of rows. Check that the schema exists, and try the statement of "schemasnap catalog sql" on the server.',
    );
  }
  const got = Array.isArray(rows) ? counted(rows.length, 'row') : 'no array of rows';
  throw unusable(`It gave ${got}, where the snapshot is exactly one row. Ask the DBA what the function returns.`);
}

function snapshotIn(reply: Reply, rpc: Rpc, required: readonly Capability[]): Snapshot {
  try {
    const value = parseJson(decodeText(reply.body));
    return toSnapshot(rpc === 'run_query' ? onlyRow(value) : value, required, 'rejected');
  } catch (error) {
    // What the readers of files advise doesn't fit a reply.
    if (!(error instanceof SchemasnapError) || error.kind !== 'input') throw error;
    throw unusable(
      error.code === 'too-large'
        ? 'The reply has too many values or faults to check. "schemasnap catalog sql --function" prints a function that complies.'
        : 'The reply is not JSON. Check the URL, and that the network wants no sign-in.',
    );
  }
}

/** The snapshot from one function, or `undefined` if the server has no such function. */
async function call(rpc: Rpc, parameters: object, options: FetchOptions): Promise<Fetched | undefined> {
  const route = `/rpc/${rpc}` as const;
  const reply = await send(
    {
      ...options,
      url: options.url.replace(/\/rpc(\/(schema_snapshot|run_query))?\/*(?=$|\?)/, ''),
      headers: { ...(options.apiKey && { apikey: options.apiKey }), ...options.headers },
    },
    { route, body: JSON.stringify(parameters), maxReplyMib: MAX_REPLY_MIB },
  );
  if (isAbsent(reply, rpc)) return undefined;
  if (reply.status !== 200) throw rpcFailure(reply, rpc);
  return { route, snapshot: about(route, () => snapshotIn(reply, rpc, options.require ?? CAPABILITIES)) };
}

/** A checked snapshot, through `run_query` if and only if `schema_snapshot` is absent. No error shows a reply's body. */
export async function fetchSnapshot(options: FetchOptions): Promise<Fetched> {
  // This checks the name too, before any request.
  const query_text = snapshotStatement(options.schema);
  const fetched =
    (await call('schema_snapshot', { schema_name: options.schema }, options)) ??
    (await call('run_query', { query_text }, options));
  if (fetched) return fetched;
  throw new SchemasnapError(
    'rejected',
    'no-route',
    'The server has neither /rpc/schema_snapshot nor /rpc/run_query (HTTP 404). Check the URL, which ends in /rest/v1 on Supabase, or have a DBA install what "schemasnap catalog sql --function" prints.',
  );
}
