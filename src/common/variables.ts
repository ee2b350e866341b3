import { SchemasnapError } from './errors.ts';

/** What `env:NAME` stands for, which keeps a secret out of the shell's history. Any other text is itself. */
export function resolveVariable(text: string): string {
  const name = /^env:(\w+)$/.exec(text)?.[1];
  if (name === undefined) return text;
  // cmd.exe keeps the quotes of `set NAME="…"` in the value.
  const value = process.env[name]?.trim().replace(/^"(.*)"$/s, '$1');
  if (value) return value;
  throw new SchemasnapError('input', 'usage', `The variable ${name} is not set, or is empty. Set it in this shell.`);
}
