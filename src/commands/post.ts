import type { Interfaces } from '@oclif/core';
import * as Flags from '@oclif/core/flags';
import { BaseCommand } from '../cli/base-command.ts';
import { EXIT_CODES } from '../cli/failure.ts';
import { requiredArg } from '../cli/flags.ts';
import { print, printJson, tell, tellNotes } from '../cli/output.ts';
import { remoteFlags, toConnection } from '../cli/remote-flags.ts';
import { SOURCE_HELP, sourceFlags, sourceOptions } from '../cli/source-flags.ts';
import { SchemasnapError } from '../common/errors.ts';
import { serialize } from '../declaration/serialize.ts';
import { readBytes } from '../files/read.ts';
import type { Content } from '../files/write.ts';
import { claimedHash, postAsIs } from '../remote/post/deliver.ts';
import { afterAcceptance, post } from '../remote/post/post.ts';
import { rehearse, type Submission } from '../remote/post/prepare.ts';
import { PostError, postResult, type PostResult } from '../remote/post/result.ts';
import { DEFAULT_RETRIES } from '../remote/retry.ts';
import { renderPost } from '../render/terminal/post.ts';
import { openSource } from '../sources/load.ts';
import { locate } from '../sources/locate.ts';
import { isLive, loadSubmission, requireIdentity } from '../sources/submission.ts';

type PostFlags = Interfaces.InferredFlags<typeof Post.flags>;
type Outcome = [result: PostResult, payload: Content];

const ALTERING_FLAGS = Object.keys(sourceFlags).filter((name) => name !== 'timeout' && name !== 'layout');

async function replay(source: string, flags: PostFlags): Promise<Outcome> {
  const { kind, location } = locate(source);
  if (kind !== 'json')
    throw new SchemasnapError('input', 'usage', '--as-is sends the bytes of a file. Drop it for any other source.');
  const bytes = await readBytes(location);
  if (flags['dry-run']) return [postResult('dry-run', { schema_hash: claimedHash(bytes) }), bytes];
  return [await postAsIs(bytes, { ...(await toConnection(flags)), gzip: flags.gzip }), bytes];
}

async function declare(source: string, flags: PostFlags): Promise<Outcome> {
  const connection = flags['dry-run'] ? undefined : await toConnection(flags);
  // The token is the backend's, and must not go to a PostgREST source as well.
  const options = { ...(await sourceOptions(flags)), token: undefined };
  const opened = await openSource(source);
  const load = async (): Promise<Submission> => {
    const { notes, ...submission } = await loadSubmission(opened, options);
    tellNotes(notes);
    return submission;
  };
  if (!connection) {
    const { declaration, withheld, notes } = rehearse(await load(), flags.layout);
    tellNotes(notes);
    const known = { schema_hash: declaration.schema_hash, withheld };
    return [
      postResult('dry-run', flags.output === undefined ? { ...known, declaration } : known),
      serialize(declaration),
    ];
  }
  requireIdentity(opened, options, connection.url);
  const { result, declaration } = await post(await load(), {
    ...connection,
    gzip: flags.gzip,
    retries: flags.retries,
    layout: flags.layout,
    stateFile: flags.state,
    rediscover: isLive(opened) ? load : undefined,
    onNotes: tellNotes,
    onProgress: tell,
  });
  return [result, serialize(declaration)];
}

export default class Post extends BaseCommand {
  static override summary = 'Declare a schema to a backend.';
  static override description =
    'It validates first, withholds the tables and columns that a backend refuses, and retries while the backend is failing. It exits 1 if the declaration is refused, 3 if the backend is unavailable, 4 if it denies the token and 5 on a conflict.';
  static override examples = [
    '<%= config.bin %> post schema.json --dry-run',
    '<%= config.bin %> post schema.json --url http://127.0.0.1:8787 --token-file .schemasnap/device.token',
  ];
  static override args = { source: requiredArg(SOURCE_HELP) };
  static override flags = {
    ...remoteFlags,
    gzip: Flags.boolean({ description: 'Compress the body.' }),
    'as-is': Flags.boolean({
      description: "Send the file's bytes once, unchecked, to reproduce what an agent sent.",
      exclusive: [...ALTERING_FLAGS, 'state'],
    }),
    'dry-run': Flags.boolean({ description: 'Print what would be sent, and send nothing.' }),
    state: Flags.string({ description: 'Remember acknowledgements here, and skip a repeat.', helpValue: 'FILE' }),
    retries: Flags.integer({
      description: 'How many times to send again while the backend is failing.',
      helpValue: 'N',
      min: 0,
      default: DEFAULT_RETRIES,
    }),
    output: Flags.string({ char: 'o', description: 'Write what was finally accepted here.', helpValue: 'FILE' }),
    ...sourceFlags,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Post);
    if (flags.json && flags.output === '-')
      throw new SchemasnapError('input', 'usage', '--json takes standard output. Give -o a file.');
    try {
      const [result, payload] = await (flags['as-is'] ? replay : declare)(args.source, flags);
      if (flags['dry-run']) {
        if (!flags.json || flags.output !== undefined) await print(payload, flags.output);
        await this.report(result, () => '');
        return;
      }
      if (flags.output !== undefined) await afterAcceptance(print(payload, flags.output));
      if (flags.output !== '-') await this.report(result, () => renderPost(result));
    } catch (error) {
      if (!flags.json || !(error instanceof PostError)) throw error;
      process.exitCode = EXIT_CODES[error.kind];
      await printJson({ ...error.result, error: { code: error.code, message: error.message } });
    }
  }
}
