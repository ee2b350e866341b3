// psql's meanings of sslmode. The driver's own differ, and it can't fall back from TLS.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { ConnectionOptions } from 'node:tls';
import { readText } from '../../files/read.ts';
import { badSetting, isSocket, type Settings } from './settings.ts';

const MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'];

/** Reads the file that a setting names, or else psql's default one if it is there. */
async function readPem(path: string, defaultName: string): Promise<string | undefined> {
  if (path) return readText(path);
  const folder =
    process.platform === 'win32' ? join(process.env.APPDATA ?? '', 'postgresql') : join(homedir(), '.postgresql');
  return existsSync(join(folder, defaultName)) ? readText(join(folder, defaultName)) : undefined;
}

/** The ways to connect, in the order to try them. `false` is without TLS. */
export async function tlsAttempts(settings: Settings): Promise<(ConnectionOptions | false)[]> {
  const trustsSystem = settings.sslrootcert === 'system';
  const mode = settings.sslmode || (trustsSystem ? 'verify-full' : 'prefer');
  if (!MODES.includes(mode)) throw badSetting(`sslmode, in the URL or PGSSLMODE, must be one of ${MODES.join(', ')}.`);
  if (trustsSystem && mode !== 'verify-full') throw badSetting('sslrootcert=system needs sslmode=verify-full.');
  if (mode === 'disable' || isSocket(settings)) return [false];

  const ca = trustsSystem
    ? (await import('node:tls')).getCACertificates('system')
    : await readPem(settings.sslrootcert, 'root.crt');
  if (mode === 'verify-ca' && ca === undefined)
    throw badSetting("sslmode=verify-ca needs the authority's certificate. Add sslrootcert=FILE to the URL.");
  const tls: ConnectionOptions = {
    ca,
    cert: await readPem(settings.sslcert, 'postgresql.crt'),
    key: await readPem(settings.sslkey, 'postgresql.key'),
    passphrase: settings.sslpassword || undefined,
    rejectUnauthorized: mode === 'verify-full' || ca !== undefined,
    ...(mode !== 'verify-full' && { checkServerIdentity: () => undefined }),
  };
  if (mode === 'allow') return [false, tls];
  return mode === 'prefer' ? [tls, false] : [tls];
}
