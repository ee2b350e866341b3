// The admin's view. Conflicts and the observed schema are worked out when asked for, so neither can go stale.
import { compareBytes, quoted } from '../common/text.ts';
import type { Declaration } from '../declaration/types.ts';
import { countColumns } from '../declaration/validation/sizes.ts';
import { diff } from '../diff/diff.ts';
import { areIncompatible } from './conflict.ts';
import type { Registry } from './devices/registry.ts';
import { HttpFailure } from './failure.ts';
import { findDepartures } from './mirror/departures.ts';
import { observe } from './mirror/observed.ts';
import { mirrorSchema } from './mirror/plan.ts';
import { readMirror } from './mirror/read.ts';
import type { Database, Transaction } from './storage/database.ts';
import { listRestaurants, readHistory, type DeviceRecord, type History } from './storage/history.ts';
import { readShape } from './storage/records.ts';
import type { Conflict, DeviceStatus, ObservedStatus, RestaurantStatus, Status } from './types.ts';

const MAX_LISTED = 200;
const NO_HISTORY: History = { current_hash: null, semantic_status: 'pending', versions: [], devices: [], refusals: [] };

const idsOf = (devices: readonly DeviceRecord[]): string[] =>
  devices.map(({ device_id }) => device_id).sort(compareBytes);

async function findConflicts(
  transaction: Transaction,
  id: string,
  current: Declaration,
  active: readonly DeviceRecord[],
): Promise<Conflict[]> {
  const byHash = Map.groupBy(active, ({ schema_hash }) => schema_hash);
  const holders = byHash.get(current.schema_hash);
  const conflicts: Conflict[] = [];
  for (const [hash, devices] of byHash) {
    // A device that has been silent since an upgrade is only behind.
    const dissenters = devices.filter(({ dissents }) => dissents);
    if (!holders || hash === current.schema_hash || dissenters.length === 0) continue;
    const other = await readShape(transaction, id, hash);
    const forward = diff(current, other);
    if (!areIncompatible(current, other, forward)) continue;
    conflicts.push({
      kind: 'unsupported-source-mismatch',
      schema_hash: hash,
      devices: idsOf(dissenters),
      current_hash: current.schema_hash,
      current_devices: idsOf(holders),
      changes: forward.changes.slice(0, MAX_LISTED),
      change_count: forward.changes.length,
    });
  }
  return conflicts.sort((a, b) => compareBytes(a.schema_hash, b.schema_hash));
}

async function observedStatus(transaction: Transaction, id: string, current: Declaration): Promise<ObservedStatus> {
  const schema = mirrorSchema(id);
  const mirror = await readMirror(transaction, schema);
  const { schema_hash: fingerprint, tables } = observe(schema, mirror, current);
  const departures = findDepartures(mirror, current);
  return {
    schema,
    fingerprint,
    tables: tables.length,
    columns: countColumns(tables),
    departures: departures.slice(0, MAX_LISTED),
    departure_count: departures.length,
  };
}

async function restaurantStatus(transaction: Transaction, registry: Registry, id: string): Promise<RestaurantStatus> {
  const { current_hash, semantic_status, versions, devices, refusals } =
    (await readHistory(transaction, id)) ?? NO_HISTORY;
  const current = current_hash === null ? undefined : await readShape(transaction, id, current_hash);
  const active = devices.filter(({ device_id }) => registry.isActive(id, device_id));
  const conflicts = current ? await findConflicts(transaction, id, current, active) : [];

  const versionOf = new Map<string | null, number>(versions.map((each) => [each.schema_hash, each.schema_version]));
  const seen = new Map(devices.map((device) => [device.device_id, device]));
  const inConflict = new Set(conflicts.flatMap((conflict) => conflict.devices));
  const stateOf = (device_id: string, hash: string | null): DeviceStatus['state'] => {
    if (!registry.isActive(id, device_id)) return 'retired';
    if (hash === null) return 'never-seen';
    if (inConflict.has(device_id)) return 'conflict';
    return hash === current_hash ? 'current' : 'behind';
  };
  const deviceStatus = (device_id: string): DeviceStatus => {
    const { schema_hash = null, agent_version = null, last_seen_at = null, withheld = [] } = seen.get(device_id) ?? {};
    return {
      device_id,
      state: stateOf(device_id, schema_hash),
      schema_hash,
      schema_version: versionOf.get(schema_hash) ?? null,
      agent_version,
      last_seen_at,
      withheld_columns: withheld.reduce((sum, { columns }) => sum + columns, 0),
      withheld,
    };
  };

  return {
    restaurant_id: id,
    current_hash,
    current_version: versionOf.get(current_hash) ?? null,
    semantic_status: current ? semantic_status : null,
    versions,
    devices: [...new Set([...(registry.restaurants.get(id) ?? []), ...seen.keys()])]
      .sort(compareBytes)
      .map(deviceStatus),
    conflicts,
    refusals,
    observed: current ? await observedStatus(transaction, id, current) : null,
  };
}

async function knownRestaurants(database: Database, registry: Registry, only: string | null): Promise<string[]> {
  const ids = new Set([...registry.restaurants.keys(), ...(await database.transaction(listRestaurants))]);
  if (only === null) return [...ids].sort(compareBytes);
  if (ids.has(only)) return [only];
  throw new HttpFailure(404, 'unknown-restaurant', `There is no restaurant ${quoted(only)}. Check its restaurant_id.`);
}

/** Every restaurant's status, or that of `only`. Each has a transaction of its own, so posts never wait long. */
export async function readStatus(database: Database, registry: Registry, only: string | null): Promise<Status> {
  const restaurants: RestaurantStatus[] = [];
  for (const id of await knownRestaurants(database, registry, only))
    restaurants.push(await database.transaction((transaction) => restaurantStatus(transaction, registry, id)));
  return { restaurants };
}

export async function readObserved(database: Database, registry: Registry, id: string): Promise<Declaration> {
  await knownRestaurants(database, registry, id);
  return database.transaction(async (transaction) => {
    const hash = (await readHistory(transaction, id))?.current_hash;
    if (!hash) throw new HttpFailure(404, 'no-mirror', `The restaurant ${quoted(id)} has no accepted declaration yet.`);
    const schema = mirrorSchema(id);
    return observe(schema, await readMirror(transaction, schema), await readShape(transaction, id, hash));
  });
}
