// What the admin status reads from our own tables.
import type { RestaurantStatus, VersionStatus, WithheldCount } from '../types.ts';
import type { Transaction } from './database.ts';
import type { Restaurant } from './records.ts';

export interface DeviceRecord {
  device_id: string;
  schema_hash: string;
  dissents: boolean;
  agent_version: string;
  last_seen_at: string;
  withheld: WithheldCount[];
}

export interface History extends Restaurant {
  versions: VersionStatus[];
  devices: DeviceRecord[];
  refusals: RestaurantStatus['refusals'];
}

const utc = (column: string): string => `to_char(${column} AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"')`;

export async function listRestaurants(transaction: Transaction): Promise<string[]> {
  const { rows } = await transaction.query<{ id: string }>('SELECT restaurant_id AS id FROM schemasnap.restaurants');
  return rows.map(({ id }) => id);
}

/** One statement, so that its parts agree with each other. */
export async function readHistory(transaction: Transaction, restaurantId: string): Promise<History | undefined> {
  const { rows } = await transaction.query<History>(
    `SELECT current_hash, semantic_status,
       (SELECT coalesce(json_agg(summary || jsonb_build_object(
          'schema_version', schema_version, 'schema_hash', schema_hash, 'change_kind', change_kind,
          'received_at', ${utc('received_at')}, 'last_seen_at', ${utc('last_seen_at')},
          'devices', ARRAY(
            SELECT device_id FROM schemasnap.observations o
            WHERE o.restaurant_id = $1 AND o.schema_hash = d.schema_hash ORDER BY device_id COLLATE "C")
        ) ORDER BY schema_version), '[]')
        FROM schemasnap.declarations d WHERE restaurant_id = $1 AND status = 'accepted') AS versions,
       (SELECT coalesce(json_agg(d), '[]') FROM (
          SELECT device_id, schema_hash, dissents, agent_version, withheld, ${utc('last_seen_at')} AS last_seen_at
          FROM schemasnap.devices WHERE restaurant_id = $1) d) AS devices,
       (SELECT coalesce(json_agg(details || jsonb_build_object(
          'device_id', device_id, 'last_seen_at', ${utc('last_seen_at')}) ORDER BY last_seen_at DESC), '[]')
        FROM schemasnap.refusals WHERE restaurant_id = $1) AS refusals
     FROM schemasnap.restaurants WHERE restaurant_id = $1`,
    [restaurantId],
  );
  return rows[0];
}
