import { SchemasnapError } from '../../common/errors.ts';
import type { Reader } from '../types.ts';

export const read: Reader = () => {
  throw new SchemasnapError('input', 'unknown-source', 'This kind of source is not supported yet.');
};
