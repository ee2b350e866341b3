// A second encoder, slow and literal, that shares no code with the product. Expected digests come from it.
import { createHash } from 'node:crypto';

const SHORT = { 8: '\\b', 9: '\\t', 10: '\\n', 12: '\\f', 13: '\\r', 92: '\\\\' };
const GO_SPACES = [9, 10, 11, 12, 13, 32, 0x85, 0xa0, 0x1680, 0x2028, 0x2029, 0x202f, 0x205f, 0x3000];
const isSpace = (char) =>
  char !== undefined && (GO_SPACES.includes(char.codePointAt(0)) || (char >= '\u2000' && char <= '\u200a'));

function writeString(text, on) {
  const units = text.split('').map((char) => {
    const code = char.charCodeAt(0);
    const hex = code.toString(16).padStart(4, '0');
    if (SHORT[code]) return SHORT[code];
    if (on('dotnet-escape'))
      return code < 32 || code > 126 || '"<>&\'+`'.includes(char) ? `\\u${hex.toUpperCase()}` : char;
    if (char === '"') return '\\"';
    const isEscaped =
      code < 32 ||
      (code > 127 && on('ascii-escape')) ||
      ('<>&'.includes(char) && on('html-escape')) ||
      ('\u2028\u2029'.includes(char) && !on('raw-separators'));
    return isEscaped ? `\\u${hex}` : char;
  });
  return `"${units.join('')}"`;
}

function write(value, on) {
  if (typeof value === 'string') return writeString(value, on);
  if (Array.isArray(value)) return `[${value.map((item) => write(item, on)).join(',')}]`;
  if (value === null || typeof value !== 'object') return String(value);
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  if (!on('contract-order')) keys.sort();
  return `{${keys.map((key) => `"${key}":${write(value[key], on)}`).join(',')}}`;
}

function project(document, on) {
  const name = (text) => (on('no-nfc') ? text : text.normalize('NFC'));
  const fold = (text) => {
    const chars = Array.from(text ?? '');
    if (on('no-fold')) return chars.join('');
    while (isSpace(chars[0])) chars.shift();
    while (isSpace(chars.at(-1))) chars.pop();
    return chars.map((char) => Array.from(char.toLowerCase())[0]).join('');
  };
  const compare = (a, b) => {
    if (on('utf16-sort')) return a < b ? -1 : 1;
    return on('culture-sort') ? a.localeCompare(b, 'en') : Buffer.compare(Buffer.from(a), Buffer.from(b));
  };
  const sorted = (items, order = (a, b) => compare(a.name, b.name)) => (on('unsorted') ? items : items.toSorted(order));
  const list = (items) => {
    if (items?.length) return items;
    if (on('omit-empty')) return undefined;
    return on('empty-as-null') ? null : (items ?? null);
  };
  const keys = (items, more) =>
    list(
      items && sorted(items.map((key) => ({ name: name(key.name), columns: key.columns.map(name), ...more?.(key) }))),
    );
  const bound = (value) =>
    value === 0 && on('omit-zero') ? undefined : (value ?? (on('null-optionals') ? null : undefined));
  const flag = (value) => (!value && on('omit-false') ? undefined : value);
  const sourceName = (item) => (on('hash-source-names') ? item.source_name : undefined);

  const column = (each) => ({
    name: name(each.name),
    source_name: sourceName(each),
    ordinal: each.ordinal,
    type: each.type,
    source_type: each.source_type,
    nullable: flag(each.nullable),
    max_length: bound(each.max_length),
    precision: bound(each.precision),
    scale: bound(each.scale),
    generated: on('omit-generated') ? undefined : each.generated || (on('always-generated') ? false : undefined),
  });
  const table = ({ replication, ...each }) => ({
    name: name(each.name),
    source_name: sourceName(each),
    kind: each.kind,
    columns: sorted(each.columns.map(column), (a, b) => a.ordinal - b.ordinal),
    primary_key: list(each.primary_key?.map(name)),
    unique_keys: keys(each.unique_keys),
    foreign_keys: keys(each.foreign_keys, (key) => ({
      referenced_table: name(key.referenced_table),
      referenced_columns: key.referenced_columns.map(name),
    })),
    indexes: keys(each.indexes, (key) => ({ unique: flag(key.unique) })),
    replication: {
      strategy: replication.strategy,
      key_columns:
        replication.key_columns?.length || on('full-replication')
          ? (replication.key_columns ?? []).map(name)
          : undefined,
      replace_key: replication.replace_key || on('full-replication') ? name(replication.replace_key ?? '') : undefined,
    },
    withheld_columns: on('hash-withheld') && each.withheld_columns > 0 ? each.withheld_columns : undefined,
  });
  const { source } = document;
  return {
    format_version: document.format_version,
    source: {
      dialect: fold(source.dialect),
      product: fold(source.product),
      product_version: fold(source.product_version),
      database_schema: source.database_schema ?? '',
    },
    tables: sorted(document.tables.map(table)),
  };
}

export function naiveBytes(document, switches = []) {
  const on = (name) => switches.includes(name);
  return Buffer.from(write(project(document, on), on) + (on('trailing-newline') ? '\n' : ''));
}

export const naiveDigest = (document, switches) =>
  createHash('sha256').update(naiveBytes(document, switches)).digest('hex');
