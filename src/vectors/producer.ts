import { spawnSync } from 'node:child_process';
import { errorCode, SchemasnapError } from '../common/errors.ts';
import { sha256 } from '../declaration/canonical.ts';

const MAX_OUTPUT_BYTES = 256 * 2 ** 20;
const MAX_COMPLAINT_LENGTH = 400;

/** What a program makes of a declaration. */
export interface Product {
  digest: string;
  bytes?: Buffer;
}

const failed = (what: string): SchemasnapError =>
  new SchemasnapError('rejected', 'producer-failed', `The producer ${what}`);

/** Runs a command line in the system's own shell, with a declaration on its standard input. */
export function runProducer(command: string, declaration: string, timeoutSeconds: number): Product {
  const { error, status, signal, stdout, stderr } = spawnSync(command, {
    shell: true,
    input: declaration,
    timeout: Math.ceil(timeoutSeconds * 1000),
    killSignal: 'SIGKILL',
    maxBuffer: MAX_OUTPUT_BYTES,
    windowsHide: true,
  });
  if (errorCode(error) === 'ETIMEDOUT')
    throw failed(
      `didn't finish in ${timeoutSeconds} s. Check that it stops at the end of its input, or raise --timeout.`,
    );
  if (errorCode(error) === 'ENOBUFS') throw failed('printed more than 256 MiB.');
  if (status !== 0) {
    const complaint =
      stderr?.toString().trim().slice(0, MAX_COMPLAINT_LENGTH) || error?.message || 'it gave no reason.';
    throw failed(`ended with ${signal ?? `exit code ${status}`}: ${complaint}`);
  }

  const start = stdout.toString('utf8', 0, 256).trimStart();
  const digest = /^[0-9a-f]{64}(?!\S)/i.exec(start)?.[0];
  if (digest) return { digest };
  if (start.startsWith('{')) return { digest: sha256([stdout]), bytes: stdout };
  throw failed(
    `printed ${start === '' ? 'nothing' : 'neither a digest nor canonical bytes'}. It must print just one of them, and log to standard error.`,
  );
}
