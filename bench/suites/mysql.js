import { createDatabase } from '../../test/support/mysql.js';
import { compare, isInstalled, peakMegabytes, schemasnap, skip, target } from '../measure.js';
import { makeDeclaration, toDdl } from '../schemas.js';

const SPELLINGS = { 'character varying(80)': 'varchar(80)', 'timestamp without time zone': 'datetime' };

export async function run() {
  if (!process.env.SCHEMASNAP_TEST_MYSQL || !isInstalled('mariadb-dump'))
    return skip('mariadb-dump, and a server at SCHEMASNAP_TEST_MYSQL');

  for (const columns of [30, 200]) {
    const ddl = toDdl(makeDeclaration(500, columns), ({ source_type }) => SPELLINGS[source_type] ?? source_type);
    await using database = await createDatabase(ddl.join('\n'));
    const { hostname, port, username, password } = new URL(database.url);
    const login = [
      `--host=${hostname}`,
      `--port=${port || 3306}`,
      `--user=${username}`,
      `--password=${decodeURIComponent(password)}`,
    ];
    const discover = schemasnap('discover', database.url);
    const times = await compare(`MariaDB, 500 × ${columns}`, {
      discover,
      'mariadb-dump': ['mariadb-dump', '--no-defaults', ...login, '--no-data', database.name],
    });
    target(`discover against mariadb-dump, 500 × ${columns}`, times['mariadb-dump'] / times.discover, { atLeast: 2 });
    if (columns === 200) target('discover of MariaDB, memory', peakMegabytes(discover), { atMost: 250 }, ' MB');
  }
}
