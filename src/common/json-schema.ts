import { SchemasnapError } from './errors.ts';
import { pointerSegment } from './json-pointer.ts';
import { grouped } from './text.ts';

export const MAX_FAULTS = 400_000;

export function tooManyFaults(): SchemasnapError {
  return new SchemasnapError(
    'input',
    'too-large',
    `It has more than ${grouped(MAX_FAULTS)} faults, which is past the limit. Check that it is the right file.`,
  );
}

/** One of ajv's errors. */
export interface SchemaError {
  keyword: string;
  instancePath: string;
  params: {
    type?: string | string[];
    missingProperty?: string;
    additionalProperty?: string;
    allowedValues?: unknown[];
    limit?: number;
  };
}

/** A file of `schemas/`, compiled into `src/generated/`. */
export interface SchemaValidator {
  (value: unknown): boolean;
  errors?: SchemaError[] | null;
}

export function schemaErrors(validator: SchemaValidator, value: unknown): SchemaError[] {
  try {
    return validator(value) ? [] : validator.errors!;
  } catch (error) {
    throw error instanceof RangeError ? tooManyFaults() : error;
  } finally {
    validator.errors = null;
  }
}

/** For a file of settings. `show` gives an unknown field's name, or hides it where it may be a secret. */
export function explainSchemaError(
  { keyword, instancePath, params }: SchemaError,
  show: (field: string) => string,
): [pointer: string, advice: string] {
  switch (keyword) {
    case 'required':
      return [instancePath, `${params.missingProperty} is required here.`];
    case 'additionalProperties':
      return [
        instancePath + pointerSegment(params.additionalProperty!),
        `${show(params.additionalProperty!)} is not a field of this file. Remove it, or correct its spelling.`,
      ];
    case 'enum':
      return [instancePath, `Use one of ${params.allowedValues!.join(', ')} here.`];
    default:
      return [instancePath, `This must be of type ${[params.type].flat().join(' or ')}.`];
  }
}
