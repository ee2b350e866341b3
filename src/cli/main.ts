import { dirname } from 'node:path';
import { Config } from '@oclif/core/config';
import { helpAddition, run } from '@oclif/core/run';
import { settings } from '@oclif/core/settings';
import packageJson from '../../package.json' with { type: 'json' };
import { errorCode, SchemasnapError } from '../common/errors.ts';
import { reportFailure } from './failure.ts';

const isWord = (argument: string): boolean => /^[a-z][a-z-]*$/i.test(argument);

/** Whether the arguments start with a command or a topic, or ask for help or the version. */
function isRoutable(config: Config, [first, second]: string[]): boolean {
  if (first === undefined || /^(-h|--help|--version)$/.test(first) || config.findCommand(first)) return true;
  return (
    config.findTopic(first) !== undefined &&
    (second === undefined || second.startsWith('-') || config.findCommand(`${first}:${second}`) !== undefined)
  );
}

/** Only the leading words reach the "did you mean" plugin: it repeats what it is given, and a source may hold a password. */
async function refuseUnknownCommand(config: Config, argv: string[]): Promise<void> {
  const words = argv.slice(0, config.findTopic(argv[0]!) ? 2 : 1);
  if (words.every(isWord) && process.stdin.isTTY && !argv.includes('--json')) {
    await config.runCommand(words.join(':'), argv.slice(words.length));
    return;
  }
  const { didYouMean } = await import('../common/suggest.ts');
  const typed = words.every(isWord) ? words.join(' ') : '';
  const suggestion = didYouMean(
    typed,
    config.commandIDs.map((id) => id.replace(':', ' ')),
  );
  const what = typed ? `"${typed}" is not a command.${suggestion}` : 'The command comes first.';
  throw new SchemasnapError('input', 'usage', `${what} "schemasnap --help" lists them.`);
}

/** `sourceCommands` is the folder of commands to run instead of the built ones. */
export async function main(binFolder: string, sourceCommands?: string): Promise<void> {
  const given = process.argv.slice(2);
  const argv = given[0] === 'help' ? [...given.slice(1), '--help'] : given;
  // Without SHELL, oclif starts PowerShell on Windows just to learn its name.
  process.env.SHELL ??= process.env.COMSPEC ?? 'sh';
  settings.enableAutoTranspile = false;
  process.on('uncaughtException', (error) => {
    if (errorCode(error) !== 'EPIPE') void reportFailure(error, argv).finally(() => process.exit());
  });

  const load = (plugins: string[]): Promise<Config> =>
    Config.load({
      root: dirname(binFolder),
      pjson: {
        ...packageJson,
        oclif: {
          ...packageJson.oclif,
          topicSeparator: ' ',
          plugins,
          commands: sourceCommands ?? packageJson.oclif.commands,
        },
      },
      ignoreManifest: sourceCommands !== undefined,
      userPlugins: false,
      devPlugins: false,
    });

  try {
    // Our own commands run at once. Only the rest spend the time to find the plugins.
    const own = await load([]);
    const length = [1, 2].find((words) => own.findCommand(argv.slice(0, words).join(':')));
    if (length && !helpAddition(argv, own)) {
      await own.runCommand(argv.slice(0, length).join(':'), argv.slice(length));
      return;
    }
    const config = await load(packageJson.oclif.plugins);
    await (isRoutable(config, argv) ? run(argv, config) : refuseUnknownCommand(config, argv));
  } catch (error) {
    await reportFailure(error, argv);
  }
}
