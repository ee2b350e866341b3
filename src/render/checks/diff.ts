// A diff as checks: one for the source and one for each table, placed in whichever side is a declaration file.
import { locatePointers } from '../../common/json-text.ts';
import { visible } from '../../common/text.ts';
import { nfc } from '../../declaration/names.ts';
import { parseDeclaration } from '../../declaration/parse.ts';
import type { Change, Rule } from '../../diff/types.ts';
import type { LoadedSource } from '../../sources/load.ts';
import type { Check, Problem } from '../checks.ts';
import type { Comparison } from '../comparison.ts';
import { tallyDiff, withSubject } from '../words/diff.ts';

const MEMBERS: Partial<Record<Rule, string>> = {
  'table-kind-changed': 'kind',
  'primary-key-added': 'primary_key',
  'primary-key-changed': 'primary_key',
  'unique-key-added': 'unique_keys',
  'foreign-key-added': 'foreign_keys',
  'foreign-key-removed': 'foreign_keys',
  'index-added': 'indexes',
  'index-changed': 'indexes',
  'index-removed': 'indexes',
  'replication-changed': 'replication',
  'columns-reordered': 'columns',
};

interface Side {
  file: string;
  has(table: string | undefined): boolean;
  /** Asks for the position of a change, which `locate` then fills in. */
  place(change: Change, problem: Problem): void;
  locate(): void;
}

const indexByName = (items: readonly { name: string }[]): Map<string, number> =>
  new Map(items.map(({ name }, index) => [nfc(name), index]));

function sideOf(file: string, text: string): Side {
  // The loaded tables may have been filtered, so their indexes are not the file's.
  const { tables } = parseDeclaration(text);
  const tableIndexes = indexByName(tables);
  const columnIndexes = new Map<number, Map<string, number>>();
  const wanted = new Map<Problem, string>();

  const pointerOf = ({ table, column, rule }: Change): string => {
    if (table === undefined) return '/source';
    const index = tableIndexes.get(table)!;
    const columns = columnIndexes.getOrInsertComputed(index, () => indexByName(tables[index]!.columns));
    const isThere = column !== undefined && columns.has(column);
    return `/tables/${index}/${isThere ? `columns/${columns.get(column)}/name` : (MEMBERS[rule] ?? 'name')}`;
  };
  return {
    file,
    has: (table) => table === undefined || tableIndexes.has(table),
    place: (change, problem) => void wanted.set(problem, pointerOf(change)),
    locate() {
      const positions = locatePointers(text, [...wanted.values()]);
      wanted.keys().forEach((problem, index) => (problem.position = positions[index]));
    },
  };
}

const tableNames = (side: LoadedSource | null): string[] => side?.declaration.tables.map(({ name }) => nfc(name)) ?? [];

/** A breaking change is an error, and with `isStrict` so is any other. */
export function diffChecks({ diff, old, next }: Comparison, isStrict: boolean): Check[] {
  const severityOf = (kind: string): Problem['severity'] => (isStrict || kind === 'breaking' ? 'error' : 'notice');
  if (!old) {
    const problem = { severity: severityOf('initial'), code: 'initial', message: `Initial: ${tallyDiff(diff)}.` };
    return [{ file: next.label, name: '(source)', problems: [problem] }];
  }

  const sides = [next, old].flatMap(({ label, text }) => (text === undefined ? [] : sideOf(label, text)));
  const changesByTable = Map.groupBy(diff.changes, ({ table }) => table);
  // Changed tables lead, the breaking ones first: GitHub shows only the first few annotations.
  const names = new Set([...changesByTable.keys(), undefined, ...tableNames(next), ...tableNames(old)]);
  const checks = Array.from(names, (name): Check => {
    const side = sides.find((each) => each.has(name));
    const problems = (changesByTable.get(name) ?? []).map((change) => {
      const message = visible(withSubject(change, change.message));
      const problem = { severity: severityOf(change.kind), code: change.rule, message };
      side?.place(change, problem);
      return problem;
    });
    return { file: side?.file ?? next.label, name: name ?? '(source)', problems };
  });
  for (const side of sides) side.locate();
  return checks;
}
