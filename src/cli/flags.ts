import type { Interfaces } from '@oclif/core';
import * as Args from '@oclif/core/args';
import * as Flags from '@oclif/core/flags';
import { SchemasnapError } from '../common/errors.ts';
import { parseLayout, type Layout } from '../declaration/layout.ts';

const MAX_SECONDS = 86_400;

/** A positional argument. Without `ignoreStdin`, oclif would fill a missing one from piped input. */
export function requiredArg(description: string): Interfaces.Arg<string> {
  return Args.string({ description, required: true, ignoreStdin: true });
}

export function optionalArg(description: string): Interfaces.Arg<string | undefined> {
  return Args.string({ description, ignoreStdin: true });
}

export const secondsFlag = Flags.custom<number>({
  helpValue: 'SECONDS',
  parse: async (input) => {
    if (Number(input) > 0 && Number(input) <= MAX_SECONDS) return Number(input);
    throw new SchemasnapError('input', 'usage', `A timeout is a number of seconds, above 0 and up to ${MAX_SECONDS}.`);
  },
});

export const layoutFlags = {
  layout: Flags.custom<Layout>({
    description: 'Byte layout switches, separated by commas, as "verify" finds them.',
    helpValue: 'SWITCHES',
    env: 'SCHEMASNAP_LAYOUT',
    parse: async (input) => parseLayout(input),
  })(),
};

export const outputFlags = {
  output: Flags.string({ char: 'o', description: 'Write to this file instead of standard output.', helpValue: 'FILE' }),
};

/** `--format`, with `text` as the default. */
export function formatFlags<const Format extends string>(
  ...formats: Format[]
): { format: Interfaces.OptionFlag<Format | 'text'> } {
  return {
    format: Flags.option({
      description: 'The form of the report.',
      options: ['text', ...formats] as const,
      default: 'text',
    })(),
  };
}
