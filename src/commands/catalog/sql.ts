import * as Flags from '@oclif/core/flags';
import { checkSchemaName, snapshotFunction, snapshotStatement } from '../../catalog/sql.ts';
import { BaseCommand } from '../../cli/base-command.ts';
import { outputFlags } from '../../cli/flags.ts';
import { SchemasnapError } from '../../common/errors.ts';

export default class CatalogSql extends BaseCommand {
  static override summary = 'Print the SQL that takes a catalog snapshot.';
  static override examples = [
    '<%= config.bin %> catalog sql --schema public',
    '<%= config.bin %> catalog sql --function',
  ];
  static override flags = {
    schema: Flags.string({ description: 'The schema that the statement for run_query describes.', helpValue: 'NAME' }),
    function: Flags.boolean({
      description: 'Print the schema_snapshot function for a DBA to install. Each call to it names its schema.',
    }),
    ...outputFlags,
  };

  async run(): Promise<void> {
    const { flags } = await this.parse(CatalogSql);
    if (flags.schema !== undefined) checkSchemaName(flags.schema);
    else if (!flags.function) throw new SchemasnapError('input', 'usage', 'Give --schema NAME, or --function.');
    const sql = flags.function ? snapshotFunction() : snapshotStatement(flags.schema!);
    await this.report({ sql }, () => `${sql}\n`, flags.output);
  }
}
