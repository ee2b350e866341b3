import * as Flags from '@oclif/core/flags';
import { fetchStatus } from '../backend/fetch-status.ts';
import { BaseCommand } from '../cli/base-command.ts';
import { outputFlags, secondsFlag } from '../cli/flags.ts';
import { remoteFlags, toConnection } from '../cli/remote-flags.ts';
import { renderStatus } from '../render/terminal/status.ts';

export default class StatusCommand extends BaseCommand {
  static override summary = "Show a backend's versions, devices, conflicts and withheld columns.";
  static override description = 'It needs the admin token, and exits 1 if there is a conflict.';
  static override examples = [
    '<%= config.bin %> status --url http://127.0.0.1:8787 --token-file .schemasnap/admin.token',
    '<%= config.bin %> status --url http://127.0.0.1:8787 --token-file .schemasnap/admin.token --restaurant local --json',
  ];
  static override flags = {
    ...remoteFlags,
    restaurant: Flags.string({ description: 'Show only this restaurant.', helpValue: 'ID' }),
    timeout: secondsFlag({ description: 'How long to wait for the backend.', default: 60 }),
    ...outputFlags,
  };

  async run(): Promise<void> {
    const { flags } = await this.parse(StatusCommand);
    const status = await fetchStatus(await toConnection(flags), flags.restaurant);
    if (status.restaurants.some(({ conflicts }) => conflicts.length > 0)) this.answerNo();
    await this.report(status, () => renderStatus(status), flags.output);
  }
}
