import { hasByteOrderMark } from '../common/decode.ts';
import { SchemasnapError } from '../common/errors.ts';
import { hash, sha256 } from '../declaration/canonical.ts';
import type { Layout } from '../declaration/layout.ts';
import type { Declaration } from '../declaration/types.ts';
import { validateJson } from '../declaration/validate.ts';

const MAX_ENVELOPE_BYTES = 8192;

export interface SplitBody {
  /** The document without its tables. It is valid, but for its hash. */
  envelope: Declaration;
  /** Covers the claimed hash and all that decides the true one. */
  shapeKey: string;
  /** Whether what was cut out is one array and nothing more. A repeated `tables` member would hide others in it. */
  isExact(): boolean;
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

/**
 * Cuts out all between the first `[` and the last `]`. If the rest is a valid declaration, that was `tables`: it has
 * no other array.
 */
export function splitBody(body: Buffer, layout: Layout): SplitBody | undefined {
  const [open, close] = [body.indexOf('['), body.lastIndexOf(']')];
  if (open < 0 || close < open || body.length - (close - open) > MAX_ENVELOPE_BYTES || hasByteOrderMark(body))
    return undefined;
  const envelope = validEnvelope(Buffer.concat([body.subarray(0, open + 1), body.subarray(close)]), layout);
  const tables = body.subarray(open, close + 1);
  return (
    envelope && {
      envelope,
      shapeKey: sha256([envelope.schema_hash, hash(envelope, layout), tables]),
      isExact() {
        try {
          JSON.parse(tables.toString());
          return true;
        } catch {
          return false;
        }
      },
    }
  );
}
