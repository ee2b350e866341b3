import { BaseCommand } from '../cli/base-command.ts';
import { forEachFile } from '../cli/each-file.ts';
import { formatFlags, layoutFlags, outputFlags, requiredArg } from '../cli/flags.ts';
import { tellNotes } from '../cli/output.ts';
import { hasByteOrderMark } from '../common/decode.ts';
import { about } from '../common/errors.ts';
import { validateJson, type FileValidation } from '../declaration/validate.ts';
import { readBytes } from '../files/read.ts';
import { validationReport } from '../render/reports.ts';

const BYTE_ORDER_MARK = 'A backend takes plain UTF-8 only, and would refuse the byte order mark (BOM) of';

export default class Validate extends BaseCommand {
  static override summary = 'Check offline all that a backend would.';
  static override description = 'One run gives every finding, with its place and its fix. It exits 1 if there is any.';
  static override examples = [
    '<%= config.bin %> validate schema.json',
    '<%= config.bin %> validate "vectors/*.json" --json',
    '<%= config.bin %> validate schema.json --format github',
  ];
  static override strict = false;
  static override args = { file: requiredArg('A declaration, or "-" for standard input.') };
  static override flags = { ...formatFlags('github', 'junit'), ...outputFlags, ...layoutFlags };

  async run(): Promise<void> {
    const { argv, flags } = await this.parse(Validate);
    const results = await forEachFile(argv, flags.json, async (file): Promise<FileValidation> => {
      const bytes = await readBytes(file);
      if (hasByteOrderMark(bytes)) tellNotes([{ reason: BYTE_ORDER_MARK, subject: file }]);
      const { findings } = about(file, () => validateJson(bytes, flags.layout));
      return { file, valid: findings.length === 0, findings };
    });
    if (results.some(({ valid }) => !valid)) this.answerNo();
    await this.report(results, () => validationReport(flags.format, results), flags.output);
  }
}
