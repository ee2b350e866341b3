// A container's memo file (.dct). It is read one memo at a time, so that procedures and connections never are.
import { damaged, unpadded, type BinaryFile, type Undecoded } from './file.ts';

const HEADER_BYTES = 512;
const MAX_MEMO_BYTES = 2 ** 20;

/** The values of a container row's properties, by id. */
export type Properties = ReadonlyMap<number, Undecoded>;

const NONE: Properties = new Map();

function parseProperties(path: string, memo: Buffer): Properties {
  const properties = new Map<number, Undecoded>();
  for (let rest = memo; rest.length > 0;) {
    const [length, idWidth] = rest.length > 6 ? [rest.readUInt32LE(0), rest.readUInt16LE(4)] : [0, 0];
    if ((idWidth !== 1 && idWidth !== 2) || length < 6 + idWidth || length > rest.length)
      throw damaged(path, 'a list of properties in it is malformed');
    properties.set(rest.readUIntLE(6, idWidth), unpadded(rest, 6 + idWidth, length));
    rest = rest.subarray(length);
  }
  return properties;
}

/** Gives a function that reads the properties at a block number. */
export function propertyReader(file: BinaryFile): (block: number) => Properties {
  const { path } = file;
  const header = file.read(0, HEADER_BYTES, 'its header');
  const [nextFreeBlock, blockSize] = [header.readUInt32BE(0), header.readUInt16BE(6)];
  let unread = file.size();
  if (blockSize === 0 || (nextFreeBlock - 1) * blockSize > unread)
    throw damaged(path, 'it is cut short, or is not a memo file');

  return (block) => {
    if (block === 0) return NONE;
    const offset = block * blockSize;
    if (offset < HEADER_BYTES) throw damaged(path, 'the container points into its header');
    const length = file.read(offset, 8, 'a memo').readUInt32BE(4);
    // Memos don't overlap, so together they fit in the file. This bounds the work, wherever the rows point.
    unread -= length;
    if (length > MAX_MEMO_BYTES || unread < 0) throw damaged(path, 'a memo in it has an impossible length');
    return parseProperties(path, file.read(offset + 8, length, 'a memo'));
  };
}
