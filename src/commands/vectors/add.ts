import * as Flags from '@oclif/core/flags';
import { BaseCommand } from '../../cli/base-command.ts';
import { layoutFlags, requiredArg } from '../../cli/flags.ts';
import { tellNotes } from '../../cli/output.ts';
import { visible } from '../../common/text.ts';
import { addVector } from '../../vectors/add.ts';

const MISMATCH =
  'Our digest is pinned, but the schema_hash differs; "schemasnap verify" looks for the cause and a --layout';

export default class VectorsAdd extends BaseCommand {
  static override summary = 'Pin a declaration as a vector.';
  static override description =
    'It copies the file, writes its canonical bytes beside it, and adds their digest to SHA256SUMS.';
  static override examples = ['<%= config.bin %> vectors add schema.json my-vectors --name demopos-1.0'];
  static override args = {
    file: requiredArg('A declaration, or "-" for standard input.'),
    dir: requiredArg('The folder of vectors. It is made if it is missing.'),
  };
  static override flags = {
    name: Flags.string({ description: "The vector's name. By default, the file's.", helpValue: 'NAME' }),
    force: Flags.boolean({ description: 'Replace a different vector of that name.' }),
    ...layoutFlags,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(VectorsAdd);
    const added = await addVector(args.file, args.dir, flags);
    if (added.claimed !== added.schema_hash) tellNotes([{ reason: MISMATCH, subject: args.file }]);
    await this.report(added, () => `${added.schema_hash}  ${visible(added.file)}\n`);
  }
}
