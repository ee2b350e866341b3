// From a body to what it declares, or to its 400, 403, 413 or 422.
import { hasByteOrderMark } from '../../common/decode.ts';
import { SchemasnapError } from '../../common/errors.ts';
import { quoted } from '../../common/text.ts';
import type { Layout } from '../../declaration/layout.ts';
import { nfc } from '../../declaration/names.ts';
import { validateJson, type Validation } from '../../declaration/validate.ts';
import { HttpFailure } from '../failure.ts';
import { findUnmirrorable } from '../mirror/plan.ts';
import { refuse, unreadable } from '../refusal.ts';
import type { WithheldCount } from '../types.ts';

export interface Summary {
  /** The backend's own digest of the shape. */
  hash: string;
  agentVersion: string;
  withheld: WithheldCount[];
}

function validateBody(body: Uint8Array, layout: Layout): Validation {
  if (hasByteOrderMark(body))
    throw new HttpFailure(400, 'byte-order-mark', 'The body starts with a byte order mark. Send plain UTF-8.');
  try {
    return validateJson(body, layout);
  } catch (error) {
    if (!(error instanceof SchemasnapError)) throw error;
    throw new HttpFailure(error.code === 'too-large' ? 413 : 400, error.code, error.message);
  }
}

export function judge(body: Uint8Array, venueId: string, layout: Layout): Summary {
  const { findings, declaration } = validateBody(body, layout);
  const failure = unreadable(findings);
  if (failure) throw failure;
  if (declaration?.venue_id && declaration.venue_id !== venueId) {
    const message = `This token belongs to the venue ${quoted(venueId)}, and the declaration names another. Correct venue_id, or use that venue's token.`;
    throw new HttpFailure(403, 'wrong-venue', message);
  }
  const unmirrorable = findUnmirrorable(declaration?.tables ?? []);
  if (!declaration || findings.length + unmirrorable.length > 0)
    throw refuse(declaration?.schema_hash, findings, unmirrorable);
  return {
    hash: declaration.schema_hash,
    agentVersion: declaration.agent_version,
    withheld: declaration.tables.flatMap(({ name, withheld_columns: columns }) =>
      columns ? { table: nfc(name), columns } : [],
    ),
  };
}
