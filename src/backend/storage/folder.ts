import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode, SchemasnapError } from '../../common/errors.ts';
import { redact } from '../../common/redact.ts';
import { fileFailure } from '../../files/errors.ts';

/** A new folder is its owner's alone, and stays out of git: it may hold tokens. */
export function makeDataFolder(folder: string): void {
  if (folder === '' || folder.includes('://'))
    throw new SchemasnapError('input', 'usage', '--data takes a folder. Give a URL in --database.');
  try {
    if (mkdirSync(folder, { recursive: true, mode: 0o700 })) writeFileSync(join(folder, '.gitignore'), '*\n');
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw fileFailure(error, folder, 'write');
    throw new SchemasnapError('input', 'not-a-folder', `${redact(folder)} is a file. Give a folder in --data.`);
  }
}
