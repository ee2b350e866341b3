import { SchemasnapError } from '../../common/errors.ts';
import { badConnection, parseSettings, type Settings } from './syntax.ts';

/** Where to connect, and as whom. With an instance and no port, SQL Server Browser has to be asked. */
export interface Target {
  host: string;
  port?: number;
  instance?: string;
  database?: string;
  user: string;
  password: string;
  /** Makes it a Windows login, over NTLM. */
  domain?: string;
  encrypt: boolean | 'strict';
  trustServerCertificate: boolean;
  hostNameInCertificate?: string;
}

const ADDRESS =
  /^(?:tcp:(?!\d+$))?\s*(?:\[(?<ipv6>[^\]]+)\]|(?<bareIpv6>[\da-f]*:[\da-f]*:[\da-f:.]*)|(?<name>[^\s\\,:;=@]*))(?:\s*[,:]\s*(?<early>\d+))?(?:\\(?<instance>[^\s\\,:;=@]+))?(?:\s*[,:]\s*(?<late>\d+))?$/i;
const THIS_MACHINE = /^(\.?|\(\.\)|\(local\))$/i;
const WITHOUT_TCP = /^(np:|lpc:|\\\\|\(localdb\))/i;
const MAX_PORT = 65_535;

const unsupported = (message: string): SchemasnapError =>
  new SchemasnapError('input', 'unsupported-connection', message);

function toAddress({ server = '', ...settings }: Settings): Pick<Target, 'host' | 'port' | 'instance'> {
  if (WITHOUT_TCP.test(server)) {
    throw unsupported(
      'Named pipes, shared memory and LocalDB are not supported. Enable TCP/IP in SQL Server Configuration Manager, and give the server as host\\instance or host,port.',
    );
  }
  const parts = server === '' ? undefined : ADDRESS.exec(server)?.groups;
  if (!parts) throw badConnection('Give the server as host, host\\instance or host,port (host:port in a URL).');
  const host = parts.ipv6 ?? parts.bareIpv6 ?? parts.name!;
  const port = parts.late ?? parts.early ?? settings.port;
  if (port !== undefined && !(/^\d+$/.test(port) && Number(port) >= 1 && Number(port) <= MAX_PORT))
    throw badConnection(`The port must be a number from 1 to ${MAX_PORT}.`);
  return {
    host: THIS_MACHINE.test(host) ? 'localhost' : host,
    port: port === undefined ? undefined : Number(port),
    instance: parts.instance ?? settings.instance,
  };
}

/** A misspelled value is refused, since a guess could turn off encryption or verification. */
function isOn(name: string, value: string | undefined, byDefault: boolean): boolean {
  if (value === undefined) return byDefault;
  if (/^(true|yes|1|mandatory|sspi)$/i.test(value)) return true;
  if (/^(false|no|0|optional|disable)$/i.test(value)) return false;
  throw badConnection(`${name} must be true or false.`);
}

function toLogin(settings: Settings, fallbackPassword?: string): Pick<Target, 'user' | 'password' | 'domain'> {
  const [, domain = settings.domain, user] = /^(?:(.+)\\)?(.+)$/s.exec(settings.user ?? '') ?? [];
  const password = settings.password ?? fallbackPassword ?? '';
  const advice =
    'Give a SQL Server login (User ID=name), or a Windows one (User ID=DOMAIN\\name), with its password in Password or SCHEMASNAP_PASSWORD.';
  if (!/^(sql ?password|not ?specified|ntlm)$/i.test(settings.authentication ?? 'NotSpecified'))
    throw unsupported(`This kind of Authentication is not supported. ${advice}`);
  if (isOn('Integrated Security', settings.integratedSecurity, false) && !(domain && password)) {
    throw unsupported(
      `Single sign-on needs a native Windows driver, which schemasnap doesn't have. Remove Integrated Security or Trusted_Connection. ${advice}`,
    );
  }
  if (user === undefined) throw badConnection(`The connection string names no user. ${advice}`);
  return { user, password, domain };
}

export function parseTarget(connectionString: string, fallbackPassword?: string): Target {
  const settings = parseSettings(connectionString);
  return {
    ...toAddress(settings),
    ...toLogin(settings, fallbackPassword),
    database: settings.database,
    encrypt: settings.encrypt?.toLowerCase() === 'strict' ? 'strict' : isOn('Encrypt', settings.encrypt, true),
    trustServerCertificate: isOn('TrustServerCertificate', settings.trustServerCertificate, false),
    hostNameInCertificate: settings.hostNameInCertificate,
  };
}
