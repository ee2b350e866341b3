// Finds files as Windows would, on any system: in any letter case, and with either slash.
import { readdirSync, realpathSync, type Dirent } from 'node:fs';
import { basename, dirname, extname, join, resolve, win32 } from 'node:path';
import { SchemasnapError } from '../../common/errors.ts';
import { compareBytes, quoted } from '../../common/text.ts';
import { reading } from '../../files/errors.ts';
import { foldCase } from '../scheme.ts';

const OUR_FILES = /\.(dbf|dbc|dct|cdx)$/i;

export const hasExtension = (path: string, extension: string): boolean => path.toLowerCase().endsWith(extension);
export const stemOf = (path: string): string => basename(path, extname(path));

/** Equal for two paths to one file. */
export const identityOf = (path: string): string => foldCase(resolve(path));

/** Lists each folder once. Only what a listing shows is ever opened, so no path reaches a device or a share. */
export class Folders {
  readonly #listings = new Map<string, Map<string, Dirent[]>>();

  #listing(folder: string): Map<string, Dirent[]> {
    return this.#listings.getOrInsertComputed(folder, () => {
      const entries = reading(folder, () => readdirSync(folder, { withFileTypes: true }));
      entries.sort((a, b) => compareBytes(foldCase(a.name), foldCase(b.name)) || compareBytes(a.name, b.name));
      return Map.groupBy(entries, ({ name }) => foldCase(name));
    });
  }

  #find(folder: string, name: string): string | undefined {
    const [entry] = this.#listing(folder).get(foldCase(name)) ?? [];
    return entry && join(folder, entry.name);
  }

  #findVetted(folder: string, name: string): string | undefined {
    const path = this.#find(folder, name);
    return path && this.vet(path);
  }

  /** One path for each name with this extension. macOS adds the `._` files to archives and memory sticks. */
  list(folder: string, extension: string): string[] {
    return Array.from(this.#listing(folder).values(), ([entry]) => entry!)
      .filter((entry) => hasExtension(entry.name, extension) && !entry.isDirectory() && !entry.name.startsWith('._'))
      .map(({ name }) => join(folder, name));
  }

  /** Refuses a path that was found here, if it may not be the file that was meant. */
  vet(path: string): string {
    const [entry, twin] = this.#listing(dirname(path)).get(foldCase(basename(path)))!;
    const refuse = (why: string): SchemasnapError =>
      new SchemasnapError('input', 'unclear-file', `Can't read ${path}: ${why}`);
    if (twin) throw refuse(`${quoted(twin.name)} differs from it only in letter case. Remove the stale one.`);
    if (entry!.name.includes('\ufffd'))
      throw refuse('its name is not UTF-8. Unpack it again with the right code page.');
    if (entry!.isSymbolicLink() && OUR_FILES.test(path) && !OUR_FILES.test(reading(path, () => realpathSync(path))))
      throw refuse('it is a link to another kind of file. Put the file itself there.');
    return path;
  }

  /** The file that has the same name as `path`, and this extension. */
  companion(path: string, extension: string): string | undefined {
    return this.#findVetted(dirname(path), stemOf(path) + extension);
  }

  /**
   * Follows a path that the file `from` holds. A drive or a share means nothing on another machine, and people copy
   * files into one folder, so the last resort is a file of that name beside `from`.
   */
  follow(from: string, stored: string): string | undefined {
    const { root, dir, base } = win32.parse(win32.normalize(stored));
    let folder = root === '' ? dirname(from) : undefined;
    for (const step of dir.split('\\').filter(Boolean))
      folder &&= step === '..' ? join(folder, step) : this.#findVetted(folder, step);
    return (folder && this.#find(folder, base)) ?? this.#find(dirname(from), base);
  }
}
