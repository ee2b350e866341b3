// The three ways to write a connection, each reduced to named settings. No message here repeats any of the text:
// in a string that was mistyped, any part may be a piece of the password.
import { SchemasnapError } from '../../common/errors.ts';

const SPELLINGS = {
  server: ['data source', 'address', 'addr', 'network address', 'server name'],
  port: ['port number'],
  instance: ['instance name'],
  database: ['initial catalog', 'database name'],
  user: ['user id', 'uid', 'user name'],
  password: ['pwd'],
  domain: [],
  encrypt: [],
  trustServerCertificate: [],
  hostNameInCertificate: [],
  integratedSecurity: ['trusted connection'],
  authentication: [],
};

export type Settings = Partial<Record<keyof typeof SPELLINGS, string>>;

const fold = (key: string): string => key.replace(/[\s_]/g, '').toLowerCase();
const SETTING_NAMES = new Map(
  Object.entries(SPELLINGS).flatMap(([name, others]) => [name, ...others].map((key) => [fold(key), name])),
);

export const badConnection = (message: string): SchemasnapError =>
  new SchemasnapError('input', 'invalid-connection-string', message);

/** Drivers have dozens of settings that don't bear on reading a catalog. Those are ignored. */
function toSettings(pairs: Iterable<[string, string]>): Settings {
  const settings: Record<string, string> = {};
  for (const [key, value] of pairs) {
    const name = SETTING_NAMES.get(fold(key));
    if (name && value !== '') settings[name] = value;
  }
  return settings;
}

// A value may be enclosed, and then its closing mark is doubled inside it. In JDBC, only braces enclose.
const BRACED = String.raw`\{(?:[^}]|\}\})*\}`;
const QUOTED = `"(?:[^"]|"")*"|'(?:[^']|'')*'|${BRACED}`;

function parsePairs(text: string, enclosed: string): Settings {
  const pair = new RegExp(String.raw`([^=;]+)=(?:\s*(${enclosed})\s*|([^;]*))(?:;|$)|\s*(?:;|$)`, 'gy');
  const matches = [...text.matchAll(pair)];
  if (matches.at(-1)?.index !== text.length) {
    throw badConnection(
      "The connection string doesn't parse: each part must be name=value. Put a value that holds a semicolon in {braces}, or give the password in SCHEMASNAP_PASSWORD.",
    );
  }
  return toSettings(
    matches.map(([, key = '', inMarks, plain = '']) => {
      const mark = inMarks?.at(-1);
      return [key, mark ? inMarks!.slice(1, -1).replaceAll(mark + mark, mark) : plain.trim()];
    }),
  );
}

const JDBC = /^(?<server>[^/;@]*)(?:\/(?<database>[^;@]*))?(?:;(?<pairs>.*))?$/s;
/** Prisma writes JDBC's form without its prefix. A semicolon in a URL's password must not pass for that. */
const STARTS_AS_JDBC = /^[^;@:]*(:\d+)?(\/[^;@]*)?;(?:[^@]*$|(?:[^@]*;)?\s*(?:user|user ?name|uid|password|pwd)\s*=)/i;
/** An @ after the host means that the password ended early. */
const URL_PARTS =
  /^(?:(?<user>[^:/?#]*)(?::(?<password>[^/?#]*))?@)?(?<server>[^/?#@]+)(?:\/(?<path>[^?#@]*))?(?:\?(?<query>[^#@]*))?$/;

const badUrl = (): SchemasnapError =>
  badConnection(
    "The URL doesn't parse. Write it as mssql://user:password@host:port/database. Percent-encode any of / ? # @ % in the password, or give it in SCHEMASNAP_PASSWORD.",
  );

function decode(text: string = ''): string {
  try {
    return decodeURIComponent(text);
  } catch {
    throw badUrl();
  }
}

function parseJdbc(text: string): Settings {
  const parts = JDBC.exec(text)?.groups;
  if (!parts) return parseUrl(text);
  const { pairs = '', server = '', database = '' } = parts;
  return { ...toSettings(Object.entries({ server, database })), ...parsePairs(pairs, BRACED) };
}

/** `URL` can't do this: it refuses the backslash of `host\instance`. */
function parseUrl(text: string): Settings {
  const parts = URL_PARTS.exec(text)?.groups;
  if (!parts) throw badUrl();
  const query = toSettings(new URLSearchParams(parts.query));
  // The path is the database, or the instance and the database. Go's driver has the instance alone.
  const path = (parts.path ?? '').split('/').filter(Boolean).map(decode);
  const database = query.database ?? path.pop() ?? '';
  if (path.length > 1) throw badUrl();
  const [server, user, password] = [decode(parts.server), decode(parts.user), decode(parts.password)];
  return { ...toSettings(Object.entries({ server, user, password, database, instance: path[0] ?? '' })), ...query };
}

/** Reads an ADO.NET, OLE DB or ODBC string, a JDBC string, or a URL. */
export function parseSettings(text: string): Settings {
  const [, jdbc, rest] = /^(jdbc:)?[a-z:]+:\/\/(.*)$/is.exec(text.trim()) ?? [];
  if (rest === undefined) return parsePairs(text, QUOTED);
  return jdbc || STARTS_AS_JDBC.test(rest) ? parseJdbc(rest) : parseUrl(rest);
}
