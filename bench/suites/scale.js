// How CPU time grows from a usual input to one ten times as large, in every offline command, format and library
// function. SCALE_INPUTS, a regular expression, chooses among the inputs.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as library from '../../dist/index.js';
import { DATA, schemasnap, target } from '../measure.js';
import { manyFiles, PAIRS, toSnapshot } from '../scale-inputs.js';
import { saveJson, toDdl } from '../schemas.js';

const FOLDER = join(DATA, 'scale');
const SIZES = [1, 10, 100];
const PROBE =
  'data:text/javascript,process.on("exit",()=>process.getBuiltinModule("fs").writeSync(3,JSON.stringify(process.cpuUsage())))';

const inFormats = (line, ...formats) => [line, `${line} --json`, ...formats.map((each) => `${line} --format ${each}`)];

// Words in capitals stand for the files that `save` writes.
const READERS = ['discover NEW', 'canonicalize NEW', 'hash NEW', 'discover SNAPSHOT', 'catalog validate SNAPSHOT'];
const CHECKS = inFormats('validate NEW', 'github', 'junit');
const VERIFY = [...inFormats('verify NEW', 'github', 'junit'), ...inFormats('vectors check BOTH', 'github', 'junit')];
const SHOW = inFormats('show NEW', 'markdown', 'mermaid', 'html');
const DIFF = inFormats('diff OLD NEW', 'markdown', 'html', 'github', 'junit');
const FLEET = inFormats('fleet BOTH', 'markdown', 'html');
const POST = 'post NEW --dry-run --url http://127.0.0.1:1';
const OTHERS = ['canonicalize NEW --pretty', 'vectors add NEW VECTORS', POST];
const BRIEFLY = ['discover SNAPSHOT', 'validate NEW', 'show NEW', 'diff OLD NEW --format html'];

const COMMANDS = {
  plain: [...READERS, ...OTHERS, ...CHECKS, ...VERIFY, ...SHOW, ...DIFF, ...FLEET],
  'non-ASCII and NFD names': [
    ...BRIEFLY,
    POST,
    'hash NEW',
    'show NEW --format mermaid',
    'diff OLD NEW --format github',
  ],
  'shuffled order': ['hash NEW', 'validate NEW', 'diff OLD NEW'],
  'many keys per table': [...BRIEFLY, 'fleet BOTH --format html'],
  'overlapping keys': ['diff OLD NEW'],
  'a key on every column': BRIEFLY,
  'one very wide table': [...BRIEFLY, 'diff OLD NEW --format junit'],
  'many narrow tables': BRIEFLY,
  'long comments': [...BRIEFLY, 'show NEW --format markdown'],
  'thousands of findings': CHECKS,
  'every column changed': [...DIFF, 'fleet BOTH --format html'],
  'every table renamed': ['diff OLD NEW', 'diff OLD NEW --format html', 'diff OLD NEW --format github'],
  'many withheld columns': ['discover SNAPSHOT', 'show SNAPSHOT', 'diff OLD NEW', POST],
  'a wrong digest': ['verify WRONG'],
  'a SQL script': ['discover SCRIPT'],
  'many files': [...FLEET, 'hash EACH', 'validate EACH', 'verify EACH', 'vectors check BOTH'],
};

const FUNCTIONS = {
  parseDeclaration: ({ text }) => library.parseDeclaration(text),
  canonicalize: ({ next }) => library.canonicalize(next),
  seal: ({ next }) => library.seal(next),
  verify: ({ next }) => library.verify(next),
  validate: ({ next }) => library.validate(next),
  validateJson: ({ text }) => library.toRefusals(library.validateJson(text).findings),
  withhold: ({ next, refusals }) => library.withhold(next, refusals),
  diff: ({ old, next }) => library.diff(old, next),
  validateSnapshot: ({ snapshot }) => library.validateSnapshot(snapshot),
};

