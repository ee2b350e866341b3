import * as Flags from '@oclif/core/flags';
import { BaseCommand } from '../cli/base-command.ts';
import { formatFlags, outputFlags, requiredArg } from '../cli/flags.ts';
import { tellNotes } from '../cli/output.ts';
import { SOURCE_HELP, sourceFlags, sourceOptions } from '../cli/source-flags.ts';
import { describeSource } from '../render/description.ts';
import { showReport } from '../render/reports.ts';
import { loadSource } from '../sources/load.ts';

export default class Show extends BaseCommand {
  static override summary = 'Describe a schema: its tables, columns, keys and relationships.';
  static override description = 'It also says what was withheld, and what was not collected.';
  static override examples = [
    '<%= config.bin %> show schema.json --table "check*"',
    '<%= config.bin %> show schema.json --format mermaid',
    '<%= config.bin %> show examples/pos-1.0.sql --format html -o schema.html',
  ];
  static override args = { source: requiredArg(SOURCE_HELP) };
  static override flags = {
    table: Flags.string({
      description: 'Describe only the tables that match, in either spelling. The digest stays that of the whole.',
      helpValue: 'GLOB',
      multiple: true,
      multipleNonGreedy: true,
    }),
    ...formatFlags('markdown', 'mermaid', 'html'),
    ...outputFlags,
    ...sourceFlags,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Show);
    const source = await loadSource(args.source, await sourceOptions(flags));
    const description = describeSource(source, { tables: flags.table, layout: flags.layout });
    await this.report(description, () => showReport(flags.format, description, tellNotes), flags.output);
  }
}
