// Compiles schemas/ ahead of time: loading ajv at run time would double the start-up of every command.
import { globSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import standaloneCode from 'ajv/dist/standalone/index.js';
import { MAX_SCHEMA_ERRORS } from '../src/common/json-schema.ts';

// Across a $ref, ajv copies its whole error list for each failing item, which is quadratic.
function inlineReferences(schema) {
  const inline = (node) =>
    JSON.parse(JSON.stringify(node), (_, value) => (value?.$ref ? inline(schema.$defs[basename(value.$ref)]) : value));
  return inline({ ...schema, $defs: undefined });
}

export function generateValidators() {
  mkdirSync('src/generated', { recursive: true });
  for (const file of globSync('schemas/*.schema.json')) {
    const ajv = new Ajv2020({
      allErrors: true,
      allowUnionTypes: true,
      messages: false,
      unicode: false,
      logger: false,
      code: { source: true, esm: true },
    });
    const compiled = ajv.compile(inlineReferences(JSON.parse(readFileSync(file, 'utf8'))));
    // ajv has no cap on errors, and a few megabytes of `{}` would fill the heap with them.
    const code = standaloneCode(ajv, compiled).replaceAll(
      'errors++;',
      `if (++errors > ${MAX_SCHEMA_ERRORS}) { validate.errors = vErrors; return false; }`,
    );
    const target = `src/generated/${basename(file, '.schema.json')}`;
    writeFileSync(`${target}.js`, code);
    writeFileSync(
      `${target}.d.ts`,
      "import type { SchemaValidator } from '../common/json-schema.ts';\nexport const validate: SchemaValidator;\n",
    );
  }
}
