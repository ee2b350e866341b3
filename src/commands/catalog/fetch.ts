import * as Flags from '@oclif/core/flags';
import { serializeSnapshot } from '../../catalog/serialize.ts';
import { BaseCommand } from '../../cli/base-command.ts';
import { capabilitiesFlag, parseHeaders } from '../../cli/catalog-flags.ts';
import { outputFlags, requiredArg, secondsFlag } from '../../cli/flags.ts';
import { namesFile, print, printJson, tell } from '../../cli/output.ts';
import { showProgress } from '../../cli/progress.ts';
import { readSecret, toConnection, tokenFlags } from '../../cli/remote-flags.ts';
import { resolveVariable } from '../../common/variables.ts';
import { fetchSnapshot } from '../../remote/catalog/fetch.ts';
import { DEFAULT_TIMEOUT_SECONDS } from '../../remote/http.ts';
import { renderFetched } from '../../render/terminal/snapshot.ts';

export default class CatalogFetch extends BaseCommand {
  static override summary = 'Fetch a catalog snapshot from a PostgREST-style API.';
  static override description =
    'It calls /rpc/schema_snapshot or, only if that is absent, sends one read-only statement to /rpc/run_query. It exits 1 if the snapshot is invalid or lacks a required capability, or if neither route exists.';
  static override examples = ['<%= config.bin %> catalog fetch env:WAREHOUSE_API --schema public -o snapshot.json'];
  static override args = { url: requiredArg("The API's address, or env:NAME. On Supabase it ends in /rest/v1.") };
  static override flags = {
    schema: Flags.string({ description: 'The database schema to describe.', helpValue: 'NAME', required: true }),
    require: capabilitiesFlag({ description: 'The capabilities that must be available. All, by default.' }),
    ...outputFlags,
    ...tokenFlags,
    'api-key-file': Flags.string({
      description: 'A file that holds the "apikey" header. Without it, SCHEMASNAP_API_KEY is used.',
      helpValue: 'FILE',
    }),
    header: Flags.string({
      description: 'Another header. Give a secret value as env:NAME.',
      helpValue: '"NAME: VALUE"',
      multiple: true,
      multipleNonGreedy: true,
    }),
    timeout: secondsFlag({ description: 'How long to wait for each reply.', default: DEFAULT_TIMEOUT_SECONDS }),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(CatalogFetch);
    const options = {
      ...(await toConnection({ ...flags, url: resolveVariable(args.url) })),
      apiKey: await readSecret('--api-key-file', flags['api-key-file'], 'SCHEMASNAP_API_KEY'),
      headers: parseHeaders(flags.header),
    };
    showProgress('Fetching the catalog snapshot');
    const fetched = await fetchSnapshot({ ...options, schema: flags.schema, require: flags.require });
    await print(serializeSnapshot(fetched.snapshot), flags.output);
    tell(renderFetched(fetched));
    if (flags.json && namesFile(flags.output))
      await printJson({ file: flags.output, route: fetched.route, capabilities: fetched.snapshot.capabilities });
  }
}
