import type { CanonicalType } from '../../declaration/types.ts';
import type { TypeFacts } from '../types.ts';

const CANONICAL_TYPES = new Map<string, CanonicalType>([
  ['bit', 'bool'],
  ['tinyint', 'int16'],
  ['smallint', 'int16'],
  ['int', 'int32'],
  ['bigint', 'int64'],
  ['decimal', 'decimal'],
  ['numeric', 'decimal'],
  ['money', 'money'],
  ['smallmoney', 'money'],
  ['real', 'double'],
  ['float', 'double'],
  ['datetime', 'datetime'],
  ['datetime2', 'datetime'],
  ['smalldatetime', 'datetime'],
  ['datetimeoffset', 'datetime'],
  ['date', 'date'],
  ['binary', 'bytes'],
  ['varbinary', 'bytes'],
  ['image', 'bytes'],
  // The catalog's name for rowversion.
  ['timestamp', 'bytes'],
  ['uniqueidentifier', 'guid'],
]);

const BYTES_PER_UNIT = new Map([
  ['char', 1],
  ['varchar', 1],
  ['binary', 1],
  ['varbinary', 1],
  ['nchar', 2],
  ['nvarchar', 2],
]);

const TYPES_WITH_FRACTION = new Set(['datetime2', 'datetimeoffset', 'time']);
const DEFAULT_FRACTION_DIGITS = 7;

/** As `sys.columns` has them: `max_length` is in bytes, and -1 for `max`. */
export interface Size {
  max_length: number;
  precision: number;
  scale: number;
}

/** Maps a type that is not an alias, and spells it as DDL would. */
export function mapType(name: string, { max_length, precision, scale }: Size): TypeFacts {
  const type = CANONICAL_TYPES.get(name) ?? 'string';
  if (type === 'decimal') return { type, source_type: `${name}(${precision},${scale})`, precision, scale };
  const unit = BYTES_PER_UNIT.get(name);
  if (unit && max_length === -1) return { type, source_type: `${name}(max)` };
  if (unit) return { type, source_type: `${name}(${max_length / unit})`, max_length: max_length / unit };
  const showsFraction = TYPES_WITH_FRACTION.has(name) && scale !== DEFAULT_FRACTION_DIGITS;
  return { type, source_type: showsFraction ? `${name}(${scale})` : name };
}
