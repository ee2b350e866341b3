import { parseJson } from '../common/json.ts';
import type { Table } from '../declaration/types.ts';
import { checkStructure } from '../declaration/validation/structure.ts';
import { blankDeclaration } from '../sources/identity.ts';

const LEAST_CAPACITY = 8 * 2 ** 20;
const FILES_KEPT = 4;

const [QUOTE, BACKSLASH, OPENING, CLOSING] = Array.from('"\\{}', (mark) => mark.charCodeAt(0));

interface Entry {
  text: string;
  table: Table;
  /** The table that came after this one last time. */
  next?: Entry;
}

/** Where the object that opens at `start` closes, if it is valid JSON. */
function endOfObject(text: string, start: number): number {
  let depth = 0;
  let isInString = false;
  for (let at = start; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) isInString = !isInString;
    else if (isInString) at += code === BACKSLASH ? 1 : 0;
    else if (code === OPENING) depth++;
    else if (code === CLOSING && --depth === 0) return at + 1;
  }
  return text.length;
}

/** Installations declare most tables alike, to the byte. This gives the same object again for the same text. */
export class TableCache {
  misses: number = 0;
  readonly #entries = new Map<string, Entry>();
  readonly #envelope = { ...blankDeclaration({ dialect: '' }), schema_hash: '0'.repeat(64) };
  #characters = 0;
  #capacity = LEAST_CAPACITY;
  #last: Entry | undefined;
  readonly #share: (table: Table) => Table;

  /** `share` may give another object to stand for a newly parsed table. */
  constructor(share: (table: Table) => Table = (table) => table) {
    this.#share = share;
  }

  /** The table at `start` and where it ends, or nothing if its structure has a fault. */
  read(text: string, start: number): { table: Table; end: number } | undefined {
    const guess = this.#last?.next;
    const entry =
      guess && text.slice(start, start + guess.text.length) === guess.text ? guess : this.#find(text, start);
    if (!entry) return undefined;
    if (this.#last) this.#last.next = entry;
    this.#last = entry;
    return { table: entry.table, end: start + entry.text.length };
  }

  #find(text: string, start: number): Entry | undefined {
    const slice = text.slice(start, endOfObject(text, start));
    const known = this.#entries.get(slice);
    if (known) return known;

    this.misses++;
    const table = parseJson(slice) as Table;
    if (checkStructure({ ...this.#envelope, tables: [table] }).faults.length > 0) return undefined;
    this.#makeRoom(slice.length, text.length);
    // A slice would keep its whole file in memory.
    const entry = { text: structuredClone(slice), table: this.#share(table) };
    this.#entries.set(entry.text, entry);
    return entry;
  }

  /** Starting afresh now and then keeps memory from growing with the number of files. */
  #makeRoom(length: number, fileLength: number): void {
    this.#capacity = Math.max(this.#capacity, FILES_KEPT * fileLength);
    this.#characters += length;
    if (this.#characters <= this.#capacity) return;
    this.#entries.clear();
    this.#characters = length;
  }
}
