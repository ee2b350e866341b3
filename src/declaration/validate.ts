import { decodeText } from '../common/decode.ts';
import { SchemasnapError } from '../common/errors.ts';
import { parentPointer, pointerKeys, valueAt } from '../common/json-pointer.ts';
import { MAX_FAULTS, tooManyFaults } from '../common/json-schema.ts';
import { findNonIntegerSpellings, locatePointers } from '../common/json-text.ts';
import { JsonSyntaxError, parseJson } from '../common/json.ts';
import { exceedsBytes } from '../common/text.ts';
import { hash } from './canonical.ts';
import type { Layout } from './layout.ts';
import { LIMITS } from './limits.ts';
import type { Declaration } from './types.ts';
import { checkEnvelope } from './validation/envelope.ts';
import { toFinding, type Fault, type Finding, type FindingCode, type Report } from './validation/findings.ts';
import { sizeFaults } from './validation/sizes.ts';
import { mergeSlips } from './validation/slips.ts';
import { checkStructure } from './validation/structure.ts';
import { checkTables } from './validation/tables.ts';
import { unstorable } from './validation/text.ts';

export interface Validation {
  findings: Finding[];
  /** The document, with zero values for what it lacks. Absent if it has no shape to hash. */
  declaration?: Declaration;
}

/** One file's part of what `validate --json` prints. */
export interface FileValidation {
  file: string;
  valid: boolean;
  findings: Finding[];
}

function hashFault(declaration: Declaration, layout: Layout, hasFaults: boolean): Fault[] {
  try {
    const computed = hash(declaration, layout);
    if (computed === declaration.schema_hash) return [];
    const message = `schema_hash is not the digest of this shape, which is ${computed}. "schemasnap verify" looks for the cause and for a --layout that agrees; "schemasnap hash --write" reseals an edited file.`;
    return [{ code: 'hash-mismatch', path: '/schema_hash', message }];
  } catch (error) {
    // What leaves the digest undefined has a finding of its own.
    if (error instanceof SchemasnapError && hasFaults) return [];
    throw error;
  }
}

/** A NUL in a reference or a keyword fails that check first, but it stops the whole document. */
function escalate(fault: Fault, value: unknown): Fault {
  const text = fault.code === 'unknown-field' ? undefined : valueAt(value, fault.path);
  const problem =
    typeof text === 'string' &&
    unstorable(
      pointerKeys(fault.path).findLast((key) => !/^\d+$/.test(key))!,
      text,
    );
  return problem ? { code: problem[0], path: fault.path, message: problem[1] } : fault;
}

function examine(value: unknown, layout: Layout, spellingFaults: Fault[] = []): Validation {
  const { declaration, faults, unhashable } = checkStructure(value);

  // One cause gives one finding: nothing more is said of a value at fault, or of anything inside it.
  const faulty = new Set(faults.map(({ path }) => path));
  const isExplained = (path: string): boolean => faulty.has(path) || (path !== '' && isExplained(parentPointer(path)));
  const report: Report = (code, path, message) => {
    if (isExplained(path)) return;
    faulty.add(path);
    if (faults.push({ code, path, message }) > MAX_FAULTS) throw tooManyFaults();
  };

  for (const { code, path, message } of spellingFaults) report(code, path, message);
  checkEnvelope(declaration, report);
  checkTables(declaration.tables, report);
  for (const fault of sizeFaults(declaration.tables)) faults.push(fault);
  if (!unhashable && !faulty.has('/schema_hash')) faults.push(...hashFault(declaration, layout, faults.length > 0));

  const findings = mergeSlips(faults).map((fault) => toFinding(escalate(fault, value), declaration));
  return unhashable ? { findings } : { findings, declaration };
}

/** Everything that a backend would find wrong with a declaration that is already a value. */
export function validate(value: unknown, layout: Layout = []): Finding[] {
  return examine(value, layout).findings;
}

function unreadable(error: unknown): Finding {
  if (error instanceof JsonSyntaxError) {
    return {
      ...toFinding({ code: error.code as FindingCode, path: '', message: error.advice }),
      position: error.position,
    };
  }
  if (error instanceof SchemasnapError && error.code === 'invalid-encoding') {
    return toFinding({ code: error.code, path: '', message: error.message });
  }
  throw error;
}

/** Validates JSON text or a file's bytes. Findings come in the order of the text, with their positions. */
export function validateJson(json: string | Uint8Array, layout: Layout = []): Validation {
  let text: string;
  let value: unknown;
  try {
    text = typeof json === 'string' ? json : decodeText(json);
    value = parseJson(text);
  } catch (error) {
    return { findings: [unreadable(error)] };
  }

  const spellingFaults = findNonIntegerSpellings(text).map((path): Fault => ({
    code: 'integer-spelling',
    path,
    message: 'This number has a decimal point or an exponent. Write it as bare digits.',
  }));
  const { findings, declaration } = examine(value, layout, spellingFaults);
  if (exceedsBytes(text, LIMITS.bodyBytes)) {
    findings.push(
      toFinding({
        code: 'body-too-large',
        path: '',
        message: 'The body is larger than 64 MiB. Drop its indentation or comments, or declare fewer tables.',
      }),
    );
  }

  const positions = locatePointers(
    text,
    findings.map(({ path }) => path),
  );
  for (const [index, finding] of findings.entries()) finding.position = positions[index];
  findings.sort(
    ({ position: a }, { position: b }) => (a?.line ?? 0) - (b?.line ?? 0) || (a?.column ?? 0) - (b?.column ?? 0),
  );
  return { findings, declaration };
}
