import { SchemasnapError } from '../common/errors.ts';

/** A database URL, decoded. What it doesn't give is `''`. */
export interface ServerUrl {
  host: string;
  port?: number;
  user: string;
  password: string;
  database: string;
  parameters: URLSearchParams;
}

// Unlike URL, this takes an empty host, a socket folder and host\INSTANCE. A password may hold a bare @.
const SERVER_URL =
  /^[a-z]+:\/\/(?:(?<user>[^:/?#]*)(?::(?<password>[^/?#]*))?@)?(?:\[(?<ipv6>[\da-f:.]+)\]|(?<host>[^:/?#@]*))(?::(?<port>\d{1,5}))?(?:\/(?<database>[^?#@]*))?(?:\?(?<query>[^#]*))?$/i;

function unparsable(): SchemasnapError {
  return new SchemasnapError(
    'input',
    'invalid-url',
    "The URL doesn't parse. Write it as scheme://user:password@host:port/database. If the password holds / ? # or %, percent-encode it, or leave it out and set SCHEMASNAP_PASSWORD.",
  );
}

function decoded(part: string = ''): string {
  try {
    return decodeURIComponent(part);
  } catch {
    throw unparsable();
  }
}

/** Refuses a URL in which part of a password could pass for a host, a port or a database, and so reach a message. */
export function parseServerUrl(location: string): ServerUrl {
  const { user, password, ipv6, host, port, database, query = '' } = SERVER_URL.exec(location)?.groups ?? {};
  const isAmbiguous = /(^|&)(?!(user|password)=)[^&]*@/i.test(query);
  if ((host === undefined && ipv6 === undefined) || isAmbiguous || Number(port) > 65_535) throw unparsable();
  return {
    host: ipv6 ?? decoded(host),
    port: port === undefined ? undefined : Number(port),
    user: decoded(user),
    password: decoded(password),
    database: decoded(database),
    // In a database URL, + is not a space.
    parameters: new URLSearchParams(query.replaceAll('+', '%2B')),
  };
}
