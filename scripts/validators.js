// Compiles schemas/ ahead of time: loading ajv at run time would double the start-up of every command.
import { globSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { Ajv } from 'ajv';
import standaloneCode from 'ajv/dist/standalone/index.js';
import { MAX_FAULTS } from '../src/common/json-schema.ts';

/** ajv has no cap on errors, so megabytes of `{}` would fill the heap, and it copies its whole list at each $ref. */
function withBoundedErrors(code) {
  const stopPastLimit = `if (errors > ${MAX_FAULTS}) throw new RangeError('Too many errors');`;
  return code
    .replaceAll(/vErrors\.concat\((\w+\.errors)\)/g, '($1.forEach((error) => vErrors.push(error)), vErrors)')
    .replaceAll(/errors\+\+;|errors = vErrors\.length;/g, `$&${stopPastLimit}`);
}

/** Past eight fields, ajv looks each one up with hasOwnProperty, which is a third of the time on a column. */
function withInlineFieldChecks(code) {
  return code.replaceAll(/func\d+\.call\((schema\d+)\.properties, (key\d+)\)/g, (_, schema, key) => {
    const { properties } = JSON.parse(new RegExp(`const ${schema} = (\\{.*?\\});(?=const|function)`).exec(code)[1]);
    return Object.keys(properties)
      .map((name) => `${key} === ${JSON.stringify(name)}`)
      .join(' || ');
  });
}

export function generateValidators() {
  mkdirSync('src/generated', { recursive: true });
  for (const file of globSync('schemas/*.schema.json')) {
    const ajv = new Ajv({
      allErrors: true,
      allowUnionTypes: true,
      messages: false,
      unicode: false,
      logger: false,
      code: { source: true, esm: true },
    });
    const compiled = ajv.compile(JSON.parse(readFileSync(file, 'utf8')));
    const code = withInlineFieldChecks(withBoundedErrors(standaloneCode(ajv, compiled)));
    const target = `src/generated/${basename(file, '.schema.json')}`;
    writeFileSync(`${target}.js`, code);
    writeFileSync(
      `${target}.d.ts`,
      "import type { SchemaValidator } from '../common/json-schema.ts';\nexport const validate: SchemaValidator;\n",
    );
  }
}
