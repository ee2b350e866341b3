// 1,000 declarations of 3,000 columns, against a script that only reads and parses them.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { compare, DATA, peakMegabytes, schemasnap, target } from '../measure.js';
import { makeDeclaration } from '../schemas.js';

const FOLDER = join(DATA, 'fleet');
const FLOOR = `const fs = require('node:fs'), folder = process.argv[1];
  for (const name of fs.readdirSync(folder)) JSON.parse(fs.readFileSync(folder + '/' + name, 'utf8'));`;

/** One installation in 20 is modified, in one of ten ways. `alter` gives each file something of its own. */
function writeFleet(count, alter = () => {}) {
  const stock = makeDeclaration(100, 30);
  const modified = Array.from({ length: 10 }, (_, way) => makeDeclaration(100, 30, 700 + way));
  rmSync(FOLDER, { recursive: true, force: true });
  mkdirSync(FOLDER);
  for (let index = 0; index < count; index++) {
    const shape = index % 20 === 19 ? modified[Math.floor(index / 20) % modified.length] : stock;
    alter(shape.tables, index);
    const declaration = { ...shape, snapshot_id: `sch_${index}`, venue_id: `ven_${index}` };
    writeFileSync(join(FOLDER, `${index}.json`), JSON.stringify(declaration, null, 2));
  }
}

const ownComment = (table, index) => (table.columns[5].comment = `Venue ${index}`);
const CASES = {
  'mostly alike': () => {},
  'each with a shape of its own': (tables, index) => (tables[50].columns[5].name = `extra_${index}`),
  'no table written twice alike': (tables, index) => tables.forEach((table) => ownComment(table, index)),
};

export async function run() {
  const commands = { fleet: schemasnap('fleet', FOLDER), 'read and parse': [process.execPath, '-e', FLOOR, FOLDER] };
  try {
    for (const [title, alter] of Object.entries(CASES)) {
      writeFleet(1000, alter);
      const times = await compare(`1,000 files, ${title}`, commands, 3);
      target(`fleet (${title}) against reading and parsing`, times.fleet / times['read and parse'], { atMost: 2 });
    }
    const [few, many] = [250, 1000].map((count) => {
      writeFleet(count, (tables, index) => ownComment(tables[50], index));
      return peakMegabytes(commands.fleet).toFixed(0);
    });
    console.log(`Peak memory for 11 shapes: ${few} MB in 250 files, ${many} MB in 1,000`);
  } finally {
    rmSync(FOLDER, { recursive: true, force: true });
  }
}
