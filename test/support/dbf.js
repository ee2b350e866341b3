// Writes DBF tables, containers and compound indexes, for what the sample databases lack.
import iconv from 'iconv-lite';

const FIXED_LENGTHS = { L: 1, I: 4, '+': 4, D: 8, T: 8, Y: 8, O: 8, '@': 8, B: 8, M: 4, G: 4, P: 4, W: 4, 0: 1 };
const PAGE = 512;
const NO_PAGE = 0xffffffff;

/** `'total N(10,2) null'`. The words `null` and `binary` set Visual FoxPro's flags. */
function parseField(spec) {
  const [, name, type, length = FIXED_LENGTHS[type], decimals = 0, words] =
    /^(.+?) (.)(?:\((\d+)(?:,(\d+))?\))?((?: null| binary)*)$/.exec(spec);
  const flags = (type === '0' ? 0x05 : 0) | (words.includes('null') ? 0x02 : 0) | (words.includes('binary') ? 0x04 : 0);
  return { name, type, length: Number(length), decimals: Number(decimals), flags };
}

/** A table. `records` are whole records, and `count` what the header claims of them. */
export function dbf(specs, options = {}) {
  const { version = 0x30, driver = 0x03, driverName = '', encoding = 'cp1252', flags = 0, backlink = '' } = options;
  const { records = [], count = records.length } = options;
  const fields = specs.map(parseField);
  const isVisualFoxPro = version >= 0x30 && version <= 0x32;
  const [start, size, typeAt, lengthAt] = version === 0x04 ? [68, 48, 32, 33] : [32, 32, 11, 16];
  const end = start + fields.length * size;
  const header = Buffer.alloc(end + 1 + (isVisualFoxPro ? 263 : 0));
  header.set([version, 126, 11, 2]);
  header.writeUInt32LE(count, 4);
  header.writeUInt16LE(header.length, 8);
  header.writeUInt16LE(
    fields.reduce((sum, { length }) => sum + length, 1),
    10,
  );
  header.set([flags, driver], 28);
  header.write(driverName, 32);
  fields.forEach((field, index) => {
    const at = start + index * size;
    iconv.encode(field.name, encoding).copy(header, at, 0, typeAt);
    header.write(field.type, at + typeAt);
    header.set([field.length, field.decimals || field.length >> 8, field.flags], at + lengthAt);
  });
  header[end] = 0x0d;
  iconv.encode(backlink, encoding).copy(header, end + 1);
  return Buffer.concat([header, ...records, Buffer.of(0x1a)]);
}

function indexHeader(root, keyLength, options, key = Buffer.of(), filter = Buffer.of()) {
  const header = Buffer.alloc(2 * PAGE);
  header.writeUInt32LE(root);
  header.writeUInt16LE(keyLength, 12);
  header.set([options, 1], 14);
  header.writeUInt16LE(key.length + 1, 504);
  header.writeUInt16LE(filter.length + 1, 506);
  header.writeUInt16LE(key.length + 1, 510);
  header.set([...key, 0, ...filter], PAGE);
  return header;
}

function indexPage(attributes, count, left = NO_PAGE, right = NO_PAGE) {
  const page = Buffer.alloc(PAGE);
  page.writeUInt16LE(attributes);
  page.writeUInt16LE(count, 2);
  page.writeUInt32LE(left, 4);
  page.writeUInt32LE(right, 8);
  return page;
}

function leafPage(entries, isRoot, left, right) {
  const page = indexPage(isRoot ? 3 : 2, entries.length, left, right);
  page.set([0xff, 0xff, 0xff, 0, 0x0f, 0x0f, 24, 4, 4, 4], 14);
  let namesStart = PAGE;
  entries.forEach(({ name, offset }, index) => {
    const firstChange = name.findIndex((byte, at) => byte !== entries[index - 1]?.name[at]);
    const shared = firstChange < 0 ? name.length : firstChange;
    page.writeUIntLE(offset, 24 + index * 4, 3);
    page[27 + index * 4] = shared | ((10 - name.length) << 4);
    namesStart -= name.length - shared;
    name.copy(page, namesStart, shared);
  });
  page.writeUInt16LE(namesStart - 24 - entries.length * 4, 12);
  return page;
}

