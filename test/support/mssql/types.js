// The built-in types, and how a declared type appears in sys.columns.
import { isText, Tokens, unquote } from './tokens.js';

// Name, system_type_id, max_length, precision, scale, the first major version, and user_type_id where it differs.
export const SYSTEM_TYPES = [
  ['image', 34, 16],
  ['text', 35, 16],
  ['uniqueidentifier', 36, 16],
  ['date', 40, 3, 10, 0, 10],
  ['time', 41, 5, 16, 7, 10],
  ['datetime2', 42, 8, 27, 7, 10],
  ['datetimeoffset', 43, 10, 34, 7, 10],
  ['tinyint', 48, 1, 3],
  ['smallint', 52, 2, 5],
  ['int', 56, 4, 10],
  ['smalldatetime', 58, 4, 16],
  ['real', 59, 4, 24],
  ['money', 60, 8, 19, 4],
  ['datetime', 61, 8, 23, 3],
  ['float', 62, 8, 53],
  ['sql_variant', 98, 8016],
  ['ntext', 99, 16],
  ['bit', 104, 1, 1],
  ['decimal', 106, 17, 38, 38],
  ['numeric', 108, 17, 38, 38],
  ['smallmoney', 122, 4, 10, 4],
  ['bigint', 127, 8, 19],
  ['hierarchyid', 240, 892, 0, 0, 10, 128],
  ['geometry', 240, -1, 0, 0, 10, 129],
  ['geography', 240, -1, 0, 0, 10, 130],
  ['varbinary', 165, 8000],
  ['varchar', 167, 8000],
  ['binary', 173, 8000],
  ['char', 175, 8000],
  ['timestamp', 189, 8],
  ['nvarchar', 231, 8000],
  ['nchar', 239, 8000],
  ['xml', 241, -1],
  ['sysname', 231, 256, 0, 0, 9, 256],
].map(([name, system_type_id, max_length, precision = 0, scale = 0, since = 9, user_type_id = system_type_id]) => ({
  name,
  since,
  system_type_id,
  user_type_id,
  max_length,
  precision,
  scale,
}));

const SYNONYMS = { integer: 'int', dec: 'decimal', rowversion: 'timestamp', character: 'char', double: 'float' };

function sized(type, [first, second]) {
  const { name, max_length, precision } = type;
  if (/char|binary/.test(name))
    return { ...type, max_length: first === 'max' ? -1 : (first ?? 1) * (name.startsWith('n') ? 2 : 1) };
  if (name === 'decimal' || name === 'numeric') {
    const digits = first ?? 18;
    const bytes = [9, 19, 28, 38].findIndex((most) => digits <= most) * 4 + 5;
    return { ...type, max_length: bytes, precision: digits, scale: second ?? 0 };
  }
  if (first === undefined) return type;
  if (name === 'float') return first <= 24 ? builtIn('real') : type;
  const saved = Number(first < 5) + Number(first < 3);
  return { ...type, max_length: max_length - saved, precision: precision - 7 + (first || -1), scale: first };
}

function builtIn(name, ...sizes) {
  const type = SYSTEM_TYPES.find((each) => each.name === (SYNONYMS[name] ?? name));
  return type && sized(type, sizes);
}

export function readType(tokens, catalog) {
  const name = tokens.qualifiedName()[1].toLowerCase();
  tokens.take('PRECISION');
  const sizes = tokens.sees('(') ? tokens.names().map((size) => (/max/i.test(size) ? 'max' : Number(size))) : [];
  const type = builtIn(name, ...sizes) ?? catalog.aliases.find((alias) => alias.name.toLowerCase() === name);
  return type && type.since <= catalog.majorVersion ? type : tokens.fail();
}

/**
 * The type and nullability of a view's or a computed column. They are right for a column and for a CAST of one. For
 * anything else they are only plausible, so a test that asserts on a type uses CAST.
 */
export function inferColumn(expression, findColumn, catalog) {
  const tokens = new Tokens(expression);
  if (tokens.take('CAST (')) {
    tokens.until('AS');
    tokens.expect('AS');
    return { type: readType(tokens, catalog), nullable: true };
  }
  if (tokens.take('CONVERT (')) return { type: readType(tokens, catalog), nullable: true };
  if (tokens.take('COUNT (')) return { type: builtIn('int'), nullable: true };
  if (tokens.take('CASE')) tokens.until('THEN');

  const operands = [];
  while (!tokens.done) {
    if (isText(tokens.peek())) operands.push({ type: builtIn('varchar', tokens.name().length || 1), nullable: false });
    else operands.push(findColumn(...tokens.qualifiedName()));
  }
  const known = operands.filter(Boolean);
  const { type, nullable } = known[0] ?? { type: builtIn('int'), nullable: false };
  if (operands.length === 1) return { type, nullable };
  const max_length = known.reduce((sum, operand) => sum + operand.type.max_length, 0);
  const isConcatenation = expression.map(unquote).includes('+') && type.name.includes('char') && type.max_length > 0;
  return { type: isConcatenation ? { ...type, max_length } : type, nullable: true };
}
