// From index tags and relations to keys. A list that can't be read whole is null, since a part would read as a loss.
import type { Note } from '../../common/notes.ts';
import type { ForeignKey, Keys } from '../../declaration/types.ts';
import { leftOutIndex, outsideSnapshot } from '../raw.ts';
import { foldCase } from '../scheme.ts';
import type { RawColumn } from '../types.ts';
import type { Tag } from './cdx.ts';
import type { ContainerTable } from './container.ts';
import { coversLiveRecords, isJoinedNames, namesIn } from './expression.ts';
import { findTag, type OpenTable } from './table.ts';

const SHORT_NAME_LENGTH = 10;

/** Expressions use long names. Without the container, a name's start tells its field, unless another was renumbered. */
function findByStart(columns: readonly RawColumn[], longName: string): RawColumn | undefined {
  const start = longName.slice(0, SHORT_NAME_LENGTH);
  const rivals = columns.filter(
    ({ name }) => name.length === SHORT_NAME_LENGTH && start.startsWith(foldCase(name).replace(/\d+$/, '')),
  );
  return rivals.length === 1 && foldCase(rivals[0]!.name) === start ? rivals[0] : undefined;
}

/** The columns that a tag's expression names, or `undefined` if it names anything else. */
function columnsOf({ columns, isOrphan }: OpenTable, { expression }: Tag): RawColumn[] | undefined {
  const found = namesIn(expression)
    .map(foldCase)
    .map(
      (name) =>
        columns.find((column) => column.name.length === name.length && foldCase(column.name) === name) ??
        (isOrphan ? findByStart(columns, name) : undefined),
    );
  return found.every((column) => column !== undefined) ? [...new Set(found)] : undefined;
}

const namesOf = (columns: readonly RawColumn[]): string[] => columns.map(({ name }) => name);

/** Joining text is how FoxPro writes an index on several columns. Adding numbers is an expression. */
const isSum = (columns: readonly RawColumn[]): boolean =>
  columns.length > 1 && columns.some(({ facts }) => facts.max_length === undefined);

export function keysFromTags(table: OpenTable, notes: Note[]): Omit<Keys, 'foreign_keys'> {
  const primaryTag = table.listing?.table.primaryTag;
  if (!table.tags) return { primary_key: primaryTag || table.isOrphan ? null : [], unique_keys: null, indexes: null };

  const keys: Omit<Keys, 'foreign_keys'> = { primary_key: table.isOrphan ? null : [], unique_keys: [], indexes: [] };
  const primary = primaryTag === undefined ? undefined : findTag(table.tags, primaryTag);
  for (const tag of table.tags) {
    const note = (reason: string): void => void notes.push({ reason, subject: `${table.name}.${tag.name}` });
    const columns = columnsOf(table, tag);
    const isUnique = tag.isKey && coversLiveRecords(tag.filter);
    const list = !isUnique ? 'indexes' : tag === primary ? 'primary_key' : 'unique_keys';

    if (columns?.length === 0 || (!tag.isKey && (!isJoinedNames(tag.expression) || isSum(columns ?? [])))) {
      notes.push(leftOutIndex(table.name, tag.name, 'it has an expression'));
      if (list === 'primary_key') keys.primary_key = null;
    } else if (!columns) {
      note(`The table's ${list} is not collected, because a tag names what is not one of its fields`);
      keys[list] = null;
    } else if (list === 'primary_key') keys.primary_key = namesOf(columns);
    else if (list === 'unique_keys') keys.unique_keys?.push({ name: tag.name, columns: namesOf(columns) });
    else keys.indexes?.push({ name: tag.name, columns: namesOf(columns), unique: false });
  }
  return keys;
}

function columnsOfTag(table: OpenTable, tagName: string): string[] | undefined {
  const tag = findTag(table.tags, tagName);
  const columns = tag && columnsOf(table, tag);
  return columns && namesOf(columns);
}

/** `opened` has the containers' tables that will be declared. */
export function keysFromRelations(
  child: OpenTable,
  opened: ReadonlyMap<ContainerTable | undefined, OpenTable>,
  notes: Note[],
): ForeignKey[] | null {
  if (!child.listing) return child.isOrphan ? null : [];
  const { container, table } = child.listing;
  const keys = table.relations.flatMap(({ name, childTag, parentTable, parentTag }): (ForeignKey | null)[] => {
    const note = (reason: string): void => void notes.push({ reason, subject: `${child.name}.${name}` });
    const parent = opened.get(container.tables.get(foldCase(parentTable)));
    if (!parent) {
      notes.push(outsideSnapshot(child.name, name));
      return [];
    }
    const [columns, referenced_columns] = [columnsOfTag(child, childTag), columnsOfTag(parent, parentTag)];
    if (!columns || !referenced_columns) {
      note("The table's foreign_keys is not collected, because a relation's tags can't be read");
      return [null];
    }
    const leading = columns.slice(0, referenced_columns.length);
    return [{ name, columns: leading, referenced_table: parent.name, referenced_columns }];
  });
  return keys.every((key) => key !== null) ? keys : null;
}
