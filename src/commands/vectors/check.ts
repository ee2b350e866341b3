import { join } from 'node:path';
import * as Flags from '@oclif/core/flags';
import { BaseCommand } from '../../cli/base-command.ts';
import { formatFlags, layoutFlags, optionalArg, outputFlags, secondsFlag } from '../../cli/flags.ts';
import { showProgress } from '../../cli/progress.ts';
import { renderVectors, vectorChecks } from '../../render/terminal/verify.ts';
import { checkVectors, PRODUCER_TIMEOUT_SECONDS } from '../../vectors/check.ts';

export default class VectorsCheck extends BaseCommand {
  static override summary = "Check hash vectors, against this tool's encoder or another program.";
  static override description =
    'A vector is NAME.json, with NAME.canonical if its bytes are pinned. Its digest is its line in SHA256SUMS, or else its own schema_hash. It exits 1 if any fails, or none is found.';
  static override examples = [
    '<%= config.bin %> vectors check',
    '<%= config.bin %> vectors check vectors --producer "schemasnap canonicalize -"',
  ];
  static override args = { dir: optionalArg('A folder of vectors. By default, those that come with schemasnap.') };
  static override flags = {
    producer: Flags.string({
      description:
        'A program that reads a declaration on standard input, and prints its digest or its canonical bytes.',
      helpValue: 'COMMAND',
    }),
    timeout: secondsFlag({
      description: 'How long the producer may take for each vector.',
      default: PRODUCER_TIMEOUT_SECONDS,
    }),
    ...formatFlags('github', 'junit'),
    ...outputFlags,
    ...layoutFlags,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(VectorsCheck);
    const { layout, producer, format } = flags;
    const results = await checkVectors(args.dir ?? join(this.config.root, 'vectors'), {
      layout,
      producer,
      timeoutSeconds: flags.timeout,
      // Our vectors are pinned in the default layout, but their inputs test a producer of any other just as well.
      repin: args.dir === undefined && producer !== undefined && Boolean(layout?.length),
      onProgress: showProgress,
    });
    if (results.some(({ passed }) => !passed)) this.answerNo();
    const render = async (): Promise<string> =>
      format === 'text'
        ? renderVectors(results)
        : (await import('../../render/ci.ts')).renderChecks(format, 'schemasnap vectors check', vectorChecks(results));
    await this.report(results, render, flags.output);
  }
}
