// One table: its header, joined with its index and with what its container says.
import { basename } from 'node:path';
import { SchemasnapError } from '../../common/errors.ts';
import type { Note } from '../../common/notes.ts';
import { counted, quoted } from '../../common/text.ts';
import { foldCase } from '../scheme.ts';
import type { RawColumn } from '../types.ts';
import { readTags, type Tag } from './cdx.ts';
import type { Container, ContainerTable } from './container.ts';
import type { Folders } from './folders.ts';
import type { Header } from './header.ts';
import { mapType } from './types.ts';

/** A table's place in a container. */
export interface Listing {
  container: Container;
  table: ContainerTable;
}

export interface OpenTable {
  name: string;
  columns: RawColumn[];
  /** `null` when the table has an index that can't be read. */
  tags: Tag[] | null;
  listing?: Listing;
  /** It links to a container that is missing, or that doesn't list it. */
  isOrphan: boolean;
}

/** A container may hold a tag's name as it was typed, and an index holds ten characters. */
export function findTag(tags: readonly Tag[] | null, name: string): Tag | undefined {
  const folded = foldCase(name.slice(0, 10));
  return tags?.find((tag) => foldCase(tag.name) === folded);
}

function outOfStep(path: string, what: string, { container }: Listing): SchemasnapError {
  const message = `Can't read ${path}: ${what} that ${basename(container.path)} lists. Copy all the files together, while no program has them open.`;
  return new SchemasnapError('input', 'damaged-file', message);
}

/** Long names go by position: two that start alike are told apart in the table only by a number. */
function addLongNames(path: string, columns: RawColumn[], listing: Listing, notes: Note[]): void {
  const { container, table } = listing;
  if (table.fields.length !== columns.length)
    throw outOfStep(path, `it has ${counted(columns.length, 'field')}, not the ${table.fields.length}`, listing);
  table.fields.forEach((field, index) => {
    const column = columns[index]!;
    column.name = field.name;
    for (const key of ['comment', 'defaultExpression'] as const) {
      if (!field[key]) continue;
      column[key] = container.decoder.text(field[key]);
      if (column[key] === undefined)
        notes.push({
          reason: 'A comment or default is dropped, because its code page is unknown (see --encoding)',
          subject: `${table.name}.${field.name}`,
        });
    }
  });
}

function readIndex(header: Header, listing: Listing | undefined, folders: Folders): Tag[] | null {
  const { tags: listed = [], primaryTag } = listing?.table ?? {};
  const expected = primaryTag === undefined ? listed : [...listed, { name: primaryTag, isKey: true }];
  // FoxPro doesn't open an index that the header doesn't flag, so that one is stale.
  if (!header.hasIndex && expected.length === 0) return [];
  const path = folders.companion(header.path, '.cdx');
  if (!path) return null;

  const tags = readTags(path, header.decoder);
  for (const { name, isKey } of expected) {
    const tag = findTag(tags, name);
    if (!tag || (isKey && !tag.isKey))
      throw outOfStep(path, `it lacks the ${isKey ? 'key' : 'tag'} ${quoted(name)}`, listing!);
  }
  return tags;
}

export function openTable(
  name: string,
  header: Header,
  listing: Listing | undefined,
  folders: Folders,
  notes: Note[],
): OpenTable {
  const columns = header.fields.map((field): RawColumn => ({
    name: field.name,
    facts: mapType(field, header.isVisualFoxPro),
    nullable: field.nullable,
  }));
  if (listing) addLongNames(header.path, columns, listing, notes);
  const tags = readIndex(header, listing, folders);
  const isOrphan = !listing && header.backlink !== '';

  const note = (reason: string): void => void notes.push({ reason, subject: name });
  if (!tags) note('Keys and indexes are not collected, because the index file is missing or is not a .cdx');
  if (isOrphan)
    note(
      "Long names, the primary key and relations are not collected, because the container is missing or doesn't list it",
    );
  return { name, columns, tags, listing, isOrphan };
}
