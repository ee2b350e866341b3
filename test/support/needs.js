import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './cli.js';

/** Options for a test that needs something. Without it the test skips visibly or, in CI, the file fails. */
export function needs(isPresent, what) {
  if (!isPresent && process.env.CI) throw new Error(`CI needs ${what}.`);
  return { skip: isPresent ? false : `needs ${what}` };
}

/** Other people's sample databases are read in place, beside the checkout. */
export const sharedPath = (...parts) => join(ROOT, '../shared', ...parts);

export const needsCorpus = () => needs(existsSync(sharedPath('corpus')), 'the corpus in ../shared');
export const needsPostgres = () =>
  needs(process.env.SCHEMASNAP_TEST_POSTGRES, 'a PostgreSQL server at SCHEMASNAP_TEST_POSTGRES');
export const needsMysql = () =>
  needs(process.env.SCHEMASNAP_TEST_MYSQL, 'a MariaDB or MySQL server at SCHEMASNAP_TEST_MYSQL');