const toTag = (tag) => (typeof tag === 'string' ? { expression: tag } : tag);

/**
 * A compound index. `tags` maps names to an expression, or to `{ expression, filter, key, unique }`.
 * The directory's root is at 1024. With more than `perLeaf` tags it is an inner page, and its leaves follow it.
 */
export function cdx(tags, { encoding = 'cp1252', perLeaf = 30 } = {}) {
  const encode = (text = '') => iconv.encode(text, encoding);
  const sorted = Object.entries(tags)
    .map(([name, tag]) => ({ ...toTag(tag), name: encode(name.toUpperCase()).subarray(0, 10) }))
    .sort((a, b) => a.name.compare(b.name));
  const leafCount = Math.max(1, Math.ceil(sorted.length / perLeaf));
  const firstLeaf = (leafCount > 1 ? 3 : 2) * PAGE;
  const leafAt = (index) => (index < 0 || index >= leafCount ? NO_PAGE : firstLeaf + index * PAGE);
  const entries = sorted.map((tag, index) => ({ ...tag, offset: firstLeaf + (leafCount + 3 * index) * PAGE }));
  const leaves = Array.from({ length: leafCount }, (_, index) => entries.slice(index * perLeaf, (index + 1) * perLeaf));

  const inner = (leafCount > 1 ? [leaves] : []).map((children) => {
    const page = indexPage(1, children.length);
    children.forEach((leaf, index) => {
      const { name, offset } = leaf.at(-1);
      const at = 12 + index * 18;
      page.fill(' ', at, at + 10).set(name, at);
      page.writeUInt32BE(offset, at + 10);
      page.writeUInt32BE(leafAt(index), at + 14);
    });
    return page;
  });
  return Buffer.concat([
    indexHeader(2 * PAGE, 10, 0xe0),
    ...inner,
    ...leaves.map((leaf, index) => leafPage(leaf, leafCount === 1, leafAt(index - 1), leafAt(index + 1))),
    ...entries.flatMap(({ offset, expression, filter, key, unique }) => {
      const options = 0x60 | (unique ? 0x01 : 0) | (key ? 0x04 : 0) | (filter ? 0x08 : 0);
      return [indexHeader(offset + 2 * PAGE, 4, options, encode(expression), encode(filter)), leafPage([], true)];
    }),
  ]);
}

const CONTAINER_FIELDS = [
  'OBJECTID I',
  'PARENTID I',
  'OBJECTTYPE C(10)',
  'OBJECTNAME C(128)',
  'PROPERTY M',
  'CODE M',
  'RIINFO C(6)',
  'USER M',
];
export const CONTAINER_LAYOUT = { headerBytes: 552, recordBytes: 165, parentAt: 5, typeAt: 9, blockAt: 147 };

function propertyMemo(properties, encoding) {
  const entries = Object.entries(properties).flatMap(([id, value]) => {
    if (value === undefined) return [];
    const head = Buffer.alloc(id > 255 ? 8 : 7);
    const bytes = typeof value === 'number' ? Buffer.of(value) : iconv.encode(`${value}\0`, encoding);
    head.writeUInt32LE(head.length + bytes.length);
    head.writeUInt16LE(head.length - 6, 4);
    head.writeUIntLE(Number(id), 6, head.length - 6);
    return [head, bytes];
  });
  const content = Buffer.concat(entries);
  const memo = Buffer.alloc(content.length === 0 ? 0 : Math.ceil((8 + content.length) / 64) * 64);
  if (memo.length === 0) return memo;
  memo.writeUInt32BE(1);
  memo.writeUInt32BE(content.length, 4);
  memo.set(content, 8);
  return memo;
}

