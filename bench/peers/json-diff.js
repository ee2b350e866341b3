// json-diff-ts on two whole documents, with every list keyed by name.
import { readFileSync } from 'node:fs';
import { diff } from 'json-diff-ts';

const [before, after] = process.argv.slice(2).map((file) => JSON.parse(readFileSync(file, 'utf8')));
const lists = ['tables', 'tables.columns', 'tables.unique_keys', 'tables.foreign_keys', 'tables.indexes'];
console.log(
  JSON.stringify(diff(before, after, { embeddedObjKeys: Object.fromEntries(lists.map((path) => [path, 'name'])) })),
);
