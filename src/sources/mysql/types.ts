import type { CanonicalType } from '../../declaration/types.ts';
import type { TypeFacts } from '../types.ts';

const CANONICAL_TYPES = new Map<string, CanonicalType>([
  ['tinyint', 'int16'],
  ['smallint', 'int16'],
  ['year', 'int16'],
  ['mediumint', 'int32'],
  ['int', 'int32'],
  ['bigint', 'int64'],
  ['decimal', 'decimal'],
  ['float', 'double'],
  ['double', 'double'],
  ['datetime', 'datetime'],
  ['timestamp', 'datetime'],
  ['date', 'date'],
  ['bit', 'bytes'],
  ['binary', 'bytes'],
  ['varbinary', 'bytes'],
  ['tinyblob', 'bytes'],
  ['blob', 'bytes'],
  ['mediumblob', 'bytes'],
  ['longblob', 'bytes'],
  ['uuid', 'guid'],
]);

/** These outgrow the canonical type of their signed form. */
const UNSIGNED_TYPES = new Map<string, Omit<TypeFacts, 'source_type'>>([
  ['smallint', { type: 'int32' }],
  ['int', { type: 'int64' }],
  ['bigint', { type: 'decimal', precision: 20, scale: 0 }],
]);

const TYPES_WITH_LENGTH = new Set(['char', 'varchar', 'binary', 'varbinary']);
const PARTS = /^(\w*)(?:\((\d+)(?:,(\d+))?\))?( unsigned)?/;

/** One spelling for a type, whichever release of the server reports it. */
function stableSpelling(columnType: string): string {
  // MySQL 8 keeps no other display width, not even that of tinyint(1) unsigned.
  if (columnType === 'tinyint(1)') return columnType;
  return columnType
    .replace(/^((?:tiny|small|medium|big)?int|year)\(\d+\)/, '$1')
    // MariaDB's remarks on storage: COMPRESSED, or an old format of times that the next ALTER TABLE converts.
    .replace(/ \/\*[^*']*\*\/$/, '')
    .replace(/^geomcollection$/, 'geometrycollection');
}

/** Maps a `COLUMN_TYPE`. */
export function mapType(columnType: string): TypeFacts {
  const source_type = stableSpelling(columnType);
  if (source_type === 'bit(1)') return { type: 'bool', source_type };
  const [, base = '', size, scale, unsigned] = PARTS.exec(source_type)!;
  const widened = unsigned ? UNSIGNED_TYPES.get(base) : undefined;
  const facts: TypeFacts = { type: CANONICAL_TYPES.get(base) ?? 'string', source_type, ...widened };
  if (size === undefined) return facts;
  if (base === 'decimal') return { ...facts, precision: Number(size), scale: Number(scale ?? 0) };
  return TYPES_WITH_LENGTH.has(base) ? { ...facts, max_length: Number(size) } : facts;
}

const NUMBERS = new Set<CanonicalType>(['int16', 'int32', 'int64', 'decimal', 'double']);

/** Whether `COLUMN_DEFAULT` holds SQL, as from MariaDB 10.2.7 on, and not a bare value. */
export function reportsDefaultsAsSql(serverVersion: string): boolean {
  const [major = 0, minor = 0, patch = 0] = serverVersion.split(/\D/, 3).map(Number);
  return /mariadb/i.test(serverVersion) && (major - 10 || minor - 2 || patch - 7) >= 0;
}

/** A default that the server reported as a bare value, as SQL. */
export function spellDefault(value: string, { type, source_type }: TypeFacts, extra: string): string {
  const isSql =
    extra.includes('DEFAULT_GENERATED') ||
    NUMBERS.has(type) ||
    source_type.startsWith('bit(') ||
    (type === 'datetime' && value.startsWith('CURRENT_TIMESTAMP')) ||
    (type === 'bytes' && /^0x[\dA-F]+$/.test(value));
  return isSql ? value : `'${value.replaceAll('\\', '\\\\').replaceAll("'", "''")}'`;
}
