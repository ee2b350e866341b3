import * as Flags from '@oclif/core/flags';
import { BaseCommand } from '../cli/base-command.ts';
import { formatFlags, optionalArg, outputFlags, requiredArg } from '../cli/flags.ts';
import { tellNotes } from '../cli/output.ts';
import { SOURCE_HELP, sourceFlags, sourceOptions } from '../cli/source-flags.ts';
import { diff } from '../diff/diff.ts';
import { diffReport } from '../render/reports.ts';
import { loadSource } from '../sources/load.ts';
import { loadPair } from '../sources/pair.ts';

export default class DiffCommand extends BaseCommand {
  static override summary = 'Classify a change as initial, unchanged, compatible or breaking.';
  static override description =
    "A database borrows from the other side what it can't tell about itself: its product, canonical names and replication.";
  static override usage = 'diff [OLD] NEW [FLAGS]';
  static override examples = [
    '<%= config.bin %> diff schema.json examples/pos-1.1.sql',
    '<%= config.bin %> diff schema.json env:TILL_DATABASE --fail-on change --ignore "table-added:tmp_*"',
    '<%= config.bin %> diff examples/pos-1.0.sql examples/pos-1.1.sql --format html -o diff.html',
  ];
  static override args = {
    old: requiredArg(SOURCE_HELP),
    new: optionalArg('The later source. With only one source, the result is "initial".'),
  };
  static override flags = {
    'fail-on': Flags.option({
      description: 'When to exit 1.',
      options: ['breaking', 'change', 'never'] as const,
      default: 'breaking',
    })(),
    ignore: Flags.string({
      description: 'Leave out the changes of a rule.',
      helpValue: 'RULE[:TABLE_GLOB]',
      multiple: true,
      multipleNonGreedy: true,
    }),
    ...formatFlags('markdown', 'html', 'github', 'junit'),
    ...outputFlags,
    ...sourceFlags,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(DiffCommand);
    const options = await sourceOptions(flags);
    const [old, next] =
      args.new === undefined
        ? [null, await loadSource(args.old, options)]
        : await loadPair(args.old, args.new, options);
    if (old) tellNotes(old.notes, old.label);
    tellNotes(next.notes, next.label);

    const result = diff(old && old.declaration, next.declaration, {
      layout: flags.layout,
      ignore: flags.ignore,
      labels: { old: old?.label, next: next.label },
    });
    const fails = {
      breaking: result.change_kind === 'breaking',
      change: !old || result.changes.length > 0,
      never: false,
    };
    if (fails[flags['fail-on']]) this.answerNo();
    const comparison = { diff: result, old, next };
    await this.report(result, () => diffReport(flags.format, comparison, flags['fail-on'] === 'change'), flags.output);
  }
}
