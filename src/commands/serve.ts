import * as Flags from '@oclif/core/flags';
import { BaseCommand } from '../cli/base-command.ts';
import { layoutFlags, secondsFlag } from '../cli/flags.ts';
import { print, tell } from '../cli/output.ts';
import { showProgress } from '../cli/progress.ts';
import { renderLogEntry, renderStarted } from '../render/terminal/serve.ts';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/** Resolves at the first signal. A second one ends the process at once. */
function stopRequested(): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  const stop = (): void => {
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
    resolve();
  };
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  return promise;
}

export default class Serve extends BaseCommand {
  static override summary = 'Run a backend that keeps every rule of the contract.';
  static override description =
    'It needs no set-up: it keeps its own PostgreSQL under --data, makes a device and an admin, and prints the commands that use them. It logs one line per request to standard error.';
  static override examples = [
    '<%= config.bin %> serve',
    '<%= config.bin %> serve --host 0.0.0.0 --database env:SYNC_DATABASE --devices devices.json',
  ];
  static override flags = {
    port: Flags.integer({
      description: 'The port, or 0 for any free one.',
      helpValue: 'N',
      default: 8787,
      min: 0,
      max: 65_535,
    }),
    host: Flags.string({ description: 'The address to listen on.', helpValue: 'ADDRESS', default: '127.0.0.1' }),
    data: Flags.string({
      description: 'The folder for the embedded database, and for tokens when there is no --devices.',
      helpValue: 'DIR',
      default: '.schemasnap',
    }),
    database: Flags.string({
      description: 'A PostgreSQL server to use instead, as a URL or env:NAME.',
      helpValue: 'URL',
    }),
    devices: Flags.string({ description: 'A JSON file of the admin token and the devices.', helpValue: 'FILE' }),
    timeout: secondsFlag({ description: 'How long a client may stall.', default: 10 }),
    ...layoutFlags,
  };

  async run(): Promise<void> {
    const { flags } = await this.parse(Serve);
    const stopped = stopRequested();
    showProgress('Opening the database');
    // As a chunk of its own, the backend is bundled beside its worker.
    const { serve } = await import('../backend/serve.ts');
    await using backend = await serve({
      ...flags,
      password: process.env.SCHEMASNAP_PASSWORD,
      timeoutSeconds: flags.timeout,
      log: (entry) => tell(flags.json ? JSON.stringify(entry) : renderLogEntry(entry)),
    });
    const { url, local } = backend;
    // On one line, a script can read it while the process runs.
    await print(flags.json ? `${JSON.stringify({ url, ...local })}\n` : renderStarted(backend, flags.layout));
    await stopped;
  }
}
