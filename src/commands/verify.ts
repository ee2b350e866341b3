import * as Flags from '@oclif/core/flags';
import { BaseCommand } from '../cli/base-command.ts';
import { forEachFile } from '../cli/each-file.ts';
import { formatFlags, layoutFlags, outputFlags, requiredArg } from '../cli/flags.ts';
import { tellNotes } from '../cli/output.ts';
import { showProgress } from '../cli/progress.ts';
import { SchemasnapError } from '../common/errors.ts';
import { readBytes } from '../files/read.ts';
import { expandWildcards } from '../files/wildcards.ts';
import { isVerified, renderVerifications, verificationChecks } from '../render/terminal/verify.ts';
import { Verifier } from '../vectors/verify-files.ts';

export default class Verify extends BaseCommand {
  static override summary = 'Compare claimed and computed digests, and explain a mismatch.';
  static override description =
    'Run it on a payload that your backend accepted: if the backend lays out the bytes in another way, it prints the --layout that makes every command agree. It exits 1 if any digest differs.';
  static override examples = [
    '<%= config.bin %> verify schema.json',
    '<%= config.bin %> verify vectors/basic.json --bytes vectors/basic.canonical',
  ];
  static override strict = false;
  static override args = { file: requiredArg('A declaration, or "-" for standard input.') };
  static override flags = {
    bytes: Flags.string({
      description: 'The canonical bytes that the producer hashed, to compare with ours.',
      helpValue: 'FILE',
    }),
    ...formatFlags('github', 'junit'),
    ...outputFlags,
    ...layoutFlags,
  };

  async run(): Promise<void> {
    const { argv, flags } = await this.parse(Verify);
    if (flags.bytes !== undefined && expandWildcards(argv.map(String)).length > 1)
      throw new SchemasnapError('input', 'usage', '--bytes goes with one file. Name only the one that they belong to.');
    const verifier = new Verifier({
      layout: flags.layout,
      bytes: flags.bytes === undefined ? undefined : await readBytes(flags.bytes),
    });
    const results = await forEachFile(argv, flags.json, async (file, isOneOfMany) => {
      showProgress('Verifying');
      const { result, notes } = await verifier.verifyFile(file);
      tellNotes(notes, isOneOfMany ? file : undefined);
      return result;
    });
    if (!results.every(isVerified)) this.answerNo();

    const common = verifier.commonLayout();
    const render = async (): Promise<string> =>
      flags.format === 'text'
        ? renderVerifications(results, common)
        : (await import('../render/ci.ts')).renderChecks(
            flags.format,
            'schemasnap verify',
            verificationChecks(results),
          );
    await this.report(
      results.map((result) => ({ ...result, all_files: common })),
      render,
      flags.output,
    );
  }
}
