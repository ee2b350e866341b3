import type { CanonicalType } from '../../declaration/types.ts';
import type { TypeFacts } from '../types.ts';

/** What a field descriptor says of its type. */
export interface FieldType {
  letter: string;
  length: number;
  decimals: number;
  isBinary: boolean;
}

const CANONICAL_TYPES = new Map<string, CanonicalType>([
  ['L', 'bool'],
  ['I', 'int32'],
  ['+', 'int32'],
  ['N', 'decimal'],
  ['F', 'decimal'],
  ['Y', 'money'],
  ['O', 'double'],
  ['T', 'datetime'],
  ['@', 'datetime'],
  ['D', 'date'],
  ['B', 'bytes'],
  ['G', 'bytes'],
  ['P', 'bytes'],
  ['Q', 'bytes'],
  ['W', 'bytes'],
  ['C', 'string'],
  ['V', 'string'],
  ['M', 'string'],
]);

const TYPES_WITH_LENGTH = new Set(['C', 'V', 'Q']);

export const isKnownType = (letter: string): boolean => CANONICAL_TYPES.has(letter);

export function mapType({ letter, length, decimals, isBinary }: FieldType, isVisualFoxPro: boolean): TypeFacts {
  const usual = letter === 'B' && isVisualFoxPro ? 'double' : CANONICAL_TYPES.get(letter)!;
  const type = usual === 'string' && isBinary ? 'bytes' : usual;
  // The width bounds the text of a number, not its digits: FoxPro trades decimals for room, and then uses an exponent.
  if (type === 'decimal')
    return { type, source_type: `${letter}(${length},${decimals})`, precision: null, scale: decimals };
  if (TYPES_WITH_LENGTH.has(letter)) return { type, source_type: `${letter}(${length})`, max_length: length };
  return { type, source_type: letter };
}
