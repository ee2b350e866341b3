// The header of a table or a container: all of a .dbf that is ever read.
import { counted, quoted } from '../../common/text.ts';
import { codePageOf, decoderFor, type Decoder } from './encoding.ts';
import { BinaryFile, damaged, unpadded } from './file.ts';
import { isKnownType, type FieldType } from './types.ts';

interface Field extends FieldType {
  name: string;
  nullable: boolean;
}

export interface Header {
  path: string;
  isVisualFoxPro: boolean;
  isContainer: boolean;
  hasIndex: boolean;
  /** The path of the table's container. It is empty for a free table. */
  backlink: string;
  fields: Field[];
  records: { offset: number; count: number; length: number };
  decoder: Decoder;
}

/** Where descriptors start, their size, and the offsets of their parts. The name comes first, and ends at the type. */
interface Layout {
  start: number;
  size: number;
  letter: number;
  length: number;
  decimals: number;
  flags?: number;
}

const DBASE_2: Layout = { start: 8, size: 16, letter: 11, length: 12, decimals: 15 };
const DBASE_3: Layout = { start: 32, size: 32, letter: 11, length: 16, decimals: 17 };
const DBASE_7: Layout = { start: 68, size: 48, letter: 32, length: 33, decimals: 34 };
const VISUAL_FOXPRO: Layout = { ...DBASE_3, flags: 18 };

const VERSIONS: [Layout, number[]][] = [
  [DBASE_2, [0x02]],
  [DBASE_3, [0x03, 0x43, 0x63, 0x83, 0x8b, 0xcb, 0xe5, 0xf5, 0xfb]],
  [DBASE_7, [0x04, 0x8c]],
  [VISUAL_FOXPRO, [0x30, 0x31, 0x32]],
];

const END_OF_FIELDS = 0x0d;
const BACKLINK_BYTES = 263;
const TABLE_FLAGS = { hasIndex: 0x01, isContainer: 0x04 };
const FIELD_FLAGS = { nullable: 0x02, binary: 0x04 };

/** The names are not decoded yet. */
function readDescriptors(path: string, bytes: Buffer, layout: Layout): Field[] {
  const descriptors: Field[] = [];
  for (let at = layout.start; bytes[at] !== END_OF_FIELDS; at += layout.size) {
    if (at + layout.size >= bytes.length) throw damaged(path, 'its list of fields has no end');
    const flags = layout.flags === undefined ? FIELD_FLAGS.nullable : bytes[at + layout.flags]!;
    descriptors.push({
      name: unpadded(bytes, at, at + layout.letter),
      letter: String.fromCharCode(bytes[at + layout.letter]!),
      length: bytes[at + layout.length]!,
      decimals: bytes[at + layout.decimals]!,
      isBinary: (flags & FIELD_FLAGS.binary) !== 0,
      nullable: (flags & FIELD_FLAGS.nullable) !== 0,
    });
  }
  return descriptors;
}

/** The fields must fill a record, after its deletion mark. That is what shows a list that was cut short. */
function fitToRecord(path: string, descriptors: Field[], recordLength: number): void {
  const fits = (): boolean => descriptors.reduce((sum, { length }) => sum + length, 1) === recordLength;
  if (fits()) return;
  // Clipper and FoxPro keep the high byte of a long text's length in its decimals.
  for (const descriptor of descriptors) if (descriptor.letter === 'C') descriptor.length += descriptor.decimals * 256;
  if (!fits()) throw damaged(path, "its fields don't add up to the length of a record");
}

const isNullFlags = ({ letter, name }: Field): boolean => letter === '0' && /^_nullflags$/i.test(name);

function toField(path: string, descriptor: Field, decoder: Decoder): Field {
  const name = decoder.name(descriptor.name);
  if (name === '') throw damaged(path, 'a field has no name');
  if (!isKnownType(descriptor.letter))
    throw damaged(path, `its field ${quoted(name)} has the unknown type ${quoted(descriptor.letter)}`);
  return { ...descriptor, name };
}

/** `encoding` is for a file that states no code page. */
export function readHeader(file: BinaryFile, encoding: string | undefined): Header {
  const { path } = file;
  const start = file.read(0, 32, 'its header');
  const [layout] = VERSIONS.find(([, versions]) => versions.includes(start[0]!)) ?? [];
  if (!layout) throw damaged(path, 'it is not a dBase or FoxPro file, or it is encrypted');

  const records =
    layout === DBASE_2
      ? { offset: 521, count: start.readUInt16LE(1), length: start.readUInt16LE(6) }
      : { offset: start.readUInt16LE(8), count: start.readUInt32LE(4), length: start.readUInt16LE(10) };
  const bytes = file.read(0, records.offset, 'its header');
  const descriptors = readDescriptors(path, bytes, layout);
  fitToRecord(path, descriptors, records.length);
  if (file.size() < records.offset + records.count * records.length)
    throw damaged(path, `it is cut short of the ${counted(records.count, 'record')} that its header counts`);

  const [flags, driver] = layout === DBASE_2 ? [0, 0] : [start[28]!, start[29]!];
  const codePage = codePageOf(driver, layout === DBASE_7 ? bytes.toString('latin1', 32, 64) : '');
  const decoder = decoderFor(path, codePage, encoding);
  const isVisualFoxPro = layout === VISUAL_FOXPRO;
  const afterFields = layout.start + descriptors.length * layout.size + 1;
  return {
    path,
    isVisualFoxPro,
    isContainer: isVisualFoxPro && (flags & TABLE_FLAGS.isContainer) !== 0,
    hasIndex: (flags & TABLE_FLAGS.hasIndex) !== 0,
    backlink: isVisualFoxPro ? decoder.name(unpadded(bytes.subarray(afterFields, afterFields + BACKLINK_BYTES))) : '',
    fields: descriptors.filter((each) => !isNullFlags(each)).map((each) => toField(path, each, decoder)),
    records,
    decoder,
  };
}

export function readTableHeader(path: string, encoding: string | undefined): Header {
  using file = new BinaryFile(path);
  const header = readHeader(file, encoding);
  if (header.isContainer) throw damaged(path, 'it is a database container under the name of a table');
  return header;
}
