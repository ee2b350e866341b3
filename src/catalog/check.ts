// The one check of a snapshot, whichever route or file it came from.
import { SchemasnapError, type FailureKind } from '../common/errors.ts';
import { pointerSegment } from '../common/json-pointer.ts';
import { schemaErrors, type SchemaError } from '../common/json-schema.ts';
import { locatePointers } from '../common/json-text.ts';
import { JsonSyntaxError, parseJson } from '../common/json.ts';
import { counted } from '../common/text.ts';
import { validate as matchesSchema } from '../generated/catalog-snapshot.js';
import { checkReferences } from './references.ts';
import type { Capability, Snapshot, SnapshotFinding } from './types.ts';

const MAX_LISTED = 5;

/** One file's part of what `catalog validate --json` prints. */
export interface SnapshotValidation {
  file: string;
  valid: boolean;
  findings: SnapshotFinding[];
}

/** `pointer` finds it in a text. For an unknown field it holds that field's name, so it is never shown. */
type Fault = SnapshotFinding & { pointer?: string };

function toFault({ keyword, instancePath: path, params }: SchemaError): Fault {
  switch (keyword) {
    case 'required':
      return { code: 'missing-field', path: `${path}/${params.missingProperty}`, message: 'This field is missing.' };
    case 'additionalProperties': {
      const pointer = path + pointerSegment(params.additionalProperty!);
      return { code: 'unknown-field', path, pointer, message: "It has a field that the contract doesn't define." };
    }
    case 'type':
      return { code: 'wrong-type', path, message: `Its JSON type must be ${[params.type].flat().join(' or ')}.` };
    case 'enum':
      return { code: 'unknown-value', path, message: `It must be one of: ${params.allowedValues!.join(', ')}.` };
    case 'const':
      return { code: 'unknown-version', path, message: 'It must be the number 1, the only version known.' };
    case 'minimum':
      return { code: 'invalid-position', path, message: 'Positions count from 1.' };
    default:
      return { code: 'empty-field', path, message: 'It must not be empty.' };
  }
}

function findFaults(value: unknown, required: readonly Capability[]): Fault[] {
  const faults = schemaErrors(matchesSchema, value).map(toFault);
  if (faults.length > 0) return faults;
  const snapshot = value as Snapshot;
  checkReferences(snapshot, (code, path, message) => faults.push({ code, path, message }));
  for (const capability of new Set(required)) {
    if (snapshot.capabilities[capability] === 'available') continue;
    const message = `The capability "${capability}" is required, but unavailable.`;
    faults.push({ code: 'capability-unavailable', path: `/capabilities/${capability}`, message });
  }
  return faults;
}

/** Every finding in a snapshot's JSON text, with its position. */
export function validateSnapshot(text: string, required: readonly Capability[] = []): SnapshotFinding[] {
  try {
    const faults = findFaults(parseJson(text), required);
    const positions = locatePointers(
      text,
      faults.map(({ pointer, path }) => pointer ?? path),
    );
    return faults.map(({ code, path, message }, index) => ({ code, path, message, position: positions[index] }));
  } catch (error) {
    if (!(error instanceof JsonSyntaxError)) throw error;
    return [{ code: error.code, path: '', message: error.advice, position: error.position }];
  }
}

/** The value as a snapshot with the required capabilities, or else an error that shows none of it. */
export function toSnapshot(value: unknown, required: readonly Capability[], kind: FailureKind): Snapshot {
  const faults = findFaults(value, required);
  if (faults.length === 0) return value as Snapshot;
  if (faults[0]!.code === 'capability-unavailable') {
    const advice = "The server must collect it, unless the job needs less (catalog fetch's --require).";
    throw new SchemasnapError(kind, faults[0]!.code, `${faults.map(({ message }) => message).join(' ')} ${advice}`);
  }
  const lines = faults.slice(0, MAX_LISTED).map(({ path, message }) => `\n  ${path || '/'}: ${message}`);
  throw new SchemasnapError(
    kind,
    'invalid-snapshot',
    `The snapshot breaks its contract in ${counted(faults.length, 'place')}, so none of it is used. Fix what produces it; "schemasnap catalog sql --function" prints a function that complies.${lines.join('')}`,
  );
}
