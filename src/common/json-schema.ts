import { SchemasnapError } from './errors.ts';
import { grouped } from './text.ts';

export const MAX_SCHEMA_ERRORS = 1_000_000;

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
  if (validator(value)) return [];
  const errors = validator.errors ?? [];
  validator.errors = null;
  if (errors.length > MAX_SCHEMA_ERRORS) {
    throw new SchemasnapError(
      'input',
      'too-large',
      `It has more than ${grouped(MAX_SCHEMA_ERRORS)} faults of structure, which is past the limit. Check that it is the right file.`,
    );
  }
  return errors;
}
