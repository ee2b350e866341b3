// What a Visual FoxPro container says of its tables: long names, comments, defaults, primary keys and relations.
import { extname } from 'node:path';
import { SchemasnapError } from '../../common/errors.ts';
import { quoted } from '../../common/text.ts';
import { foldCase } from '../scheme.ts';
import type { Decoder } from './encoding.ts';
import { BinaryFile, damaged, type Undecoded } from './file.ts';
import type { Folders } from './folders.ts';
import { readHeader } from './header.ts';
import { propertyReader, type Properties } from './memo.ts';
import { readRows, type Row } from './rows.ts';

interface Relation {
  name: string;
  childTag: string;
  parentTable: string;
  parentTag: string;
}

export interface ContainerTable {
  name: string;
  /** As the container spells it. */
  file: string;
  primaryTag?: string;
  /** In the order of the table's own fields. */
  fields: { name: string; comment?: Undecoded; defaultExpression?: Undecoded }[];
  tags: { name: string; isKey: boolean }[];
  relations: Relation[];
}

export interface Container {
  path: string;
  /** By name, in lower case. */
  tables: Map<string, ContainerTable>;
  views: string[];
  decoder: Decoder;
}

const PROPERTY = {
  file: 1,
  comment: 7,
  defaultExpression: 11,
  childTag: 13,
  isKey: 17,
  parentTable: 18,
  parentTag: 19,
  primaryTag: 20,
};

function toTable(
  row: Row,
  members: readonly Row[],
  { decoder }: Container,
  memo: { path: string; read(block: number): Properties },
): ContainerTable {
  const name = decoder.name(row.name);
  const each = <T>(type: Row['type'], describe: (memberName: string, properties: Properties) => T): T[] =>
    members
      .filter((member) => member.type === type)
      .map((member) => describe(decoder.name(member.name), memo.read(member.block)));
  const required = (properties: Properties, id: number): string => {
    const value = properties.get(id);
    if (!value) throw damaged(memo.path, `its description of the table ${quoted(name)} is incomplete`);
    return decoder.name(value);
  };

  const own = memo.read(row.block);
  return {
    name,
    file: required(own, PROPERTY.file),
    primaryTag: own.get(PROPERTY.primaryTag) ? required(own, PROPERTY.primaryTag) : undefined,
    fields: each('Field', (fieldName, properties) => ({
      name: fieldName,
      comment: properties.get(PROPERTY.comment),
      defaultExpression: properties.get(PROPERTY.defaultExpression),
    })),
    tags: each('Index', (tagName, properties) => ({ name: tagName, isKey: properties.get(PROPERTY.isKey) === '\x01' })),
    relations: each('Relation', (relationName, properties) => ({
      name: relationName,
      childTag: required(properties, PROPERTY.childTag),
      parentTable: required(properties, PROPERTY.parentTable),
      parentTag: required(properties, PROPERTY.parentTag),
    })),
  };
}

/** A relation that lost its table would vanish unseen. A stray field shows when its table's fields are counted. */
function checkIds(path: string, rows: readonly Row[]): void {
  const owners = Map.groupBy(
    rows.filter(({ type }) => type === 'Table' || type === 'deleted'),
    ({ id }) => id,
  );
  if (owners.values().some((rivals) => rivals.filter(({ type }) => type === 'Table').length > 1))
    throw damaged(path, 'two of its tables have one id');
  if (rows.some(({ type, parentId }) => type === 'Relation' && !owners.has(parentId)))
    throw damaged(path, 'a relation in it belongs to no table');
}

export function readContainer(path: string, folders: Folders, encoding: string | undefined): Container {
  using file = new BinaryFile(path);
  const header = readHeader(file, encoding);
  const rows = readRows(file, header);
  checkIds(path, rows);

  const memoPath = folders.companion(path, '.dct');
  if (!memoPath) {
    const missing = `${path.slice(0, -extname(path).length)}.dct`;
    const message = `Can't read ${path}: its memo file ${missing} is missing. Copy the two together.`;
    throw new SchemasnapError('input', 'not-found', message);
  }
  using memoFile = new BinaryFile(memoPath);
  const memo = { path: memoPath, read: propertyReader(memoFile) };

  const { decoder } = header;
  const container: Container = { path, tables: new Map(), views: [], decoder };
  const members = Map.groupBy(rows, ({ parentId }) => parentId);
  for (const row of rows) {
    if (row.type === 'View') container.views.push(decoder.text(row.name) ?? row.name);
    if (row.type !== 'Table') continue;
    const table = toTable(row, members.get(row.id) ?? [], container, memo);
    if (container.tables.getOrInsert(foldCase(table.name), table) !== table)
      throw damaged(path, `it lists the table ${quoted(table.name)} twice`);
  }
  return container;
}
