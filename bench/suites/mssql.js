// Without SCHEMASNAP_TEST_MSSQL this times the client alone: the test server repeats answers that it has kept.
import { createDatabase, REAL_SERVER } from '../../test/support/mssql/database.js';
import { compare, schemasnap } from '../measure.js';
import { makeDeclaration, SIZES, toDdl } from '../schemas.js';

const SPELLINGS = {
  'character varying(80)': 'nvarchar(80)',
  'timestamp without time zone': 'datetime',
  boolean: 'bit',
  text: 'nvarchar(max)',
};

export async function run() {
  for (const [tables, columns] of SIZES) {
    const ddl = toDdl(makeDeclaration(tables, columns), ({ source_type }) => SPELLINGS[source_type] ?? source_type);
    await using database = await createDatabase(ddl.join('\nGO\n'));
    await compare(`${REAL_SERVER ? 'SQL Server' : 'SQL Server test server'}, ${tables} × ${columns}`, {
      discover: schemasnap('discover', database.url),
    });
  }
}
