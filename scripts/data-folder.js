// Saves a new data folder of the embedded PostgreSQL in dist/. It is kept between builds, since making one takes seconds.
import { copyFileSync, existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { constants, zstdCompressSync } from 'node:zlib';
import { INITDB_OPTIONS, savedFolderName } from '../src/sources/script/data-folder.ts';

const CACHE = 'node_modules/.cache/schemasnap';

async function makeDataFolder() {
  const { PGlite } = await import('@electric-sql/pglite');
  await using db = await PGlite.create({ initDbStartParams: INITDB_OPTIONS });
  // A script never makes a database, so the templates are dead weight. The checkpoints free initdb's log.
  for (const name of ['template0', 'template1']) {
    await db.exec(`ALTER DATABASE ${name} IS_TEMPLATE false`);
    await db.exec(`DROP DATABASE ${name}`);
  }
  for (const sql of ['CHECKPOINT', 'SELECT pg_switch_wal()', 'CHECKPOINT']) await db.exec(sql);
  const [{ current }] = (await db.query('SELECT pg_walfile_name(pg_current_wal_insert_lsn()) AS current')).rows;
  const log = `${PGlite.paths.PGDATA}/pg_wal`;
  for (const name of db.Module.FS.readdir(log)) {
    if (/^[\dA-F]{24}$/.test(name) && name > current) db.Module.FS.unlink(`${log}/${name}`);
  }
  const tar = await (await db.dumpDataDir('none', false)).bytes();
  return zstdCompressSync(tar, { params: { [constants.ZSTD_c_compressionLevel]: 12 } });
}

export async function saveDataFolder() {
  const cached = `${CACHE}/${savedFolderName()}`;
  if (!existsSync(cached)) {
    mkdirSync(CACHE, { recursive: true });
    writeFileSync(`${cached}.${process.pid}`, await makeDataFolder());
    renameSync(`${cached}.${process.pid}`, cached);
  }
  copyFileSync(cached, `dist/${savedFolderName()}`);
}