/** The functions that take paths, such as `discover` and `surveyFleet`, are timed through their commands. */
function save(name, n) {
  mkdirSync(join(FOLDER, `${n}/both`), { recursive: true });
  const all = name === 'many files' ? manyFiles(n) : PAIRS[name](n);
  const [OLD, NEW] = all.map((each, index) => saveJson(`scale/${n}/both/${index}.json`, library.seal(each)));
  const [old, next] = all.slice(0, 2).map((each) => library.seal(each));
  const refusals = next.tables.flatMap(({ name: table, columns }) =>
    columns.slice(2).map(({ name: column }) => ({ table, column, reason: 'Refused.' })),
  );
  const [BOTH, EACH, VECTORS, SCRIPT] = ['both', 'both/*.json', 'vectors', 'script.sql'].map((path) =>
    join(FOLDER, `${n}`, path),
  );
  const WRONG = saveJson(`scale/${n}/wrong.json`, { ...next, schema_hash: '0'.repeat(64) });
  writeFileSync(SCRIPT, toDdl(next).join('\n'));
  const files = {
    WRONG,
    SCRIPT,
    OLD,
    NEW,
    BOTH,
    EACH,
    VECTORS,
    SNAPSHOT: saveJson(`scale/${n}/snapshot.json`, toSnapshot(next)),
  };
  const [text, snapshot] = [NEW, files.SNAPSHOT].map((file) => readFileSync(file, 'utf8'));
  return { files, old, next, refusals, text, snapshot };
}

function timeCommand(line, { files }) {
  const [node, ...args] = schemasnap(...line.split(' ').map((word) => files[word] ?? word));
  const { status, output } = spawnSync(node, ['--max-old-space-size=1024', '--import', PROBE, ...args], {
    stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
    maxBuffer: Infinity,
    encoding: 'utf8',
  });
  // Exit code 1 is an answer, such as "breaking". Anything else would time a failure.
  if ((status !== 0 && status !== 1) || /^error:/m.test(output[2]))
    throw new Error(`${args.join(' ')} exited with ${status}: ${output[2].slice(-500)}`);
  const { user, system } = JSON.parse(output[3]);
  return (user + system) / 1000;
}

/** The best of two tries. A usual input comes in ten copies, or it would fit in the caches where the large one can't. */
function timeFunction(call, copies) {
  const tries = [0, 1].map(() => {
    const started = process.threadCpuUsage();
    for (let rounds = 1; ; rounds++) {
      const results = copies.map(call);
      const { user, system } = process.threadCpuUsage(started);
      if (user + system > 50_000) return (user + system) / 1000 / rounds / results.length;
    }
  });
  return Math.min(...tries);
}

export function run() {
  const worst = {};
  const measure = (kind, what, name, times) => {
    const growth = times[2] / times[1];
    console.log(`  ${what}: ${times.map((ms) => ms.toFixed(1)).join(', ')} ms, ${growth.toFixed(1)}×`);
    if (growth > (worst[kind]?.growth ?? 0)) worst[kind] = { growth, where: `${what}, ${name}` };
  };
  for (const [name, lines] of Object.entries(COMMANDS)) {
    if (!new RegExp(process.env.SCALE_INPUTS ?? '').test(name)) continue;
    console.log(`${name}: small, usual and ten times that`);
    try {
      const inputs = SIZES.map((n) => save(name, n));
      for (const line of lines) measure('command', line, name, inputs.map(timeCommand.bind(null, line)));
      if (!(name in PAIRS)) continue;
      const copies = [[inputs[0]], Array.from({ length: 10 }, () => structuredClone(inputs[1])), [inputs[2]]];
      for (const [what, call] of Object.entries(FUNCTIONS))
        measure('function', `${what}()`, name, copies.map(timeFunction.bind(null, call)));
    } finally {
      rmSync(FOLDER, { recursive: true, force: true });
    }
  }
  for (const [kind, { growth, where }] of Object.entries(worst))
    target(`ten times the input, in the worst ${kind} (${where})`, growth, { atMost: 12 });
}
