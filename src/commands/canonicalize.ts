import * as Flags from '@oclif/core/flags';
import { BaseCommand } from '../cli/base-command.ts';
import { outputFlags, requiredArg } from '../cli/flags.ts';
import { print, printJson, tellNotes } from '../cli/output.ts';
import { SOURCE_HELP, sourceFlags, sourceOptions } from '../cli/source-flags.ts';
import { about } from '../common/errors.ts';
import { canonicalize, sha256 } from '../declaration/canonical.ts';
import { loadSource } from '../sources/load.ts';

export default class Canonicalize extends BaseCommand {
  static override summary = 'Write the exact bytes that are hashed.';
  static override examples = [
    '<%= config.bin %> canonicalize vectors/basic.json',
    '<%= config.bin %> canonicalize vectors/basic.json --pretty',
  ];
  static override args = { source: requiredArg(SOURCE_HELP) };
  static override flags = {
    pretty: Flags.boolean({ description: 'Indent for reading. The result no longer has the digest.' }),
    ...outputFlags,
    ...sourceFlags,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Canonicalize);
    const { label, declaration, notes } = await loadSource(args.source, await sourceOptions(flags));
    const bytes = about(label, () => canonicalize(declaration, flags.layout));
    tellNotes(notes);
    if (flags.json)
      await printJson({ file: label, schema_hash: sha256([bytes]), canonical: bytes.toString() }, flags.output);
    else if (flags.pretty) await printJson(JSON.parse(bytes.toString()), flags.output);
    else await print(bytes, flags.output);
  }
}
