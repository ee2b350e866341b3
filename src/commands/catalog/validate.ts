import { validateSnapshot, type SnapshotValidation } from '../../catalog/check.ts';
import { BaseCommand } from '../../cli/base-command.ts';
import { capabilitiesFlag } from '../../cli/catalog-flags.ts';
import { forEachFile } from '../../cli/each-file.ts';
import { requiredArg } from '../../cli/flags.ts';
import { about } from '../../common/errors.ts';
import { readText } from '../../files/read.ts';
import { renderSnapshotValidation } from '../../render/terminal/snapshot.ts';

export default class CatalogValidate extends BaseCommand {
  static override summary = 'Check a saved catalog snapshot offline.';
  static override description = 'It makes the checks of "catalog fetch", and exits 1 if there is any finding.';
  static override examples = ['<%= config.bin %> catalog validate examples/snapshot.json'];
  static override strict = false;
  static override args = { file: requiredArg('A snapshot, or "-" for standard input.') };
  static override flags = {
    require: capabilitiesFlag({ description: 'The capabilities that must be available. None, by default.' }),
  };

  async run(): Promise<void> {
    const { argv, flags } = await this.parse(CatalogValidate);
    const results = await forEachFile(argv, flags.json, async (file): Promise<SnapshotValidation> => {
      const text = await readText(file);
      const findings = about(file, () => validateSnapshot(text, flags.require));
      return { file, valid: findings.length === 0, findings };
    });
    if (results.some(({ valid }) => !valid)) this.answerNo();
    await this.report(results, () => results.map(renderSnapshotValidation).join(''));
  }
}
