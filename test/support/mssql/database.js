import { randomBytes } from 'node:crypto';
import { parseTarget } from '../../../src/sources/mssql/target.ts';
import { batchesOf } from './ddl.js';
import { TestServer } from './server.js';

/** A connection string for a sysadmin of a real SQL Server. */
export const REAL_SERVER = process.env.SCHEMASNAP_TEST_MSSQL;

const randomName = () => `test_${randomBytes(6).toHex()}`;

function toUrl({ host, port, instance, database, user, password, domain, encrypt, trustServerCertificate }) {
  const login = [domain ? `${domain}\\${user}` : user, password].map(encodeURIComponent).join(':');
  const address = `${host.includes(':') ? `[${host}]` : host}${port ? `:${port}` : ''}`;
  const query = new URLSearchParams({ encrypt, trustServerCertificate, ...(instance && { instance }) });
  return `mssql://${login}@${address}/${database}?${query}`;
}

async function realDatabase({ caseSensitive }) {
  const { withConnection } = await import('../../../src/sources/mssql/connection.ts');
  const master = { ...parseTarget(REAL_SERVER), database: 'master' };
  const target = { ...master, database: randomName() };
  const runOn = (where, script) =>
    withConnection(where, { timeoutSeconds: 120 }, async (run) => {
      for (const batch of batchesOf(script)) await run(batch);
    });
  await runOn(master, `CREATE DATABASE ${target.database} COLLATE Latin1_General_${caseSensitive ? 'CS' : 'CI'}_AS`);
  const cleanup = [
    `ALTER DATABASE ${target.database} SET SINGLE_USER WITH ROLLBACK IMMEDIATE`,
    `DROP DATABASE ${target.database}`,
  ];
  return {
    target,
    run: (script) => runOn(target, script),
    async addLogin(user, password) {
      await runOn(
        target,
        `CREATE LOGIN ${user} WITH PASSWORD = '${password}', CHECK_POLICY = OFF; CREATE USER ${user}`,
      );
      cleanup.push(`DROP LOGIN ${user}`);
    },
    drop: () => runOn(master, cleanup.join('\nGO\n')),
  };
}

async function simulatedDatabase(options) {
  const server = await TestServer.start(options);
  const login = { user: 'sa', password: server.passwords.get('sa') };
  const security = { encrypt: Boolean(options.tls), trustServerCertificate: Boolean(options.tls) };
  return {
    target: { host: server.host, port: server.port, database: 'till', ...login, ...security },
    run: async (script) => server.run(script),
    addLogin: (user, password) => server.passwords.set(user, password),
    drop: () => server[Symbol.asyncDispose](),
  };
}

/**
 * A new database made by `ddl`: on the server at SCHEMASNAP_TEST_MSSQL, or else on a test server in this process.
 * `caseSensitive` picks the collation. Asking for a `version` or for `tls` always gives a test server.
 */
export async function createDatabase(ddl, options = {}) {
  const isReal = REAL_SERVER && !options.version && !options.tls;
  const database = await (isReal ? realDatabase(options) : simulatedDatabase(options));
  const { target, run, drop } = database;
  try {
    if (ddl) await run(ddl);
  } catch (error) {
    await drop();
    throw error;
  }
  return {
    url: toUrl(target),
    run,
    /** The URL of a new login. `grants` gives its permissions as T-SQL, from its name. By default it reads all tables. */
    async createLogin(grants = (user) => `EXEC sp_addrolemember 'db_datareader', '${user}'`) {
      const [user, password] = [randomName(), randomName()];
      await database.addLogin(user, password);
      await run(grants(user));
      return toUrl({ ...target, user, password, domain: undefined });
    },
    drop,
    [Symbol.asyncDispose]: drop,
  };
}
