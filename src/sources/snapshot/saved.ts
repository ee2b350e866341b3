import { toSnapshot } from '../../catalog/check.ts';
import type { RawSchema, ReadOptions } from '../types.ts';
import { DEFAULT_SCHEMA, REQUIRED, toRawSchema } from './catalog.ts';

const ASSUMED = {
  reason: "A snapshot doesn't name its schema. Without --schema it is taken as",
  subject: DEFAULT_SCHEMA,
};

export function readSavedSnapshot(value: unknown, { schema }: ReadOptions): RawSchema {
  const snapshot = toSnapshot(value, REQUIRED, 'input');
  return toRawSchema(snapshot, schema ?? DEFAULT_SCHEMA, schema === undefined ? [ASSUMED] : []);
}
