import { BaseCommand } from '../cli/base-command.ts';
import { outputFlags, requiredArg } from '../cli/flags.ts';
import { namesFile, print, printJson, tell, tellNotes } from '../cli/output.ts';
import { SOURCE_HELP, sourceFlags, sourceOptions } from '../cli/source-flags.ts';
import { counted, visible } from '../common/text.ts';
import { serialize } from '../declaration/serialize.ts';
import { toFinding } from '../declaration/validation/findings.ts';
import { countColumns, sizeFaults } from '../declaration/validation/sizes.ts';
import { discover } from '../sources/load.ts';

export default class Discover extends BaseCommand {
  static override summary = "Write a sealed declaration of a database's schema.";
  static override description =
    "It reads no rows and changes nothing. All that it leaves out is noted on standard error. It exits 1 if the result is past the contract's limits.";
  static override examples = [
    '<%= config.bin %> discover examples/pos-1.0.sql --product demopos --product-version 1.0 -o schema.json',
    '<%= config.bin %> discover env:TILL_DATABASE --exclude "tmp_*"',
  ];
  static override args = { source: requiredArg(SOURCE_HELP) };
  static override flags = { ...outputFlags, ...sourceFlags };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Discover);
    const { declaration, notes } = await discover(args.source, await sourceOptions(flags));
    const { tables, schema_hash } = declaration;
    await print(serialize(declaration), flags.output);
    tellNotes(notes);

    if (namesFile(flags.output)) {
      if (flags.json) await printJson({ file: flags.output, schema_hash, notes });
      else
        tell(
          `Wrote ${counted(tables.length, 'table')} and ${counted(countColumns(tables), 'column')} to ${visible(flags.output)}.`,
        );
    }
    for (const fault of sizeFaults(tables)) {
      const { table, message } = toFinding(fault, declaration);
      tell(`A backend would refuse ${table === undefined ? 'this' : visible(table)}: ${message}`);
      this.answerNo();
    }
  }
}
