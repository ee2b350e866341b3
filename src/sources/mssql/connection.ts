import { constants } from 'node:crypto';
import type { SecureContextOptions } from 'node:tls';
import type { ReadOptions } from '../types.ts';
import { findPort } from './browser.ts';
import { explainFailure, type ServerError } from './failures.ts';
import type { RunBatch } from './queries.ts';
import type { Target } from './target.ts';

const DEFAULT_PORT = 1433;

/** OpenSSL 3 refuses TLS 1.0 above security level 0, and Windows of that age may lack secure renegotiation too. */
const LEGACY_TLS: SecureContextOptions = {
  minVersion: 'TLSv1',
  ciphers: 'DEFAULT@SECLEVEL=0',
  secureOptions: constants.SSL_OP_LEGACY_SERVER_CONNECT | constants.SSL_OP_DONT_INSERT_EMPTY_FRAGMENTS,
};

/** Runs `work` on one connection, and turns any failure of the server or the network into advice. */
export async function withConnection<T>(
  target: Target,
  options: ReadOptions,
  work: (run: RunBatch) => Promise<T>,
): Promise<T> {
  const { host, instance, database, user, password, domain, encrypt, trustServerCertificate } = target;
  const timeout = Math.ceil(options.timeoutSeconds * 1000);
  // The driver keeps only the last of a login's errors, without its number, and the first is the one that says why.
  const serverErrors: ServerError[] = [];
  let { port } = target;
  try {
    port ??= instance ? await findPort(host, instance, options.timeoutSeconds) : DEFAULT_PORT;
    const { default: mssql } = await import('mssql');
    const config = {
      server: host,
      port,
      database,
      user,
      password,
      domain,
      connectionTimeout: timeout,
      requestTimeout: timeout,
      validateConnection: false,
      // The pool's own limits are 30 seconds, whatever the connection's is.
      pool: { max: 1, acquireTimeoutMillis: timeout + 1000, createTimeoutMillis: timeout + 1000 },
      options: {
        appName: 'schemasnap',
        encrypt,
        trustServerCertificate,
        serverName: target.hostNameInCertificate,
        cryptoCredentialsDetails: options.legacyTls ? { ...LEGACY_TLS } : {},
        cancelTimeout: 1000,
        // It would try a database that doesn't exist four times.
        maxRetriesOnTransientErrors: 0,
      },
      beforeConnect: (connection: NodeJS.EventEmitter) =>
        void connection.on('errorMessage', (error: ServerError) => serverErrors.push(error)),
    };
    // Whatever the pool reports as an event also fails the request that is waiting.
    const pool = new mssql.ConnectionPool(config).on('error', () => {});
    try {
      await pool.connect();
      return await work(async (sql) => (await pool.batch(sql)).recordsets as unknown[][]);
    } finally {
      await pool.close();
    }
  } catch (error) {
    throw explainFailure(error, serverErrors[0], { ...target, port }, options);
  }
}
