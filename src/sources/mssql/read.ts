import type { RawSchema, ReadOptions } from '../types.ts';
import { readCatalog } from './catalog.ts';
import { withConnection } from './connection.ts';
import { parseTarget } from './target.ts';

export async function read(location: string, options: ReadOptions): Promise<RawSchema> {
  const target = parseTarget(location, options.password);
  options.onProgress?.('Connecting to SQL Server');
  return withConnection(target, options, (run) => {
    options.onProgress?.('Reading the catalog');
    return readCatalog(run, target.database !== undefined, options);
  });
}
