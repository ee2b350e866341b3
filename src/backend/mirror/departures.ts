import type { Shape, Table } from '../../declaration/types.ts';
import type { RawTable } from '../../sources/types.ts';
import type { Departure } from '../types.ts';
import { hasKey, isSameKey, MIRROR_TYPES, replicationKey, uniqueColumns } from './plan.ts';

const MISSING = 'It is declared, but not in the mirror. The next delivery of the declaration restores it.';
const UNDECLARED = 'It is in the mirror, but not in the current declaration. Nothing is ever dropped.';

function* columnDepartures({ name: table, columns }: Table, physical: RawTable): Generator<Departure> {
  const types = new Map(physical.columns.map(({ name, facts }) => [name, facts.source_type]));
  for (const { name: column, type } of columns) {
    const actual = types.get(column);
    if (actual === undefined) yield { kind: 'column-missing', table, column, message: MISSING };
    else if (actual !== MIRROR_TYPES[type]) {
      const message = `It is declared ${type}, which is ${MIRROR_TYPES[type]}, but the mirror has ${actual}. A type is never changed.`;
      yield { kind: 'type-differs', table, column, message };
    }
    types.delete(column);
  }
  for (const column of types.keys()) yield { kind: 'column-undeclared', table, column, message: UNDECLARED };
}

function* keyDepartures(declared: Table, physical: RawTable): Generator<Departure> {
  const key = replicationKey(declared);
  if (key && !hasKey(physical, key)) {
    const message = `The mirror lacks the replication key (${key.join(', ')}). The next delivery adds it, once no two rows share a value.`;
    yield { kind: 'key-missing', table: declared.name, message };
  }
  for (const columns of uniqueColumns(physical)) {
    if (key && isSameKey(columns, key)) continue;
    const message = `The mirror keeps (${columns.join(', ')}) unique, which replication no longer asks for. Drop that key by hand if it refuses rows.`;
    yield { kind: 'key-undeclared', table: declared.name, message };
  }
}

/** Where the mirror differs from a normalized declaration. What it lacks comes before what it has in excess. */
export function findDepartures(mirror: ReadonlyMap<string, RawTable>, { tables }: Shape): Departure[] {
  const declared = new Set(tables.map(({ name }) => name));
  const departures = tables.flatMap((table): Departure[] => {
    const physical = mirror.get(table.name);
    return physical
      ? [...columnDepartures(table, physical), ...keyDepartures(table, physical)]
      : [{ kind: 'table-missing', table: table.name, message: MISSING }];
  });
  for (const table of [...mirror.keys()].sort()) {
    if (!declared.has(table)) departures.push({ kind: 'table-undeclared', table, message: UNDECLARED });
  }
  const rank = ({ kind }: Departure): number => Number(kind.endsWith('-undeclared'));
  return departures.sort((a, b) => rank(a) - rank(b));
}
