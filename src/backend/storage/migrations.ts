import { SchemasnapError } from '../../common/errors.ts';
import { takeTurn, type Database } from './database.ts';

/** Step N takes the tables from format N to N + 1. Add steps, and never edit one that was released. */
export const MIGRATIONS: readonly string[] = [
  `CREATE TABLE schemasnap.restaurants (
     restaurant_id text PRIMARY KEY,
     current_hash text,
     semantic_status text NOT NULL DEFAULT 'pending');

   CREATE TABLE schemasnap.declarations (
     restaurant_id text NOT NULL REFERENCES schemasnap.restaurants,
     schema_hash text NOT NULL,
     schema_version integer,
     status text NOT NULL CHECK (status IN ('accepted', 'conflict')),
     change_kind text,
     device_id text NOT NULL,
     venue_id text NOT NULL,
     format_version integer NOT NULL,
     canonical_declaration jsonb NOT NULL,
     summary jsonb NOT NULL,
     mirror_stamp text,
     received_at timestamptz NOT NULL DEFAULT now(),
     last_seen_at timestamptz NOT NULL DEFAULT now(),
     PRIMARY KEY (restaurant_id, schema_hash),
     UNIQUE (restaurant_id, schema_version),
     CHECK ((status = 'accepted') = (schema_version IS NOT NULL)));

   CREATE TABLE schemasnap.observations (
     restaurant_id text NOT NULL,
     schema_hash text NOT NULL,
     device_id text NOT NULL,
     first_seen_at timestamptz NOT NULL DEFAULT now(),
     PRIMARY KEY (restaurant_id, schema_hash, device_id),
     FOREIGN KEY (restaurant_id, schema_hash) REFERENCES schemasnap.declarations);

   CREATE TABLE schemasnap.devices (
     restaurant_id text NOT NULL,
     device_id text NOT NULL,
     schema_hash text NOT NULL,
     dissents boolean NOT NULL,
     agent_version text NOT NULL,
     withheld jsonb NOT NULL,
     last_seen_at timestamptz NOT NULL DEFAULT now(),
     PRIMARY KEY (restaurant_id, device_id),
     FOREIGN KEY (restaurant_id, schema_hash) REFERENCES schemasnap.declarations);

   CREATE TABLE schemasnap.refusals (
     restaurant_id text NOT NULL,
     device_id text NOT NULL,
     digest text NOT NULL,
     details jsonb NOT NULL,
     last_seen_at timestamptz NOT NULL DEFAULT now(),
     PRIMARY KEY (restaurant_id, device_id, digest))`,
];

export function migrate(database: Database, migrations: readonly string[] = MIGRATIONS): Promise<void> {
  return database.transaction(async (transaction) => {
    await takeTurn(transaction, 'migration');
    const { rows: settings } = await transaction.query<{ encoding: string }>(
      "SELECT current_setting('server_encoding') AS encoding",
    );
    if (settings[0]!.encoding !== 'UTF8') {
      throw new SchemasnapError(
        'input',
        'database-encoding',
        `The database's encoding is ${settings[0]!.encoding}, which would alter names. Create one with ENCODING 'UTF8'.`,
      );
    }

    await transaction.exec(`
      CREATE SCHEMA IF NOT EXISTS schemasnap;
      CREATE TABLE IF NOT EXISTS schemasnap.formats (
        version integer PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now())`);
    const { rows } = await transaction.query<{ version: number }>(
      'SELECT coalesce(max(version), 0) AS version FROM schemasnap.formats',
    );
    const stored = rows[0]!.version;
    if (stored > migrations.length) {
      throw new SchemasnapError(
        'input',
        'newer-storage',
        `The database has storage format ${stored}, and this schemasnap knows formats up to ${migrations.length}. Upgrade schemasnap.`,
      );
    }
    for (let version = stored; version < migrations.length; version++) {
      await transaction.exec(`${migrations[version]}; INSERT INTO schemasnap.formats VALUES (${version + 1})`);
    }
  });
}
