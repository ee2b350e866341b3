import { dirname } from 'node:path';
import { Config } from '@oclif/core/config';
import { helpAddition, run } from '@oclif/core/run';
import { settings } from '@oclif/core/settings';
import packageJson from '../../package.json' with { type: 'json' };
import { errorCode, SchemasnapError } from '../common/errors.ts';
import { reportFailure } from './failure.ts';

const isWord = (argument: string): boolean => /^[a-z][a-z-]*$/i.test(argument);
const isHelpFlag = (argument: string): boolean => argument === '-h' || argument === '--help';

/** Whether the arguments start with a command, or ask for help or the version. */
function isRoutable(config: Config, [first, second]: string[]): boolean {
  if (first === undefined || first === '--version' || isHelpFlag(first) || config.findCommand(first)) return true;
  // Given a topic and other flags, oclif shows help and exits 0, which would pass a CI step that checked nothing.
  return (
    config.findTopic(first) !== undefined &&
    (second === undefined || isHelpFlag(second) || config.findCommand(`${first}:${second}`) !== undefined)
  );
}

/** Only the leading words reach the "did you mean" plugin: it repeats what it is given, and a source may hold a password. */
async function refuseUnknownCommand(config: Config, argv: string[]): Promise<void> {
  const topic = config.findTopic(argv[0]!)?.name;
  const words = argv.slice(0, topic ? 2 : 1);
  const commands = config.commandIDs.map((id) => id.replace(':', ' '));
  const refusal = (what: string): SchemasnapError =>
    new SchemasnapError('input', 'usage', `${what} "schemasnap --help" lists the commands.`);
  if (!words.every(isWord)) {
    const choices = commands.filter((name) => name.startsWith(`${topic} `)).map((name) => `"${name}"`);
    throw refusal(topic ? `Start with ${choices.join(' or ')}.` : 'The command comes first.');
  }
  // The plugin asks on standard output, and then runs the command itself, which can't show help.
  if (process.stdin.isTTY && process.stdout.isTTY && !argv.includes('--json') && !argv.some(isHelpFlag)) {
    await config.runCommand(words.join(':'), argv.slice(words.length));
    return;
  }
  const { didYouMean } = await import('../common/suggest.ts');
  throw refusal(`"${words.join(' ')}" is not a command.${didYouMean(words.join(' '), commands)}`);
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
