// From a body to a valid submission, or to its 400, 403, 413 or 422.
import { hasByteOrderMark } from '../common/decode.ts';
import { SchemasnapError } from '../common/errors.ts';
import { quoted } from '../common/text.ts';
import type { Layout } from '../declaration/layout.ts';
import { nfc } from '../declaration/names.ts';
import { parseDeclaration } from '../declaration/parse.ts';
import type { Declaration } from '../declaration/types.ts';
import { validateJson, type Validation } from '../declaration/validate.ts';
import type { Device } from './devices/registry.ts';
import { HttpFailure } from './failure.ts';
import { findUnmirrorable } from './mirror/plan.ts';
import { refuse, unreadable } from './refusal.ts';
import { splitBody } from './split-body.ts';
import type { WithheldCount } from './types.ts';

const MAX_REMEMBERED = 2000;

export interface Submission {
  /** The backend's own digest of the shape. */
  hash: string;
  agentVersion: string;
  withheld: WithheldCount[];
  /** Parsed on demand: most redeliveries need only the hash. */
  declaration(): Declaration;
}

function validateBody(body: Buffer, layout: Layout): Validation {
  if (hasByteOrderMark(body))
    throw new HttpFailure(400, 'byte-order-mark', 'The body starts with a byte order mark. Send plain UTF-8.');
  try {
    return validateJson(body, layout);
  } catch (error) {
    if (!(error instanceof SchemasnapError)) throw error;
    throw new HttpFailure(error.code === 'too-large' ? 413 : 400, error.code, error.message);
  }
}

function examineWhole(body: Buffer, device: Device, layout: Layout): Declaration {
  const { findings, declaration } = validateBody(body, layout);
  const failure = unreadable(findings);
  if (failure) throw failure;
  if (declaration?.venue_id && declaration.venue_id !== device.venue_id) {
    const message = `This token belongs to the venue ${quoted(device.venue_id)}, and the declaration names another. Correct venue_id, or use that venue's token.`;
    throw new HttpFailure(403, 'wrong-venue', message);
  }
  const unmirrorable = findUnmirrorable(declaration?.tables ?? []);
  if (!declaration || findings.length + unmirrorable.length > 0)
    throw refuse(declaration?.schema_hash, findings, unmirrorable);
  return declaration;
}

function withheldCounts({ tables }: Declaration): WithheldCount[] {
  return tables.flatMap(({ name, withheld_columns: columns }) => (columns ? { table: nfc(name), columns } : []));
}

export type Examine = (body: Buffer, device: Device) => Submission;

/**
 * A redelivery repeats the bytes of its tables, so those are not validated twice. This only saves time: the answer is
 * the same from a process that remembers nothing.
 */
export function createExaminer(layout: Layout): Examine {
  const validShapes = new Map<string, WithheldCount[]>();

  return (body, device) => {
    const split = splitBody(body, layout);
    const remembered = split?.envelope.venue_id === device.venue_id ? validShapes.get(split.shapeKey) : undefined;
    let declaration = remembered ? undefined : examineWhole(body, device, layout);
    const withheld = remembered ?? withheldCounts(declaration!);
    if (!remembered && split?.isExact()) {
      validShapes.set(split.shapeKey, withheld);
      if (validShapes.size > MAX_REMEMBERED) validShapes.delete(validShapes.keys().next().value!);
    }
    const { schema_hash: hash, agent_version: agentVersion } = declaration ?? split!.envelope;
    return { hash, agentVersion, withheld, declaration: () => (declaration ??= parseDeclaration(body)) };
  };
}
