import { randomBytes } from 'node:crypto';
import { createConnection } from 'mysql2/promise';

const SERVER = process.env.SCHEMASNAP_TEST_MYSQL;

export const randomName = () => `test_${randomBytes(6).toString('hex')}`;

export const connect = (url) => createConnection({ uri: url, multipleStatements: true });

/** Runs a script on a connection of its own. For one statement, it gives the rows. */
export async function query(url, sql) {
  const connection = await connect(url);
  try {
    return (await connection.query(sql))[0];
  } finally {
    await connection.end();
  }
}

/** DELIMITER is a command of the client. The server finds the end of a routine by itself. */
function withoutDelimiters(script) {
  return script.replaceAll(/^DELIMITER (\S+)\s*$(.*?)^DELIMITER ;\s*$/gms, (_, delimiter, routines) =>
    routines.replaceAll(delimiter, ';'),
  );
}

/** A new database, by default on the server at SCHEMASNAP_TEST_MYSQL. Its logins and roles go with it. */
export async function createDatabase(sql, { name = randomName(), server = SERVER } = {}) {
  const id = `\`${name.replaceAll('`', '``')}\``;
  const urlFor = (parts) => Object.assign(new URL(server), { pathname: `/${encodeURIComponent(name)}`, ...parts }).href;
  const url = urlFor();
  const cleanUp = ['SET foreign_key_checks = 0', `DROP DATABASE ${id}`];
  const drop = () => query(server, cleanUp.join(';'));

  /** The URL of a new account. `grants` gives the statements that set it up, from its name and a role's. */
  async function login(grants, password = 'test-only') {
    const [user, role] = [randomName(), randomName()];
    await query(server, `CREATE USER ${user} IDENTIFIED BY '${password}'; CREATE ROLE ${role}`);
    cleanUp.push(`DROP USER ${user}`, `DROP ROLE ${role}`);
    if (grants) await query(url, grants(user, role));
    return urlFor({ username: user, password: encodeURIComponent(password) });
  }

  await query(server, `CREATE DATABASE ${id}`);
  try {
    if (sql) await query(url, withoutDelimiters(sql));
  } catch (error) {
    await drop();
    throw error;
  }
  const reader = () => login((user) => `GRANT SELECT ON ${id}.* TO ${user}`);
  return { name, url, login, reader, drop, [Symbol.asyncDispose]: drop };
}

export const isMariaDb = async () => /mariadb/i.test((await query(SERVER, 'SELECT VERSION() AS v'))[0].v);
