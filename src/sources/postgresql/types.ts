import type { CanonicalType } from '../../declaration/types.ts';
import type { TypeFacts } from '../types.ts';

const CANONICAL_TYPES = new Map<string, CanonicalType>([
  ['boolean', 'bool'],
  ['smallint', 'int16'],
  ['integer', 'int32'],
  ['bigint', 'int64'],
  ['oid', 'int64'],
  ['numeric', 'decimal'],
  ['money', 'money'],
  ['real', 'double'],
  ['double precision', 'double'],
  ['timestamp without time zone', 'datetime'],
  ['timestamp with time zone', 'datetime'],
  ['date', 'date'],
  ['bytea', 'bytes'],
  ['uuid', 'guid'],
]);

const TYPES_WITH_LENGTH = new Set(['character', 'character varying', 'bit', 'bit varying']);
const MODIFIER = /\((\d+)(?:,\s*(-?\d+))?\)/;

/** Maps a type as `format_type` spells it. */
export function mapType(source_type: string): TypeFacts {
  const base = source_type.replace(MODIFIER, '');
  const facts: TypeFacts = { type: CANONICAL_TYPES.get(base) ?? 'string', source_type };
  const [, size, scale = '0'] = MODIFIER.exec(source_type) ?? [];
  if (size === undefined) return facts;
  if (facts.type === 'decimal') return { ...facts, precision: Number(size), scale: Number(scale) };
  return TYPES_WITH_LENGTH.has(base) ? { ...facts, max_length: Number(size) } : facts;
}
