// 1,000 declarations of 3,000 columns, against a script that only reads and parses them.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { compare, DATA, peakMegabytes, schemasnap, target } from '../measure.js';
import { makeDeclaration } from '../schemas.js';

const FOLDER = join(DATA, 'fleet');
const FLOOR = `const fs = require('node:fs'), folder = process.argv[1];
  for (const name of fs.readdirSync(folder)) JSON.parse(fs.readFileSync(folder + '/' + name, 'utf8'));`;

/** One installation in 20 is modified, in one of ten ways. With `hasOwnText`, no two files have the same tables text. */
function writeFleet(count, hasOwnText) {
  const stock = makeDeclaration(100, 30);
  const modified = Array.from({ length: 10 }, (_, way) => makeDeclaration(100, 30, 700 + way));
  rmSync(FOLDER, { recursive: true, force: true });
  mkdirSync(FOLDER);
  for (let index = 0; index < count; index++) {
    const shape = index % 20 === 19 ? modified[Math.floor(index / 20) % modified.length] : stock;
    if (hasOwnText) shape.tables[50].columns[5].comment = `Venue ${index}`;
    const declaration = { ...shape, snapshot_id: `sch_${index}`, venue_id: `ven_${index}` };
    writeFileSync(join(FOLDER, `${index}.json`), JSON.stringify(declaration, null, 2));
  }
}

export async function run() {
  const commands = { fleet: schemasnap('fleet', FOLDER), 'read and parse': [process.execPath, '-e', FLOOR, FOLDER] };
  const measure = async (title) => {
    const times = await compare(title, commands, 3);
    target(`fleet of ${title}, against reading and parsing`, times.fleet / times['read and parse'], { atMost: 2 });
  };
  try {
    writeFleet(1000, false);
    await measure('1,000 files');
    writeFleet(1000, true);
    await measure('1,000 files with comments of their own');
    const many = peakMegabytes(commands.fleet);
    writeFleet(200, true);
    const few = peakMegabytes(commands.fleet);
    console.log(`Peak memory for 11 shapes: ${few.toFixed(0)} MB in 200 files, ${many.toFixed(0)} MB in 1,000`);
  } finally {
    rmSync(FOLDER, { recursive: true, force: true });
  }
}
