// A script names roles, collations and tablespaces of the server that it was written for. No declaration shows
// them, so a stand-in of the same name does as well.
import { identifier } from '../postgresql/queries.ts';
import type { Refusal } from './embedded.ts';
import type { Step } from './plan.ts';

const NAME = String.raw`(?:"(?:[^"]|"")+"|[\w$\u0080-\uffff]+)`;
const NAMED_TABLESPACE = new RegExp(String.raw`\bTABLESPACE\s+(${NAME})`, 'gi');
const COLLATION_HEAD = new RegExp(
  String.raw`^CREATE\s+COLLATION\s+(?:IF\s+NOT\s+EXISTS\s+)?(?:${NAME}\.)?${NAME}`,
  'i',
);
const ANY_COLLATION = 'FROM pg_catalog."unicode"';

function collation(name: string): string {
  // Any other dot is the locale's own, as in es_MX.utf8.
  return `CREATE COLLATION pg_catalog.${identifier(name.replace(/^pg_catalog\./, ''))} ${ANY_COLLATION}`;
}

const STAND_INS: [missing: RegExp, create: (name: string) => string][] = [
  [/^role "(.*)" does not exist$/s, (name) => `CREATE ROLE ${identifier(name)} SUPERUSER`],
  [/^collation "(.*)" for encoding "UTF8" does not exist$/s, collation],
  [/^foreign-data wrapper "(.*)" does not exist$/s, (name) => `CREATE FOREIGN DATA WRAPPER ${identifier(name)}`],
];

/** The statement that makes what a refusal says is missing, if a stand-in will do. */
export function standInFor({ message }: Refusal): string | undefined {
  for (const [missing, create] of STAND_INS) {
    const name = missing.exec(message)?.[1];
    if (name !== undefined) return create(name);
  }
  return undefined;
}

/** Tablespaces come first, since none can be made in a transaction. */
export function tablespaceStandIns(sql: string): string[] {
  const names = new Set(sql.matchAll(NAMED_TABLESPACE).map(([, name]) => name!));
  const creations = Array.from(names, (name) => `CREATE TABLESPACE ${name} LOCATION ''`);
  return names.size > 0 ? ['SET allow_in_place_tablespaces = on', ...creations] : [];
}

/** For a CREATE COLLATION of a locale or a provider that the embedded server lacks. */
export function collationStandIn({ sql }: Step, { code }: Refusal): string | undefined {
  const head = COLLATION_HEAD.exec(sql)?.[0];
  return head === undefined || code === '42601' ? undefined : `${head} ${ANY_COLLATION}`;
}
