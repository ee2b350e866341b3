// Which tables a folder, a container or a .dbf holds, and what each is called.
import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { SchemasnapError } from '../../common/errors.ts';
import { globMatcher } from '../../common/glob.ts';
import type { Note } from '../../common/notes.ts';
import { quoted } from '../../common/text.ts';
import type { ReadOptions } from '../types.ts';
import { readContainer, type Container } from './container.ts';
import { BinaryFile, damaged, excludable, reading } from './file.ts';
import { hasExtension, identityOf, stemOf, type Folders } from './folders.ts';
import { readHeader, type Header } from './header.ts';
import type { Listing } from './table.ts';

/** What went wrong with a table waits here, since it counts only if the table is selected. */
export interface Entry {
  name: string;
  path: string;
  listing?: Listing;
  header?: Header;
  failure?: SchemasnapError;
}

function attempt<T>(entry: Entry, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof SchemasnapError)) throw error;
    entry.failure = error;
    return undefined;
  }
}

export function readTableHeader(path: string, encoding: string | undefined): Header {
  using file = new BinaryFile(path);
  const header = readHeader(file, encoding);
  if (header.isContainer) throw damaged(path, 'it is a database container under the name of a table');
  return header;
}

export class Inventory {
  readonly #folders: Folders;
  readonly #options: ReadOptions;
  readonly #notes: Note[];
  readonly #isExcluded: (fileName: string) => boolean;
  readonly #containers = new Map<string, { container: Container; entries: Entry[] } | undefined>();
  /** The tables of the containers read so far, by file. */
  readonly #listed = new Map<string, Entry>();

  constructor(folders: Folders, options: ReadOptions, notes: Note[]) {
    this.#folders = folders;
    this.#options = options;
    this.#notes = notes;
    // A glob that was meant for tables must not take a container with it.
    this.#isExcluded = globMatcher((options.exclude ?? []).filter((glob) => hasExtension(glob, '.dbc')));
  }

  #listedEntry(listing: Listing): Entry {
    const { container, table } = listing;
    const entry: Entry = { name: table.name, path: '', listing };
    attempt(entry, () => {
      const isTable = hasExtension(table.file, '.dbf');
      const path = isTable ? this.#folders.follow(container.path, table.file) : undefined;
      const problem = `Can't read ${container.path}: its table ${quoted(table.name)} is in ${quoted(table.file)}`;
      if (!isTable) throw new SchemasnapError('input', 'not-a-table', `${problem}, and only .dbf files are read.`);
      if (!path) throw new SchemasnapError('input', 'not-found', `${problem}, which is missing. Copy it there.`);
      entry.path = path;
    });
    const rival = entry.path === '' ? entry : this.#listed.getOrInsert(identityOf(entry.path), entry);
    if (rival === entry) return entry;
    const other = rival.listing!.container;
    if (other === container) throw damaged(container.path, `it lists the file ${quoted(table.file)} twice`);
    const message = `${other.path} and ${container.path} both list ${basename(entry.path)}, so one is a copy.`;
    throw new SchemasnapError('input', 'unclear-file', message);
  }

  #container(path: string): { container: Container; entries: Entry[] } | undefined {
    return this.#containers.getOrInsertComputed(identityOf(path), () => {
      if (this.#isExcluded(basename(path))) {
        this.#notes.push({ reason: 'A container is left out, because of --exclude', subject: basename(path) });
        return undefined;
      }
      return excludable(basename(path), () => {
        const container = readContainer(path, this.#folders, this.#options.encoding);
        const entries = Array.from(container.tables.values(), (table) => this.#listedEntry({ container, table }));
        return { container, entries };
      });
    });
  }

  #containerEntries(path: string): Entry[] {
    const { container, entries = [] } = this.#container(path) ?? {};
    for (const subject of container?.views ?? [])
      this.#notes.push({ reason: 'Left out, because no file holds the types of a view', subject });
    return entries;
  }

  /** A file that no container led to may still link to one, which then names it. */
  #fileEntry(path: string, locate: () => string = () => path): Entry {
    const entry: Entry = { name: stemOf(path), path };
    const link = attempt(entry, () => {
      const { backlink } = (entry.header = readTableHeader(locate(), this.#options.encoding));
      return hasExtension(backlink, '.dbc') ? this.#folders.follow(path, backlink) : undefined;
    });
    if (link) this.#container(link);
    return { ...entry, ...this.#listed.get(identityOf(path)) };
  }

  entries(location: string): Entry[] {
    if (!reading(location, () => statSync(location)).isDirectory())
      return hasExtension(location, '.dbc') ? this.#containerEntries(location) : [this.#fileEntry(location)];

    const find = (name: string): string => this.#folders.find(location, name)!;
    const listed = this.#folders.list(location, '.dbc').flatMap((name) => this.#containerEntries(find(name)));
    const others = this.#folders
      .list(location, '.dbf')
      .filter((name) => !this.#listed.has(identityOf(join(location, name))))
      .map((name) => this.#fileEntry(join(location, name), () => find(name)));
    return [...listed, ...others];
  }
}
