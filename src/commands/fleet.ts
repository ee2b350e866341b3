import * as Flags from '@oclif/core/flags';
import { BaseCommand } from '../cli/base-command.ts';
import { formatFlags, layoutFlags, outputFlags, requiredArg } from '../cli/flags.ts';
import { showProgress } from '../cli/progress.ts';
import { isModified, surveyFleet } from '../fleet/survey.ts';
import { fleetReport } from '../render/reports.ts';

export default class FleetCommand extends BaseCommand {
  static override summary = 'Find the installations that depart from their release.';
  static override description =
    "It groups declarations by release and shape, and compares each shape with the release's commonest. A device is judged by its latest file. It exits 1 if any is modified.";
  static override examples = [
    '<%= config.bin %> fleet examples/fleet',
    '<%= config.bin %> fleet examples/fleet --baseline examples/fleet/centro.json --format html -o fleet.html',
  ];
  static override strict = false;
  static override args = { path: requiredArg('A folder of .json and .json.gz declarations, a file or a wildcard.') };
  static override flags = {
    baseline: Flags.string({
      description: 'The declaration to compare its release with, instead of the commonest. Give one for each release.',
      helpValue: 'FILE',
      multiple: true,
      multipleNonGreedy: true,
    }),
    'every-file': Flags.boolean({ description: "Judge a device's earlier files too." }),
    ...formatFlags('markdown', 'html'),
    ...outputFlags,
    ...layoutFlags,
  };

  async run(): Promise<void> {
    const { argv, flags } = await this.parse(FleetCommand);
    const survey = await surveyFleet(argv.map(String), {
      baselines: flags.baseline,
      everyFile: flags['every-file'],
      layout: flags.layout,
      onProgress: showProgress,
    });
    if (survey.fleet.releases.some(({ shapes }) => shapes.some(isModified))) this.answerNo();
    await this.report(survey.fleet, () => fleetReport(flags.format, survey), flags.output);
  }
}
