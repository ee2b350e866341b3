// What a URL and the PG* variables say, as psql reads them.
import { existsSync } from 'node:fs';
import { userInfo } from 'node:os';
import { SchemasnapError } from '../../common/errors.ts';
import { parseServerUrl } from '../connection.ts';

/** Each setting, and the variable that stands in for it. */
const VARIABLES = {
  host: 'PGHOST',
  port: 'PGPORT',
  dbname: 'PGDATABASE',
  user: 'PGUSER',
  password: 'PGPASSWORD',
  sslmode: 'PGSSLMODE',
  sslrootcert: 'PGSSLROOTCERT',
  sslcert: 'PGSSLCERT',
  sslkey: 'PGSSLKEY',
  sslpassword: '',
  channel_binding: 'PGCHANNELBINDING',
  options: 'PGOPTIONS',
  application_name: 'PGAPPNAME',
};

/** These change neither which server is read nor how safely. */
const IGNORED = /^(connect_timeout|client_encoding|keepalives\w*|target_session_attrs|sslnegotiation|uselibpqcompat)$/;

/** Where Linux packages, and other builds, put the server's socket. */
export const SOCKET_FOLDERS = ['/var/run/postgresql', '/tmp'];

/** What nothing gives is `''`. */
export type Settings = Record<keyof typeof VARIABLES, string>;

export const badSetting = (message: string): SchemasnapError => new SchemasnapError('input', 'invalid-url', message);

function readUrl(location: string): Partial<Settings> {
  const { host, port, database, user, password, parameters } = parseServerUrl(location);
  const given: Partial<Settings> = { host, port: port?.toString(), dbname: database, user, password };
  for (const [name, value] of parameters) {
    if (Object.hasOwn(VARIABLES, name)) given[name as keyof Settings] = value;
    else if (name === 'ssl' && value === 'true') given.sslmode = 'require';
    else if (!IGNORED.test(name)) {
      // It isn't named, since it may be the rest of a password that holds an &.
      throw badSetting(
        `The URL has an unknown parameter. It takes ${Object.keys(VARIABLES).join(', ')}. To choose a schema, use --schema.`,
      );
    }
  }
  return given;
}

/** `password` is for a URL that has none, and outranks PGPASSWORD. */
export function readSettings(location: string, password?: string): Settings {
  const given = readUrl(location);
  given.password ||= password;
  const settings = Object.fromEntries(
    Object.entries(VARIABLES).map(([name, variable]) => [
      name,
      given[name as keyof Settings] || process.env[variable] || '',
    ]),
  ) as Settings;
  settings.port ||= '5432';
  if (!/^[1-9]\d*$/.test(settings.port) || Number(settings.port) > 65_535)
    throw badSetting('The port, in the URL or PGPORT, must be a number from 1 to 65535.');
  settings.host ||= SOCKET_FOLDERS.find((folder) => existsSync(`${folder}/.s.PGSQL.${settings.port}`)) ?? 'localhost';
  settings.user ||= userInfo().username;
  settings.dbname ||= settings.user;
  return settings;
}

export const isSocket = ({ host }: Settings): boolean => host.startsWith('/');
