import type { Declaration, Table } from './types.ts';

function member(key: string, value: unknown): string {
  if (!Array.isArray(value) || typeof value[0] !== 'object') return `"${key}": ${JSON.stringify(value)}`;
  // One native call for the whole list is the fastest. A string can't hold this text, since its quotes would be escaped.
  const opening = `{"${Object.keys(value[0] as object)[0]}":`;
  const items = JSON.stringify(value).slice(1, -1).replaceAll(`},${opening}`, `},\n        ${opening}`);
  return `"${key}": [\n        ${items}\n      ]`;
}

function tableText(table: Table): string {
  const members = Object.entries(table).flatMap(([key, value]) => (value === undefined ? [] : member(key, value)));
  return `    {\n      ${members.join(',\n      ')}\n    }`;
}

/** A declaration as a file, in pieces. Each column and key has a line to itself, which suits grep and line diffs. */
export function* serialize({ tables, ...envelope }: Declaration): Generator<string> {
  yield `${JSON.stringify(envelope, null, 2).slice(0, -'\n}'.length)},\n  "tables": [`;
  for (const [position, table] of tables.entries()) yield `${position === 0 ? '' : ','}\n${tableText(table)}`;
  yield '\n  ]\n}\n';
}
