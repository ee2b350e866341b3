import { stripVTControlCharacters } from 'node:util';
import { errorMessage, SchemasnapError, type FailureKind } from '../common/errors.ts';
import { redact } from '../common/redact.ts';
import { visible } from '../common/text.ts';
import { stderrColor } from '../render/terminal/color.ts';
import { printJson, tell } from './output.ts';

export const EXIT_CODES: Record<FailureKind, number> = {
  rejected: 1,
  input: 2,
  unavailable: 3,
  denied: 4,
  conflict: 5,
};

/** oclif quotes arguments in its errors, and an argument may be a connection string. */
function withoutSecrets(message: string, argv: readonly string[]): string {
  const secrets = [
    process.env.SCHEMASNAP_PASSWORD,
    process.env.SCHEMASNAP_TOKEN,
    process.env.SCHEMASNAP_API_KEY,
    process.env.PGPASSWORD,
  ];
  const values = argv.flatMap((argument, index) => {
    // No flag takes a secret, but people try.
    const [, flag = '', inline] = /^(--?[\w-]+)(?:=(.*))?$/s.exec(argument) ?? [];
    if (/^--?(password|token|api-?key|secret|p)$/i.test(flag)) secrets.push(inline ?? argv[index + 1]);
    if (/^-p./.test(argument)) secrets.push(argument.slice(2));
    return inline === undefined ? [argument] : [inline, argument];
  });
  const redacted = values.reduce((text, value) => text.replaceAll(value, () => redact(value)), message);
  return secrets.reduce<string>((text, secret) => (secret ? text.replaceAll(secret, '***') : text), redacted);
}

function toFailure(error: unknown, argv: readonly string[]): SchemasnapError {
  if (error instanceof SchemasnapError) return error;
  const message = withoutSecrets(errorMessage(error), argv);
  if (error instanceof Error && 'oclif' in error)
    return new SchemasnapError('input', 'usage', stripVTControlCharacters(message));
  return new SchemasnapError('input', 'unexpected', `Something unexpected went wrong: ${message}`);
}

/** Shows any error as one message, with no stack trace, and sets the exit code. */
export async function reportFailure(error: unknown, argv: readonly string[]): Promise<void> {
  const { kind, code, message: given } = toFailure(error, argv);
  // oclif wraps whatever a flag's parser throws, on three lines and with a tab.
  const message = given.replace(/^Parsing (--\S+) \n\t(.*)\n.*$/s, '$1: $2');
  process.exitCode = EXIT_CODES[kind];
  const tellPeople = (): void =>
    tell(`${stderrColor.red.bold('error:')} ${message.split('\n').map(visible).join('\n')}`);
  if (argv.includes('--json')) await printJson({ error: { code, message } }).catch(tellPeople);
  else tellPeople();
}
