import type { RawColumn, TypeFacts } from '../types.ts';
import type { ColumnRow } from './queries.ts';
import { mapType, reportsDefaultsAsSql, spellDefault } from './types.ts';

const COMPUTED = /\b(VIRTUAL|STORED|PERSISTENT)\b/;

/** MariaDB qualifies a sequence with its database, whose name must not reach a declaration. */
const SEQUENCE_DATABASE = /\b((?:next|last|set)val\()`(?:[^`]|``)+`\./g;

interface Traits {
  facts: TypeFacts;
  nullable: boolean;
  generated: boolean;
  extra: string;
}

/** What follows the name in a packed row. Many columns share it. */
function toTraits(packed: string): Traits {
  const [nullable, extra = '', ...type] = packed.split('\0');
  return { facts: mapType(type.join('\0')), nullable: nullable === 'YES', generated: COMPUTED.test(extra), extra };
}

/** Each table's columns, in order. */
export function columnsByTable(rows: readonly ColumnRow[], serverVersion: string): Map<string, RawColumn[]> {
  const hasSqlDefaults = reportsDefaultsAsSql(serverVersion);
  const traits = new Map<string, Traits>();
  const tables = new Map<string, RawColumn[]>();
  for (const [packed, value, comment] of rows) {
    const positionAt = packed.indexOf('\0') + 1;
    const nameAt = packed.indexOf('\0', positionAt) + 1;
    const traitsAt = packed.indexOf('\0', nameAt) + 1;
    const { facts, nullable, generated, extra } = traits.getOrInsertComputed(packed.slice(traitsAt), toTraits);

    const column: RawColumn = { name: packed.slice(nameAt, traitsAt - 1), facts, nullable };
    if (generated) column.generated = true;
    if (value !== null && !hasSqlDefaults) column.defaultExpression = spellDefault(value, facts, extra);
    else if (value !== null && value !== 'NULL') column.defaultExpression = value.replaceAll(SEQUENCE_DATABASE, '$1');
    if (comment) column.comment = comment;

    const columns = tables.getOrInsertComputed(packed.slice(0, positionAt - 1), () => []);
    columns[Number(packed.slice(positionAt, nameAt - 1)) - 1] = column;
  }
  // A column that the login can't see leaves a hole.
  return new Map(tables.entries().map(([name, columns]) => [name, columns.filter(Boolean)]));
}
