// The floor under any Node.js program that reads declarations: it only reads and parses them.
import { readFileSync } from 'node:fs';

for (const file of process.argv.slice(2)) JSON.parse(readFileSync(file, 'utf8'));
