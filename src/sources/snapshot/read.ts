import { SchemasnapError } from '../../common/errors.ts';
import { fetchSnapshot } from '../../remote/catalog/fetch.ts';
import { bareSecret } from '../../remote/connection.ts';
import type { RawSchema, ReadOptions } from '../types.ts';
import { DEFAULT_SCHEMA, REQUIRED, toRawSchema } from './catalog.ts';

function asSourceFailure(error: unknown): never {
  if (!(error instanceof SchemasnapError)) throw error;
  // Only "catalog fetch" has that flag. And here exit code 1 would read as the command's own answer, such as "breaking".
  const message = error.message.replace('add --allow-http', 'save a snapshot with "catalog fetch --allow-http"');
  throw new SchemasnapError(error.kind === 'rejected' ? 'input' : error.kind, error.code, message);
}

export async function read(url: string, options: ReadOptions): Promise<RawSchema> {
  const { schema = DEFAULT_SCHEMA, timeoutSeconds } = options;
  options.onProgress?.('Fetching the catalog snapshot');
  const { snapshot, route } = await fetchSnapshot({
    url,
    schema,
    require: REQUIRED,
    token: bareSecret(options.token),
    apiKey: bareSecret(options.apiKey),
    timeoutSeconds,
  }).catch(asSourceFailure);
  return toRawSchema(snapshot, schema, [{ reason: 'The catalog snapshot came through', subject: route }]);
}
