// What a post reads from and writes to our own tables.
import { sha256 } from '../../declaration/canonical.ts';
import { normalize, normalizeSource } from '../../declaration/normalize.ts';
import type { Declaration } from '../../declaration/types.ts';
import { countColumns } from '../../declaration/validation/sizes.ts';
import type { ChangeKind } from '../../diff/types.ts';
import type { Device } from '../devices/registry.ts';
import type { Submission } from '../examine/examiner.ts';
import type { RefusalDetails, SemanticStatus, ShapeSummary } from '../types.ts';
import type { Transaction } from './database.ts';

const REFUSALS_KEPT_PER_DEVICE = 10;

export interface Restaurant {
  current_hash: string | null;
  semantic_status: SemanticStatus;
}

/** Where one post stands among what the restaurant has declared. */
export interface Standing {
  /** The version of the posted shape, if it was ever accepted. */
  schema_version: number | null;
  /** The mirror's stamp when it was last found to hold all of the posted shape. */
  mirror_stamp: string | null;
  /** The hash that the posting device declared last. */
  device_hash: string | null;
}

/** One post at a time per restaurant, across all processes. */
export async function lockRestaurant(transaction: Transaction, restaurantId: string): Promise<Restaurant> {
  const { rows } = await transaction.query<Restaurant>(
    'SELECT current_hash, semantic_status FROM schemasnap.restaurants WHERE restaurant_id = $1 FOR UPDATE',
    [restaurantId],
  );
  if (rows[0]) return rows[0];
  await transaction.query('INSERT INTO schemasnap.restaurants (restaurant_id) VALUES ($1) ON CONFLICT DO NOTHING', [
    restaurantId,
  ]);
  return lockRestaurant(transaction, restaurantId);
}

/** Devices that hold the new current shape no longer dissent. */
export async function saveRestaurant(
  transaction: Transaction,
  restaurantId: string,
  { current_hash, semantic_status }: Restaurant,
): Promise<void> {
  await transaction.query(
    `WITH agreed AS (UPDATE schemasnap.devices SET dissents = false WHERE restaurant_id = $1 AND schema_hash = $2)
     UPDATE schemasnap.restaurants SET current_hash = $2, semantic_status = $3 WHERE restaurant_id = $1`,
    [restaurantId, current_hash, semantic_status],
  );
}

export async function readStanding(transaction: Transaction, device: Device, hash: string): Promise<Standing> {
  const { rows } = await transaction.query<Standing>(
    `SELECT schema_version, mirror_stamp,
       (SELECT schema_hash FROM schemasnap.devices WHERE restaurant_id = $1 AND device_id = $2) AS device_hash
     FROM (SELECT) one LEFT JOIN schemasnap.declarations ON restaurant_id = $1 AND schema_hash = $3`,
    [device.restaurant_id, device.device_id, hash],
  );
  return rows[0]!;
}

/** The devices whose last declaration was `hash`, retired ones included. */
export async function readHolders(transaction: Transaction, restaurantId: string, hash: string): Promise<string[]> {
  const { rows } = await transaction.query<{ device_id: string }>(
    'SELECT device_id FROM schemasnap.devices WHERE restaurant_id = $1 AND schema_hash = $2',
    [restaurantId, hash],
  );
  return rows.map(({ device_id }) => device_id);
}

export async function readShape(transaction: Transaction, restaurantId: string, hash: string): Promise<Declaration> {
  const { rows } = await transaction.query<{ canonical_declaration: Declaration }>(
    'SELECT canonical_declaration FROM schemasnap.declarations WHERE restaurant_id = $1 AND schema_hash = $2',
    [restaurantId, hash],
  );
  return rows[0]!.canonical_declaration;
}

/** Keeps a shape, with no version yet. One that is kept already stays as it is. */
export async function storeShape(transaction: Transaction, device: Device, declaration: Declaration): Promise<void> {
  const { schema_hash, format_version, source, tables } = declaration;
  const summary: ShapeSummary = {
    source: normalizeSource(source),
    tables: tables.length,
    columns: countColumns(tables),
  };
  await transaction.query(
    `INSERT INTO schemasnap.declarations
       (restaurant_id, device_id, venue_id, schema_hash, format_version, status, summary, canonical_declaration)
     VALUES ($1, $2, $3, $4, $5, 'conflict', $6::text::jsonb, $7::text::jsonb)
     ON CONFLICT (restaurant_id, schema_hash) DO NOTHING`,
    [
      device.restaurant_id,
      device.device_id,
      device.venue_id,
      schema_hash,
      format_version,
      JSON.stringify(summary),
      JSON.stringify(normalize(declaration)),
    ],
  );
}

/** Gives a stored shape the restaurant's next version. */
export async function acceptShape(
  transaction: Transaction,
  restaurantId: string,
  hash: string,
  changeKind: ChangeKind,
): Promise<number> {
  const { rows } = await transaction.query<{ schema_version: number }>(
    `UPDATE schemasnap.declarations SET status = 'accepted', change_kind = $3, schema_version =
       (SELECT coalesce(max(schema_version), 0) + 1 FROM schemasnap.declarations WHERE restaurant_id = $1)
     WHERE restaurant_id = $1 AND schema_hash = $2 RETURNING schema_version`,
    [restaurantId, hash, changeKind],
  );
  return rows[0]!.schema_version;
}

/** `dissents` says that the device declared this shape while another was, and stayed, the current one. */
export async function recordSighting(
  transaction: Transaction,
  device: Device,
  { hash, agentVersion, withheld }: Submission,
  { dissents, mirrorStamp }: { dissents: boolean; mirrorStamp: string | null },
): Promise<void> {
  await transaction.query(
    `WITH shape AS (
       UPDATE schemasnap.declarations SET last_seen_at = now(), mirror_stamp = $7
       WHERE restaurant_id = $1 AND schema_hash = $2),
     observation AS (
       INSERT INTO schemasnap.observations (restaurant_id, schema_hash, device_id) VALUES ($1, $2, $3)
       ON CONFLICT DO NOTHING)
     INSERT INTO schemasnap.devices (restaurant_id, schema_hash, device_id, dissents, agent_version, withheld)
     VALUES ($1, $2, $3, $4, $5, $6::text::jsonb)
     ON CONFLICT (restaurant_id, device_id) DO UPDATE
     SET schema_hash = $2, dissents = $4, agent_version = $5, withheld = excluded.withheld, last_seen_at = now()`,
    [device.restaurant_id, hash, device.device_id, dissents, agentVersion, JSON.stringify(withheld), mirrorStamp],
  );
}

/** A repeat of a refusal only moves its time, so a till that keeps trying doesn't push the others out. */
export async function recordRefusal(transaction: Transaction, device: Device, details: RefusalDetails): Promise<void> {
  const json = JSON.stringify(details);
  await lockRestaurant(transaction, device.restaurant_id);
  await transaction.query(
    `INSERT INTO schemasnap.refusals (restaurant_id, device_id, digest, details) VALUES ($1, $2, $3, $4::text::jsonb)
     ON CONFLICT (restaurant_id, device_id, digest) DO UPDATE SET last_seen_at = now()`,
    [device.restaurant_id, device.device_id, sha256([json]), json],
  );
  await transaction.query(
    `DELETE FROM schemasnap.refusals WHERE restaurant_id = $1 AND device_id = $2 AND digest IN (
       SELECT digest FROM schemasnap.refusals WHERE restaurant_id = $1 AND device_id = $2
       ORDER BY last_seen_at DESC OFFSET ${REFUSALS_KEPT_PER_DEVICE})`,
    [device.restaurant_id, device.device_id],
  );
}
