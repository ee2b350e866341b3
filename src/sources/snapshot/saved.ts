import { SchemasnapError } from '../../common/errors.ts';
import type { RawSchema, ReadOptions } from '../types.ts';

export function readSavedSnapshot(_value: unknown, _options: ReadOptions): RawSchema {
  throw new SchemasnapError('input', 'unknown-source', 'This kind of source is not supported yet.');
}
