import type { IncomingMessage, ServerResponse } from 'node:http';
import { declare } from '../declare.ts';
import type { Device, Registry } from '../devices/registry.ts';
import type { Examiner } from '../examine/examiner.ts';
import { HttpFailure } from '../failure.ts';
import { readObserved, readStatus } from '../status.ts';
import type { Database } from '../storage/database.ts';
import { recordRefusal } from '../storage/records.ts';
import { checkHeaders, createBudget, decompress, receive } from './body.ts';

export interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  query: URLSearchParams;
  /** What the log says of this request, beyond its route and status. */
  facts: Record<string, string | number>;
}

export interface Answer {
  status: number;
  body: object;
  headers?: Record<string, string>;
}

export interface Route {
  method: 'GET' | 'POST';
  handle(exchange: Exchange): Promise<Answer>;
}

interface Backend {
  database: Database;
  registry: Registry;
  examiner: Examiner;
  timeoutSeconds: number;
}

const CONFLICT =
  'Another device of this restaurant holds an incompatible shape, so the two seem to read different databases. This shape is recorded, and the mirror is unchanged.';

function unauthorized(whose: string): HttpFailure {
  const message = `This needs ${whose} token, as "Authorization: Bearer". Check the token against the devices file.`;
  return new HttpFailure(401, 'unauthorized', message).withHeader('www-authenticate', 'Bearer');
}

export function createRoutes({ database, registry, examiner, timeoutSeconds }: Backend): Map<string, Route> {
  const claimShare = createBudget();

  const identify = ({ headers }: IncomingMessage): Device | 'admin' | undefined =>
    registry.identify(/^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1] ?? '');

  async function accept(body: Buffer, device: Device, facts: Exchange['facts']): Promise<Answer> {
    const submission = await examiner.examine(body, device.venue_id);
    facts.hash = submission.hash;
    const result = await database.transaction((transaction) => declare(transaction, registry, device, submission));
    if (result === 'conflict') throw new HttpFailure(409, 'schema-conflict', CONFLICT);
    facts.version = result.schema_version;
    return { status: result.status === 'accepted' ? 201 : 200, body: result };
  }

  async function postSchema({ request, response, facts }: Exchange): Promise<Answer> {
    const device = identify(request);
    if (typeof device !== 'object') throw unauthorized("a device's");
    Object.assign(facts, { restaurant: device.restaurant_id, device: device.device_id });
    const { isGzip } = checkHeaders(request);
    if (request.headers.expect) response.writeContinue();

    using share = claimShare();
    const sent = await receive(request, share, timeoutSeconds);
    try {
      return await accept(isGzip ? await decompress(sent, share) : sent, device, facts);
    } catch (error) {
      const record = error instanceof HttpFailure && error.record;
      if (record) await database.transaction((transaction) => recordRefusal(transaction, device, record));
      throw error;
    }
  }

  const forAdmin = (read: (restaurantId: string | null) => Promise<object>): Route => ({
    method: 'GET',
    async handle({ request, query }) {
      if (identify(request) !== 'admin') throw unauthorized('the admin');
      return { status: 200, body: await read(query.get('restaurant_id')) };
    },
  });

  async function health(): Promise<Answer> {
    await database.transaction((transaction) => transaction.query('SELECT 1'));
    return { status: 200, body: { status: 'ok' } };
  }

  return new Map([
    ['/v1/sync/schema', { method: 'POST', handle: postSchema }],
    ['/v1/admin/status', forAdmin((id) => readStatus(database, registry, id))],
    ['/v1/admin/observed', forAdmin((id) => readObserved(database, registry, id ?? ''))],
    ['/v1/health', { method: 'GET', handle: health }],
  ]);
}
