// Turns ajv's errors on schemas/declaration.schema.json into faults that say what to do.
import { pointerKeys, pointerSegment, valueAt } from '../../common/json-pointer.ts';
import { schemaErrors, type SchemaError } from '../../common/json-schema.ts';
import { MAX_DEPTH, tooDeep } from '../../common/json-text.ts';
import { isRecord } from '../../common/json.ts';
import { quoted } from '../../common/text.ts';
import { validate as matchesSchema } from '../../generated/declaration.js';
import { complete } from '../complete.ts';
import { holdsCredential, isCredentialName } from '../credentials.ts';
import { KEY_LISTS, type Declaration } from '../types.ts';
import type { Fault, FindingCode } from './findings.ts';

export interface Structure {
  /** The value itself if it has no fault, or else a copy with the right types. */
  declaration: Declaration;
  faults: Fault[];
  /** The first fault that leaves no shape to hash. */
  unhashable?: Fault;
}

const VOCABULARY_CODES: Record<string, FindingCode> = {
  kind: 'unknown-kind',
  type: 'unknown-type',
  strategy: 'unknown-strategy',
};
const TYPE_NAMES: Record<string, string> = {
  string: 'a string',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  array: 'an array',
  object: 'an object',
};
const HASHED_ROOTS = ['', '/format_version', '/source', '/tables'];
const IDENTITY_FIELDS = /^(restaurant_id|tenant_id|host(name)?|server|database|user(name)?)$/;

function missing(path: string, field: string): Fault {
  return (KEY_LISTS as readonly string[]).includes(field)
    ? {
        code: 'key-list-missing',
        path,
        message: `${field} is left out. Write [] if none exist, or null if they were not collected.`,
      }
    : { code: 'missing-field', path, message: `${field} is required. Add it, with a value.` };
}

function unknownField(parent: string, field: string): Fault {
  const advice =
    IDENTITY_FIELDS.test(field) || isCredentialName(field)
      ? 'Remove it: a declaration never carries a tenant or connection details.'
      : 'Remove it, or correct its spelling.';
  return {
    code: 'unknown-field',
    path: parent + pointerSegment(field),
    message: `${quoted(field)} is not a field of the contract. ${advice}`,
  };
}

function wrongType(path: string, field: string, value: unknown, expected: string): Fault {
  const isItem = /^\d+$/.test(field);
  if (value === null && path !== '' && !isItem) return missing(path, field);
  const subject = path === '' ? 'The document' : isItem ? `Each item of ${pointerKeys(path).at(-2)}` : field;
  const actual =
    value === null
      ? 'null'
      : Array.isArray(value)
        ? 'an array'
        : typeof value === 'boolean'
          ? String(value)
          : TYPE_NAMES[typeof value];
  const found = typeof value === 'number' && expected === 'integer' ? 'a fraction' : actual;
  return { code: 'wrong-type', path, message: `${subject} must be ${TYPE_NAMES[expected]}, not ${found}. Change it.` };
}

function outsideVocabulary(path: string, field: string, value: string, allowed: unknown[]): Fault {
  const code = VOCABULARY_CODES[field];
  if (!code)
    return { code: 'unknown-format-version', path, message: `Format version ${value} is unknown. Declare version 1.` };
  return {
    code,
    path,
    message: `${holdsCredential(value) ? 'This' : quoted(value)} is not a known ${field}. Use one of ${allowed.join(', ')}.`,
  };
}

function toFault({ keyword, instancePath: path, params }: SchemaError, root: unknown): Fault {
  const field = path.slice(path.lastIndexOf('/') + 1);
  switch (keyword) {
    case 'required':
      return missing(`${path}/${params.missingProperty}`, params.missingProperty!);
    case 'additionalProperties':
      return unknownField(path, params.additionalProperty!);
    case 'type':
      return wrongType(path, field, valueAt(root, path), [params.type!].flat()[0]!);
    case 'enum':
      return outsideVocabulary(path, field, String(valueAt(root, path)), params.allowedValues!);
    case 'pattern':
      return {
        code: 'malformed-hash',
        path,
        message: 'schema_hash must be 64 lowercase hex digits. "schemasnap hash --write" sets it.',
      };
    case 'minLength':
      return { code: 'empty-field', path, message: `${field} is empty. Give it a value.` };
    default:
      return { code: 'out-of-bounds', path, message: `${field} is negative. Make it 0 or more.` };
  }
}

function nestsDeeperThan(value: unknown, levels: number): boolean {
  if (!isRecord(value) && !Array.isArray(value)) return false;
  return levels === 0 || Object.values(value).some((child) => nestsDeeperThan(child, levels - 1));
}

function preventsHashing({ code, path }: Fault): boolean {
  if (code === 'missing-field') return HASHED_ROOTS.includes(path);
  const isUnhashed =
    /^\/(?!format_version|source|tables)|\/(source_name|comment|default_expression|withheld_columns)$/.test(path);
  return code === 'wrong-type' && !isUnhashed;
}

export function checkStructure(value: unknown): Structure {
  const errors = schemaErrors(matchesSchema, value);
  if (errors.length === 0) return { declaration: value as Declaration, faults: [] };
  if (nestsDeeperThan(value, MAX_DEPTH)) throw tooDeep();

  // A value of the wrong type is outside its vocabulary too, and ajv says both in a row.
  const causes = errors.filter(
    (error, index) => error.keyword !== 'enum' || errors[index - 1]?.instancePath !== error.instancePath,
  );
  const faults = causes.map((error) => toFault(error, value));
  return { declaration: complete(value), faults, unhashable: faults.find(preventsHashing) };
}
