import type { Interfaces } from '@oclif/core';
import { Command } from '@oclif/core/command';
import type { Config } from '@oclif/core/config';
import type { Content } from '../files/write.ts';
import { color } from '../render/terminal/color.ts';
import { EXIT_CODES } from './failure.ts';
import { namesFile, print, printJson } from './output.ts';
import { refuseOverwritingInput } from './overwrite.ts';

type Parsed = Record<string, unknown>;

export abstract class BaseCommand extends Command {
  static override enableJsonFlag = true;

  /** oclif's own loads the configuration again, though `main` has just passed it in. */
  static override run<T extends Command>(
    this: new (argv: string[], config: Config) => T,
    argv: string[],
    config: Config,
  ): Promise<ReturnType<T['run']>> {
    return (new this(argv, config) as Command as BaseCommand)._run();
  }

  protected override async parse<F extends Parsed, B extends Parsed, A extends Parsed>(
    options?: Interfaces.Input<F, B, A>,
  ): Promise<Interfaces.ParserOutput<F, B, A>> {
    const parsed = await super.parse(options);
    refuseOverwritingInput(parsed.argv, parsed.flags);
    return parsed;
  }

  /** Prints the result under `--json`, and otherwise what `render` makes of it. `path` is a file to write instead. */
  protected async report(result: unknown, render: () => Content | Promise<Content>, path?: string): Promise<void> {
    // Colour follows the terminal, but this is bound for a file.
    if (namesFile(path)) color.level = 0;
    await (this.jsonEnabled() ? printJson(result, path) : print(await render(), path));
  }

  /** The command worked, and the answer is no. `this.exit()` would cut piped output short. */
  protected answerNo(): void {
    process.exitCode ??= EXIT_CODES.rejected;
  }

  /** `main` reports every failure. oclif's own JSON would include the arguments. */
  protected override catch(error: Error): Promise<never> {
    return Promise.reject(error);
  }
}
