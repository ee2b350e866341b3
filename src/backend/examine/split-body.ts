import { hasByteOrderMark } from '../../common/decode.ts';
import { SchemasnapError } from '../../common/errors.ts';
import { hash, sha256 } from '../../declaration/canonical.ts';
import type { Layout } from '../../declaration/layout.ts';
import type { Declaration } from '../../declaration/types.ts';
import { validateJson } from '../../declaration/validate.ts';

const MAX_ENVELOPE_BYTES = 8192;
const [OPEN, CLOSE] = [0x5b, 0x5d];

export interface SplitBody {
  /** The document without its tables. It is valid, but for its hash. */
  envelope: Declaration;
  /** Covers the claimed hash and all that decides the true one. */
  shapeKey: string;
}

function validEnvelope(json: Buffer, layout: Layout): Declaration | undefined {
  try {
    const { findings, declaration } = validateJson(json, layout);
    return findings.every(({ code }) => code === 'hash-mismatch') ? declaration : undefined;
  } catch (error) {
    if (error instanceof SchemasnapError) return undefined;
    throw error;
  }
}

function cutOutTables(body: Uint8Array): [before: Uint8Array, tables: Uint8Array, after: Uint8Array] | undefined {
  const [open, close] = [body.indexOf(OPEN), body.lastIndexOf(CLOSE)];
  if (open < 0 || close < open || body.length - (close - open) > MAX_ENVELOPE_BYTES) return undefined;
  return [body.subarray(0, open + 1), body.subarray(open, close + 1), body.subarray(close)];
}

/**
 * Cuts out all between the first `[` and the last `]`. If the rest is a valid declaration, that was `tables`: it has
 * no other array.
 */
export function splitBody(body: Uint8Array, layout: Layout): SplitBody | undefined {
  const parts = cutOutTables(body);
  if (!parts || hasByteOrderMark(body)) return undefined;
  const [before, tables, after] = parts;
  const envelope = validEnvelope(Buffer.concat([before, after]), layout);
  return envelope && { envelope, shapeKey: sha256([envelope.schema_hash, hash(envelope, layout), tables]) };
}

/** Whether what is cut out is one array and nothing more. A repeated `tables` member would hide others in it. */
export function splitsExactly(body: Uint8Array): boolean {
  try {
    JSON.parse(new TextDecoder().decode(cutOutTables(body)?.[1]));
    return true;
  } catch {
    return false;
  }
}
