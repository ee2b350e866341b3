import type { Interfaces } from '@oclif/core';
import * as Flags from '@oclif/core/flags';
import { DEFAULT_TIMEOUT_SECONDS } from '../sources/load.ts';
import type { SourceOptions } from '../sources/types.ts';
import { layoutFlags, secondsFlag } from './flags.ts';
import { showProgress } from './progress.ts';

export const SOURCE_HELP =
  'A declaration or snapshot file, "-", a connection string, a .sql file, DBF files, a PostgREST URL, or env:NAME.';

const reading = { helpGroup: 'SOURCE' };
const identity = { helpGroup: 'IDENTITY', helpValue: 'TEXT' };
const globs = { ...reading, helpValue: 'GLOB', multiple: true, multipleNonGreedy: true } as const;

export const sourceFlags = {
  ...layoutFlags,
  schema: Flags.string({
    ...reading,
    description: 'The database schema to read, if not public or dbo.',
    helpValue: 'NAME',
  }),
  include: Flags.string({ ...globs, description: 'Keep only the tables that match, in any letter case.' }),
  exclude: Flags.string({ ...globs, description: 'Leave out the tables that match.' }),
  scheme: Flags.string({ ...reading, description: 'A scheme file, which renames and narrows.', helpValue: 'FILE' }),
  timeout: secondsFlag({ ...reading, description: 'How long to wait for a server.', default: DEFAULT_TIMEOUT_SECONDS }),
  partial: Flags.boolean({ ...reading, description: 'SQL Server, MySQL: accept a login that sees only some tables.' }),
  'keep-system-names': Flags.boolean({
    ...reading,
    description: 'SQL Server: keep the generated names of constraints.',
  }),
  'legacy-tls': Flags.boolean({ ...reading, description: 'SQL Server: allow TLS 1.0.' }),
  encoding: Flags.string({
    ...reading,
    description: 'DBF: the code page of files that state none, such as cp850.',
    helpValue: 'NAME',
  }),
  product: Flags.string({ ...identity, description: 'The point-of-sale product.' }),
  'product-version': Flags.string({ ...identity, description: 'Its release.' }),
  'venue-id': Flags.string({ ...identity, description: 'The venue.' }),
  'device-id': Flags.string({ ...identity, description: 'The device.' }),
  'agent-version': Flags.string({ ...identity, description: "The agent's release." }),
};

export async function sourceOptions(
  flags: Omit<Interfaces.InferredFlags<typeof sourceFlags>, 'json'>,
): Promise<SourceOptions> {
  return {
    layout: flags.layout,
    schema: flags.schema,
    include: flags.include,
    exclude: flags.exclude,
    scheme:
      flags.scheme === undefined ? undefined : await (await import('../sources/scheme.ts')).readScheme(flags.scheme),
    timeoutSeconds: flags.timeout,
    partial: flags.partial,
    keepSystemNames: flags['keep-system-names'],
    legacyTls: flags['legacy-tls'],
    encoding: flags.encoding,
    product: flags.product,
    productVersion: flags['product-version'],
    venueId: flags['venue-id'],
    deviceId: flags['device-id'],
    agentVersion: flags['agent-version'],
    password: process.env.SCHEMASNAP_PASSWORD,
    token: process.env.SCHEMASNAP_TOKEN,
    apiKey: process.env.SCHEMASNAP_API_KEY,
    onProgress: showProgress,
  };
}
