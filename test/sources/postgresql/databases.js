import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { tempFile } from '../../support/files.js';
import { createDatabase, query } from '../../support/postgres.js';

const SERVER = process.env.SCHEMASNAP_TEST_POSTGRES;

export const randomName = (prefix) => `${prefix}_${randomBytes(6).toString('hex')}`;

export const dump = (url, ...flags) => tempFile('dump.sql', execFileSync('pg_dump', [...flags, url]));

/** Runs `work` with the URL of a role that has only SELECT, and settings of its own. */
export async function asReadOnlyRole(url, schemas, work) {
  const role = randomName('reader');
  const settings = ['quote_all_identifiers = on', "datestyle = 'German'", "timezone = 'Asia/Tokyo'"];
  const list = schemas.join(', ');
  await query(
    url,
    `CREATE ROLE ${role} LOGIN PASSWORD 'reads';
     GRANT USAGE ON SCHEMA ${list} TO ${role}; GRANT SELECT ON ALL TABLES IN SCHEMA ${list} TO ${role}`,
  );
  // PGlite has one session and no logins.
  const prefix = SERVER ? `ALTER ROLE ${role} SET` : `SET ROLE ${role}; SET`;
  await query(url, [...settings, `search_path = ${list}`].map((setting) => `${prefix} ${setting}`).join(';'));
  try {
    return await work(Object.assign(new URL(url), { username: role, password: 'reads' }).href);
  } finally {
    await query(url, `RESET ROLE; RESET ALL; DROP OWNED BY ${role}; DROP ROLE ${role}`);
  }
}

/** A database that psql has loaded a script into. */
export async function loadWithPsql(path) {
  const database = await createDatabase();
  try {
    execFileSync('psql', ['-qX', '-v', 'ON_ERROR_STOP=1', '-f', path, database.url], { stdio: 'pipe' });
    return database;
  } catch (error) {
    await database.drop();
    throw error;
  }
}
