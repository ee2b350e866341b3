// The three ways to write a connection, each reduced to named settings. No message here repeats any of the text:
// in a string that was mistyped, any part may be a piece of the password.
import { SchemasnapError } from '../../common/errors.ts';
import { parseServerUrl } from '../connection.ts';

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
    if (!name || value === '') continue;
    // Messages name the user and the database, so neither may have swallowed the password.
    if (name !== 'password' && /(password|pwd)\s*=/i.test(value))
      throw badConnection('A separator is missing before the password: a semicolon or, in a URL, ? or &.');
    settings[name] = value;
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
const LOOKS_LIKE_JDBC =
  /^(\[[^\]]*\]|[^;@:/]*)(:\d+)?;(?:[^@]*$|(?:[^@]*;)?\s*(?:user|user ?name|uid|password|pwd)\s*=)/i;

function parseUrl(url: string): Settings {
  const { host: server, port = '', user, password, database: path, parameters } = parseServerUrl(url);
  const query = toSettings(parameters);
  // The path is the database, or the instance and the database. Go's driver has the instance alone.
  const segments = path.split('/').filter(Boolean);
  const database = query.database ?? segments.pop() ?? '';
  const parts = { server, port: String(port), user, password, database, instance: segments.join('/') };
  return { ...toSettings(Object.entries(parts)), ...query };
}

/** Reads an ADO.NET, OLE DB or ODBC string, a JDBC string, or a URL. */
export function parseSettings(text: string): Settings {
  const [, prefix, rest] = /^(jdbc:)?[a-z:]+:\/\/(.*)$/is.exec(text.trim()) ?? [];
  if (rest === undefined) return parsePairs(text, QUOTED);
  const jdbc = prefix || LOOKS_LIKE_JDBC.test(rest) ? JDBC.exec(rest)?.groups : undefined;
  if (!jdbc) return parseUrl(`mssql://${rest}`);
  const { pairs = '', server = '', database = '' } = jdbc;
  return { ...toSettings(Object.entries({ server, database })), ...parsePairs(pairs, BRACED) };
}
