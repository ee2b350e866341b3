import * as Flags from '@oclif/core/flags';
import { SchemasnapError } from '../common/errors.ts';
import { redact } from '../common/redact.ts';
import { readText } from '../files/read.ts';
import { bareSecret, type Connection } from '../remote/connection.ts';

export const tokenFlags = {
  'token-file': Flags.string({
    description: 'A file that holds the token. Without it, SCHEMASNAP_TOKEN is used.',
    helpValue: 'FILE',
  }),
  'allow-http': Flags.boolean({ description: 'Send the token over plain HTTP to another machine.' }),
};

export const remoteFlags = {
  url: Flags.string({ description: "The backend's address.", helpValue: 'URL', env: 'SCHEMASNAP_URL' }),
  ...tokenFlags,
};

/** A secret from the file that `flag` names, or else from a variable. */
export async function readSecret(
  flag: string,
  file: string | undefined,
  variable: string,
): Promise<string | undefined> {
  if (file === undefined) return bareSecret(process.env[variable]);
  const text = await readText(file).catch((error: SchemasnapError) => {
    if (error.code !== 'not-found') throw error;
    // People put the secret itself here.
    throw new SchemasnapError(
      'input',
      'not-found',
      `${flag} names no file. Check the path. The secret itself goes in that file or in ${variable}.`,
    );
  });
  const secret = bareSecret(text) ?? '';
  if (/^[!-~]+$/.test(secret)) return secret;
  const fault = secret === '' ? 'is empty' : 'holds spaces, several lines or characters outside ASCII';
  throw new SchemasnapError(
    'input',
    'invalid-token',
    `${redact(file)} ${fault}. Put the secret alone in it, on one line, and save it as UTF-8.`,
  );
}

export async function toConnection(flags: {
  url?: string;
  'token-file'?: string;
  'allow-http'?: boolean;
  timeout?: number;
}): Promise<Connection> {
  if (!flags.url) throw new SchemasnapError('input', 'usage', "Give the backend's address in --url or SCHEMASNAP_URL.");
  return {
    url: flags.url,
    token: await readSecret('--token-file', flags['token-file'], 'SCHEMASNAP_TOKEN'),
    allowHttp: flags['allow-http'],
    timeoutSeconds: flags.timeout,
  };
}
