// The other end of GET /v1/admin/status.
import { SchemasnapError } from '../common/errors.ts';
import { schemaErrors } from '../common/json-schema.ts';
import { validate as matchesSchema } from '../generated/status.js';
import { backendMessage, failureKind, replyFields } from '../remote/backend-failure.ts';
import { routeUrl, type Connection } from '../remote/connection.ts';
import { send } from '../remote/http.ts';
import type { Status } from './types.ts';

const ROUTE = '/v1/admin/status';

export async function fetchStatus(connection: Connection, restaurantId?: string): Promise<Status> {
  // One SCHEMASNAP_URL serves `post` too, where it may name the route.
  const url = routeUrl(connection.url.replace(/\/v1\/sync\/schema\/?$/, ''), ROUTE);
  if (restaurantId !== undefined) url.searchParams.set('restaurant_id', restaurantId);
  const reply = await send({ ...connection, url: url.href }, { route: ROUTE });

  if (reply.status !== 200) {
    // A failure must not read as a conflict, or as the answer no, which for `status` is a conflict too.
    const usual = failureKind(reply.status);
    const kind = usual === 'rejected' || usual === 'conflict' ? 'input' : usual;
    const advice =
      kind === 'denied'
        ? 'Give the admin token in --token-file or SCHEMASNAP_TOKEN.'
        : backendMessage(reply, connection.token) || 'Check that the address is that of a "schemasnap serve".';
    throw new SchemasnapError(kind, `http-${reply.status}`, `${url.origin} answered HTTP ${reply.status}. ${advice}`);
  }
  const status: unknown = replyFields(reply);
  if (schemaErrors(matchesSchema, status).length === 0) return status as Status;
  throw new SchemasnapError(
    'unavailable',
    'invalid-reply',
    `${url.origin} answered, but not with an admin status. Check that the address is that of a "schemasnap serve", and that the network wants no sign-in.`,
  );
}
