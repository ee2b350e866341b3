import * as Flags from '@oclif/core/flags';
import { BaseCommand } from '../cli/base-command.ts';
import { forEachFile } from '../cli/each-file.ts';
import { requiredArg } from '../cli/flags.ts';
import { tellNotes } from '../cli/output.ts';
import { SOURCE_HELP, sourceFlags, sourceOptions } from '../cli/source-flags.ts';
import { about } from '../common/errors.ts';
import { visible } from '../common/text.ts';
import { hash } from '../declaration/canonical.ts';
import { loadSource } from '../sources/load.ts';

export default class Hash extends BaseCommand {
  static override summary = 'Print the digest of each source.';
  static override examples = [
    '<%= config.bin %> hash vectors/basic.json examples/pos-1.0.sql',
    '<%= config.bin %> hash --write schema.json',
  ];
  static override strict = false;
  static override args = { source: requiredArg(SOURCE_HELP) };
  static override flags = {
    write: Flags.boolean({
      description: 'Reseal each declaration file in place. Only its schema_hash changes.',
      exclusive: ['include', 'exclude', 'product', 'product-version'],
    }),
    ...sourceFlags,
  };

  async run(): Promise<void> {
    const { argv, flags } = await this.parse(Hash);
    const options = await sourceOptions(flags);
    const load = flags.write ? (await import('../sources/reseal.ts')).reseal : loadSource;
    const results = await forEachFile(argv, flags.json, async (source, isOneOfMany) => {
      const { label, declaration, notes } = await load(source, options);
      tellNotes(notes, isOneOfMany ? label : undefined);
      return {
        file: label,
        schema_hash: flags.write ? declaration.schema_hash : about(label, () => hash(declaration, flags.layout)),
      };
    });
    await this.report(results, () =>
      results.map(({ file, schema_hash }) => `${schema_hash}  ${visible(file)}\n`).join(''),
    );
  }
}
