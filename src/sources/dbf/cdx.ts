// The tags of a compound index. Only its directory and the tags' headers are read, never a tag's keys.
import { quoted } from '../../common/text.ts';
import type { Decoder } from './encoding.ts';
import { BinaryFile, damaged, unpadded, type Undecoded } from './file.ts';

export interface Tag {
  name: string;
  expression: string;
  /** The FOR condition, or `''`. */
  filter: string;
  /** Primary or candidate. The UNIQUE option is neither: it only hides duplicates. */
  isKey: boolean;
}

const PAGE_BYTES = 512;
const HEADER_BYTES = 1024;
const NAME_BYTES = 10;
const MAX_DIRECTORY_PAGES = 1000;
const NO_PAGE = 0xffffffff;
const LEAF = 0x02;
const OPTIONS = { key: 0x04, compact: 0x20, compound: 0x40 };
const MALFORMED = 'its directory of tags is malformed';

function childrenOf(path: string, page: Buffer): number[] {
  const [count, entryBytes] = [page.readUInt16LE(2), NAME_BYTES + 8];
  if (count === 0 || 12 + count * entryBytes > PAGE_BYTES) throw damaged(path, MALFORMED);
  return Array.from({ length: count }, (_, index) => page.readUInt32BE(12 + (index + 1) * entryBytes - 4));
}

/** The directory's leaves, in order. Each must link to its neighbours, which shows if any is lost. */
function readLeaves(file: BinaryFile, root: number): Buffer[] {
  const leaves: [offset: number, page: Buffer][] = [];
  const seen = new Set<number>();
  const visit = (offset: number): void => {
    if (seen.has(offset) || seen.size === MAX_DIRECTORY_PAGES) throw damaged(file.path, 'its directory of tags loops');
    if (offset < HEADER_BYTES || offset % PAGE_BYTES !== 0) throw damaged(file.path, MALFORMED);
    seen.add(offset);
    const page = file.read(offset, PAGE_BYTES, 'its directory of tags');
    if (page[0]! & LEAF) leaves.push([offset, page]);
    else childrenOf(file.path, page).forEach(visit);
  };
  visit(root);

  const offsetOf = (index: number): number => leaves[index]?.[0] ?? NO_PAGE;
  return leaves.map(([, page], index) => {
    if (page.readUInt32LE(4) !== offsetOf(index - 1) || page.readUInt32LE(8) !== offsetOf(index + 1))
      throw damaged(file.path, MALFORMED);
    return page;
  });
}

/** Entries grow from the start of a leaf. Their names, less what each shares with the last, grow from its end. */
function unpackLeaf(path: string, page: Buffer): [name: Undecoded, offset: number][] {
  const [count, freeBytes] = [page.readUInt16LE(2), page.readUInt16LE(12)];
  const [offsetBits = 0, sharedBits = 0, paddingBits = 0, entryBytes = 0] = page.subarray(20, 24);
  const entriesEnd = 24 + count * entryBytes;
  if (entryBytes < 1 || entryBytes > 6 || offsetBits > 32 || entriesEnd > PAGE_BYTES) throw damaged(path, MALFORMED);

  let previous = Buffer.alloc(0);
  let namesStart = PAGE_BYTES;
  const entries = Array.from({ length: count }, (_, index): [Undecoded, number] => {
    const entry = page.readUIntLE(24 + index * entryBytes, entryBytes);
    const bits = (from: number, width: number): number => Math.floor(entry / 2 ** from) % 2 ** width;
    const shared = bits(offsetBits, sharedBits);
    const own = NAME_BYTES - shared - bits(offsetBits + sharedBits, paddingBits);
    namesStart -= own;
    if (own < 0 || shared > previous.length || namesStart < entriesEnd) throw damaged(path, MALFORMED);
    previous = Buffer.concat([previous.subarray(0, shared), page.subarray(namesStart, namesStart + own)]);
    return [unpadded(previous), bits(0, offsetBits)];
  });
  // Where a leaf counts its free space, that confirms the count of tags.
  if (freeBytes !== 0 && freeBytes !== namesStart - entriesEnd) throw damaged(path, MALFORMED);
  return entries;
}

function readTag(file: BinaryFile, name: string, offset: number, decoder: Decoder): Tag {
  const header = file.read(offset, HEADER_BYTES, `its tag ${quoted(name)}`);
  const options = header[14]!;
  const keyEnd = PAGE_BYTES + header.readUInt16LE(510);
  const filterEnd = keyEnd + header.readUInt16LE(506);
  const isWhole = keyEnd > PAGE_BYTES + 1 && header.indexOf(0, PAGE_BYTES) === keyEnd - 1 && filterEnd <= HEADER_BYTES;
  if (name === '' || offset % PAGE_BYTES !== 0 || !(options & OPTIONS.compact) || !isWhole)
    throw damaged(file.path, `its tag ${quoted(name)} is malformed`);
  if (header.readUInt32LE(0) + PAGE_BYTES > file.size())
    throw damaged(file.path, `it ends before its tag ${quoted(name)} does`);

  // What doesn't decode is in a literal, which is skipped: the names of the fields were decoded already.
  const text = (bytes: Undecoded): string => decoder.text(bytes) ?? bytes;
  return {
    name,
    expression: text(unpadded(header, PAGE_BYTES, keyEnd)),
    filter: text(unpadded(header, keyEnd, filterEnd)),
    isKey: (options & OPTIONS.key) !== 0,
  };
}

/** `decoder` is the table's, since an index states no code page. */
export function readTags(path: string, decoder: Decoder): Tag[] {
  using file = new BinaryFile(path);
  const header = file.read(0, HEADER_BYTES, 'its header');
  if (header.readUInt16LE(12) !== NAME_BYTES || !(header[14]! & OPTIONS.compound))
    throw damaged(path, 'it is not a FoxPro compound index');
  const entries = readLeaves(file, header.readUInt32LE(0)).flatMap((page) => unpackLeaf(path, page));
  if (new Set(entries.map(([, offset]) => offset)).size < entries.length) throw damaged(path, MALFORMED);
  return entries.map(([name, offset]) => readTag(file, decoder.name(name), offset, decoder));
}
