import { SchemasnapError } from './errors.ts';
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
