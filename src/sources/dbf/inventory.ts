// Which tables a folder, a container or a .dbf holds, and what each is called.
import { statSync } from 'node:fs';
import { basename, win32 } from 'node:path';
import { SchemasnapError } from '../../common/errors.ts';
import { globMatcher } from '../../common/glob.ts';
import type { Note } from '../../common/notes.ts';
import { quoted } from '../../common/text.ts';
import { reading } from '../../files/errors.ts';
import { foldCase } from '../scheme.ts';
import type { ReadOptions } from '../types.ts';
import { readContainer, type Container } from './container.ts';
import { damaged, excludable, excludeAdvice } from './file.ts';
import { hasExtension, identityOf, stemOf, type Folders } from './folders.ts';
import { readTableHeader, type Header } from './header.ts';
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

export class Inventory {
  readonly #location: string;
  readonly #folders: Folders;
  readonly #options: ReadOptions;
  readonly #notes: Note[];
  readonly #isExcluded: (fileName: string) => boolean;
  readonly #containers = new Map<string, { container: Container; entries: Entry[] } | undefined>();
  /** The tables of the containers read so far, by file. */
  readonly #listed = new Map<string, Entry>();

  constructor(location: string, folders: Folders, options: ReadOptions, notes: Note[]) {
    this.#location = location;
    this.#folders = folders;
    this.#options = options;
    this.#notes = notes;
    // A glob that was meant for tables must not take a container with it.
    this.#isExcluded = globMatcher((options.exclude ?? []).filter((glob) => hasExtension(glob, '.dbc')));
  }

  /** The file that the user named is taken as it is. */
  #vetted(path: string): string {
    return path === this.#location ? path : this.#folders.vet(path);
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
      this.#folders.vet(path);
    });
    const rival = entry.path === '' ? entry : this.#listed.getOrInsert(identityOf(entry.path), entry);
    if (rival !== entry) throw this.#listedTwice(entry.path, rival.listing!.container.path, container.path);
    return entry;
  }

  /** The table's own link tells which container is the copy. */
  #listedTwice(path: string, first: string, second: string): SchemasnapError {
    if (first === second) return damaged(first, `it lists the file ${quoted(basename(path))} twice`);
    const { backlink } = readTableHeader(this.#vetted(path), this.#options.encoding);
    const copy = basename(foldCase(win32.basename(backlink)) === foldCase(basename(second)) ? first : second);
    const message = `${first} and ${second} both list ${basename(path)}, so ${copy} seems to be a copy.`;
    return new SchemasnapError('input', 'unclear-file', message + excludeAdvice(copy));
  }

  #container(path: string): { container: Container; entries: Entry[] } | undefined {
    return this.#containers.getOrInsertComputed(identityOf(path), () => {
      if (this.#isExcluded(basename(path))) {
        this.#notes.push({ reason: 'A container is left out, because of --exclude', subject: basename(path) });
        return undefined;
      }
      const container = excludable(basename(path), path === this.#location, () =>
        readContainer(this.#vetted(path), this.#folders, this.#options.encoding),
      );
      const entries = Array.from(container.tables.values(), (table) => this.#listedEntry({ container, table }));
      return { container, entries };
    });
  }

  #containerEntries(path: string): Entry[] {
    const { container, entries = [] } = this.#container(path) ?? {};
    for (const subject of container?.views ?? [])
      this.#notes.push({ reason: 'Left out, because no file holds the types of a view', subject });
    return entries;
  }

  /** A file that no container led to may still link to one, which then names it. */
  #fileEntry(path: string): Entry {
    const entry: Entry = { name: stemOf(path), path };
    const link = attempt(entry, () => {
      entry.header = readTableHeader(this.#vetted(path), this.#options.encoding);
      const { backlink } = entry.header;
      return hasExtension(backlink, '.dbc') ? this.#folders.follow(path, backlink) : undefined;
    });
    if (link) this.#container(link);
    return { ...entry, ...this.#listed.get(identityOf(path)) };
  }

  entries(): Entry[] {
    const location = this.#location;
    if (!reading(location, () => statSync(location)).isDirectory())
      return hasExtension(location, '.dbc') ? this.#containerEntries(location) : [this.#fileEntry(location)];

    const listed = this.#folders.list(location, '.dbc').flatMap((path) => this.#containerEntries(path));
    const others = this.#folders.list(location, '.dbf').filter((path) => !this.#listed.has(identityOf(path)));
    return [...listed, ...others.map((path) => this.#fileEntry(path))];
  }
}
