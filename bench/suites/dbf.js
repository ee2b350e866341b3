// Only headers are read, so the size of a table must not matter. The large tables are sparse, and take no disk.
import { mkdirSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { database } from '../../test/support/dbf.js';
import { compare, DATA, peakMegabytes, schemasnap, target } from '../measure.js';

const FOLDER = join(DATA, 'dbf');
const TYPES = ['I', 'C(20) null', 'N(12,2)', 'T', 'L', 'M'];

function makeTable(index, columnCount) {
  const others = Array.from({ length: columnCount - 3 }, (_, at) => `column_${at} ${TYPES[at % TYPES.length]}`);
  return {
    fields: ['id I', 'parent_id I', 'code C(10)', ...others],
    tags: { pk: { expression: 'id', key: true }, code: { expression: 'UPPER(code)', key: true }, parent: 'parent_id' },
    primary: 'pk',
    relations: [['parent', `table_${Math.max(index - 1, 0)}`, 'pk']],
  };
}

/** Writes a database whose tables each hold `rowBytes` of records, and gives the command that discovers it. */
function discovery(tableCount, columnCount, rowBytes) {
  const folder = join(FOLDER, `${tableCount}x${columnCount}-${rowBytes}`);
  const tables = Array.from({ length: tableCount }, (_, index) => [`table_${index}`, makeTable(index, columnCount)]);
  mkdirSync(folder, { recursive: true });
  for (const [name, bytes] of Object.entries(database(Object.fromEntries(tables)))) {
    const isTable = name.endsWith('.dbf');
    if (isTable) bytes.writeUInt32LE(Math.floor(rowBytes / bytes.readUInt16LE(10)), 4);
    writeFileSync(join(folder, name), bytes);
    if (isTable) truncateSync(join(folder, name), bytes.length + rowBytes);
  }
  return schemasnap('discover', folder);
}

export async function run() {
  try {
    // Windows would fill the files with zeros.
    const large = process.platform === 'win32' ? 1 : 100;
    const usual = await compare('discover, 500 × 30', {
      '1 KB each': discovery(500, 30, 1000),
      [`${large} MB each`]: discovery(500, 30, large * 1e6),
    });
    target(`DBF discovery, 500 tables of ${large} MB against 1 KB`, usual[`${large} MB each`] / usual['1 KB each'], {
      atMost: 1.1,
    });

    const widest = discovery(500, 200, 1000);
    const wide = await compare('discover', { '50 × 200': discovery(50, 200, 1000), '500 × 200': widest }, 5);
    target('DBF discovery, ten times the tables', wide['500 × 200'] / wide['50 × 200'], { atMost: 12 });
    target('DBF discovery, memory at 500 × 200', peakMegabytes(widest), { atMost: 250 }, ' MB');
  } finally {
    rmSync(FOLDER, { recursive: true, force: true });
  }
}