/** A .dbc and its .dct. A row is `{ type, name, parent, properties, deleted }`, where `parent` is another row. */
export function container(rows, { encoding = 'cp1252', driver } = {}) {
  const all = [{ type: 'Database', name: 'Database' }, ...rows];
  const ids = new Map(all.map((row, index) => [row, index + 1]));
  const memos = [Buffer.alloc(PAGE)];
  let nextBlock = PAGE / 64;
  const records = all.map((row) => {
    const memo = propertyMemo(row.properties ?? {}, encoding);
    const record = Buffer.alloc(CONTAINER_LAYOUT.recordBytes).fill(' ', 0, CONTAINER_LAYOUT.blockAt);
    if (row.deleted) record.write('*');
    record.writeInt32LE(ids.get(row), 1);
    record.writeInt32LE(ids.get(row.parent) ?? 1, CONTAINER_LAYOUT.parentAt);
    record.write(row.type, CONTAINER_LAYOUT.typeAt);
    record.set(iconv.encode(row.name, encoding), 19);
    record.writeUInt32LE(memo.length > 0 ? nextBlock : 0, CONTAINER_LAYOUT.blockAt);
    memos.push(memo);
    nextBlock += memo.length / 64;
    return record;
  });
  memos[0].writeUInt32BE(nextBlock);
  memos[0].writeUInt16BE(64, 6);
  return { dbc: dbf(CONTAINER_FIELDS, { flags: 0x07, driver, records }), dct: Buffer.concat(memos) };
}

/** Ten characters each, with clashes renumbered as FoxPro does it. */
function withShortNames(specs) {
  const starts = [];
  return specs.map((spec) => {
    const { name } = parseField(spec);
    const start = name.toUpperCase().slice(0, 10);
    starts.push(start);
    const number = String(starts.filter((each) => each === start).length);
    return (number === '1' ? start : start.slice(0, 10 - number.length) + number) + spec.slice(name.length);
  });
}

function tableRows(name, { file, fields, tags = {}, primary, relations = [], properties = {} }) {
  const parent = { type: 'Table', name, properties: { 2: 1, 1: file, 20: primary } };
  const names = fields.map(parseField).flatMap((field) => (field.type === '0' ? [] : field.name));
  return [
    parent,
    ...names.map((field) => ({ type: 'Field', name: field, parent, properties: properties[field] })),
    ...Object.entries(tags).map(([tag, { key }]) => ({
      type: 'Index',
      name: tag,
      parent,
      properties: { 17: key ? 1 : 0 },
    })),
    ...relations.map(([childTag, parentTable, parentTag], index) => ({
      type: 'Relation',
      name: `Relation ${index + 1}`,
      parent,
      properties: { 13: childTag, 18: parentTable, 19: parentTag },
    })),
  ];
}

/**
 * The files of a whole database, by name. `tables` maps long names to `{ fields, file, tags, primary, relations,
 * properties, backlink }`, and a relation is `[child tag, parent table, parent tag]`. `edit` changes the container's rows.
 */
export function database(tables, { name = 'pos', edit = (rows) => rows, ...options } = {}) {
  const files = {};
  const rows = Object.entries(tables).flatMap(([tableName, table]) => {
    const { fields, tags, file = `${tableName}.dbf`, backlink = `${name}.dbc` } = table;
    const path = file.replaceAll('\\', '/');
    files[path] = dbf(withShortNames(fields), { ...options, flags: tags ? 0x01 : 0, backlink });
    if (tags) files[path.replace(/\.dbf$/, '.cdx')] = cdx(tags, options);
    return tableRows(tableName, { ...table, file });
  });
  const { dbc, dct } = container(edit(rows), options);
  return { ...files, [`${name}.dbc`]: dbc, [`${name}.dct`]: dct };
}

/** A small point-of-sale database, with most of what a container can say. */
export const POS = {
  orders: {
    fields: ['order_id C(6)', 'station_number I', 'station_name C(20) null', 'total Y', '_NullFlags 0'],
    tags: {
      pk: { expression: 'order_id', key: true },
      station: { expression: 'STR(station_number)+UPPER(station_name)', filter: '.NOT.DELETED()', key: true },
      station_nm: 'station_name',
    },
    primary: 'pk',
    properties: { total: { 7: 'With tax', 11: '0', 1000: 'x' } },
  },
  order_line_items: {
    file: 'orditems.dbf',
    fields: ['order_id C(6)', 'line_no N(5,0)', 'contact_type_id I', 'contact_type C(10)'],
    tags: { pk: { expression: 'order_id+STR(line_no,5,0)', key: true }, kind: 'contact_type' },
    primary: 'pk',
    relations: [['pk', 'orders', 'pk']],
  },
};
