// The records of a container (.dbc), which is a table itself. No other table's records are read.
import { SchemasnapError } from '../../common/errors.ts';
import { damaged, unpadded, type BinaryFile, type Undecoded } from './file.ts';
import type { Header } from './header.ts';

const ROW_TYPES = ['Database', 'Table', 'View', 'Connection', 'Field', 'Index', 'Relation'] as const;
const DELETED = 0x2a;
const END_OF_FILE = 0x1a;
const MAX_CONTAINER_BYTES = 256 * 2 ** 20;
const CHUNK_BYTES = 2 ** 20;

export interface Row {
  id: number;
  parentId: number;
  type: (typeof ROW_TYPES)[number] | 'deleted';
  name: Undecoded;
  /** Where its properties are in the memo file. */
  block: number;
}

function locateField({ path, fields }: Header, name: string, letter: string): [start: number, end: number] {
  const index = fields.findIndex((field) => field.name.toUpperCase() === name);
  const field = fields[index];
  if (field?.letter !== letter || (letter !== 'C' && field.length !== 4))
    throw damaged(path, 'it is not a Visual FoxPro database container');
  const start = fields.slice(0, index).reduce((sum, { length }) => sum + length, 1);
  return [start, start + field.length];
}

function* readRecords(file: BinaryFile, { offset, count, length }: Header['records']): Generator<Buffer> {
  const end = offset + count * length;
  if (end > MAX_CONTAINER_BYTES)
    throw new SchemasnapError('input', 'too-large', `${file.path}: It is larger than the limit of 256 MiB.`);
  if (file.size() >= end + length && file.read(end, 1, 'a record')[0] !== END_OF_FILE)
    throw damaged(file.path, 'it has more records than its header counts');

  const chunkLength = Math.floor(CHUNK_BYTES / length) * length;
  for (let start = offset; start < end; start += chunkLength) {
    const chunk = file.read(start, Math.min(chunkLength, end - start), 'a record');
    for (let at = 0; at < chunk.length; at += length) yield chunk.subarray(at, at + length);
  }
}

export function readRows(file: BinaryFile, header: Header): Row[] {
  const [id] = locateField(header, 'OBJECTID', 'I');
  const [parentId] = locateField(header, 'PARENTID', 'I');
  const [block] = locateField(header, 'PROPERTY', 'M');
  const typeRange = locateField(header, 'OBJECTTYPE', 'C');
  const nameRange = locateField(header, 'OBJECTNAME', 'C');

  return Array.from(readRecords(file, header.records), (record, index) => {
    const spelled = unpadded(record, ...typeRange);
    const type = record[0] === DELETED ? 'deleted' : ROW_TYPES.find((known) => known === spelled);
    const name = unpadded(record, ...nameRange);
    if (!type || (type !== 'deleted' && name.length === 0))
      throw damaged(file.path, `its record ${index + 1} has no name, or an unknown type`);
    return {
      id: record.readInt32LE(id),
      parentId: record.readInt32LE(parentId),
      type,
      name,
      block: record.readUInt32LE(block),
    };
  });
}
