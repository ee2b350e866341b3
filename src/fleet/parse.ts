import { randomUUID } from 'node:crypto';
import { SchemasnapError } from '../common/errors.ts';
import { isRecord, parseJson } from '../common/json.ts';
import { LIMITS } from '../declaration/limits.ts';
import { parseDeclaration, toDeclaration } from '../declaration/parse.ts';
import type { Declaration, Table } from '../declaration/types.ts';
import type { TableCache } from './table-cache.ts';

const SPARE_MISSES = 1;
const MARKER = randomUUID();
const TABLES_MEMBER = /("tables"[ \t\r\n]*:[ \t\r\n]*)\[[ \t\r\n]*(?=\{)/;
const AFTER_TABLE = /[ \t\r\n]*(?:,[ \t\r\n]*(?=\{)|(\]))/y;

function readTables(text: string, start: number, cache: TableCache): { tables: Table[]; end: number } | undefined {
  const tables: Table[] = [];
  const missesBefore = cache.misses;
  for (let at = start; tables.length < LIMITS.columns; at = AFTER_TABLE.lastIndex) {
    // A file with many new tables is quicker to parse whole. The cache still learns a few from each such file.
    if (cache.misses - missesBefore > SPARE_MISSES + tables.length / 4) return undefined;
    const found = cache.read(text, at);
    if (!found) return undefined;
    tables.push(found.table);
    AFTER_TABLE.lastIndex = found.end;
    const separator = AFTER_TABLE.exec(text);
    if (!separator) return undefined;
    if (separator[1]) return { tables, end: AFTER_TABLE.lastIndex };
  }
  return undefined;
}

/**
 * Where the tables lie is a guess, so the rest is parsed with a marker in their place. Only if the marker comes back
 * as the value of `tables` do the parts make up the document.
 */
function parseInParts(text: string, cache: TableCache): Declaration | undefined {
  const member = TABLES_MEMBER.exec(text);
  const list = member && readTables(text, member.index + member[0].length, cache);
  if (!list) return undefined;
  const envelope = parseJson(`${text.slice(0, member.index)}${member[1]}"${MARKER}"${text.slice(list.end)}`);
  if (!isRecord(envelope) || envelope.tables !== MARKER) return undefined;
  return { ...toDeclaration({ ...envelope, tables: [] }).declaration, tables: list.tables };
}

/** Gives what `parseDeclaration` does, without parsing again the tables that `cache` has met. */
export function parseWithCache(text: string, cache: TableCache): Declaration {
  try {
    const declaration = parseInParts(text, cache);
    if (declaration) return declaration;
  } catch (error) {
    // Reading the file whole tells a wrong guess from a fault, and gives a fault its line.
    if (!(error instanceof SchemasnapError)) throw error;
  }
  return parseDeclaration(text);
}
