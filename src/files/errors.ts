import { errorCode, errorMessage, SchemasnapError, type FailureKind } from '../common/errors.ts';
import { redact } from '../common/redact.ts';

type Explanation = [kind: FailureKind, code: string, advice: string];

const DENIED: Explanation = ['denied', 'permission-denied', 'permission is denied. Check who may use it.'];
const FULL: Explanation = ['unavailable', 'disk-full', 'the disk is full. Free some space and try again.'];
const NOT_FOUND: Explanation = ['input', 'not-found', 'no such file or folder. Check the path.'];
const BAD_GZIP: Explanation = [
  'input',
  'invalid-gzip',
  'it is named .gz, but is not whole gzip data. Rename it, or get it again.',
];

const EXPLANATIONS: Record<string, Explanation> = {
  ENOENT: NOT_FOUND,
  ENOTDIR: NOT_FOUND,
  ENAMETOOLONG: NOT_FOUND,
  EISDIR: ['input', 'not-a-file', 'it is a folder. Name a file.'],
  EACCES: DENIED,
  EPERM: DENIED,
  EROFS: DENIED,
  EBUSY: ['unavailable', 'file-locked', 'another program has locked it. Close that program, or use a copy.'],
  ENOSPC: FULL,
  EDQUOT: FULL,
  EFBIG: FULL,
  Z_DATA_ERROR: BAD_GZIP,
  Z_BUF_ERROR: BAD_GZIP,
};

/** Explains an error from the file system. */
export function fileFailure(error: unknown, path: string, action: 'read' | 'write'): SchemasnapError {
  if (error instanceof SchemasnapError) return error;
  const [kind, code, advice] = EXPLANATIONS[errorCode(error)] ?? ['input', 'file-error', redact(errorMessage(error))];
  return new SchemasnapError(kind, code, `Can't ${action} ${redact(path)}: ${advice}`);
}

/** Runs a call to the file system, and explains its failure. */
export function reading<T>(path: string, call: () => T): T {
  try {
    return call();
  } catch (error) {
    throw fileFailure(error, path, 'read');
  }
}
