// The first-sync protocol of §6, with §12's one re-declaration.
import { SchemasnapError } from '../../common/errors.ts';
import type { Note } from '../../common/notes.ts';
import type { Layout } from '../../declaration/layout.ts';
import type { Declaration } from '../../declaration/types.ts';
import type { Refusal } from '../../declaration/withhold.ts';
import { routeUrl, shownUrl } from '../connection.ts';
import type { Reply } from '../http.ts';
import { acknowledgement, refusal, refusalsIn, type Sent } from './answer.ts';
import { deliver, ROUTE, type DeliveryOptions } from './deliver.ts';
import { prepare, toBody, type Submission } from './prepare.ts';
import { PostError, postResult, type PostResult } from './result.ts';
import { recall, record, type Acknowledged, type Poster } from './state.ts';
import { namingNothing, thinOffer, type Offer } from './withholding.ts';

export interface PostOptions extends DeliveryOptions {
  layout?: Layout;
  /** A file that remembers acknowledgements, so that a repeat is skipped. */
  stateFile?: string;
  /** Reads a live source again, after a 409. */
  rediscover?: () => Promise<Declaration | Submission>;
  /** Told of all that is withheld, before it is sent. */
  onNotes?: (notes: Note[]) => void;
}

export interface Posted {
  result: PostResult;
  /** As the backend holds it. */
  declaration: Declaration;
}

const sentOf = ({ declaration, withheld }: Offer): Sent => ({ schema_hash: declaration.schema_hash, withheld });

function posterOf({ venue_id, device_id }: Declaration, { url }: PostOptions): Poster {
  return { url: shownUrl(routeUrl(url, ROUTE)), venue_id, device_id };
}

function skipRepeat(first: Offer, last: Acknowledged, options: PostOptions): Posted | undefined {
  const { schema_hash } = first.declaration;
  if (schema_hash !== last.offered_hash && schema_hash !== last.schema_hash) return undefined;
  const offer = schema_hash === last.schema_hash ? first : thinOffer(first, last.refused, options.layout);
  if (offer.declaration.schema_hash !== last.schema_hash) return undefined;
  if (offer !== first) options.onNotes?.(offer.notes);
  const result = postResult('skipped', { ...sentOf(offer), schema_version: last.schema_version });
  return { result, declaration: offer.declaration };
}

function withholdRefused(first: Offer, reply: Reply, refused: Refusal[], options: PostOptions): Offer {
  if (namingNothing(first.declaration, refused).length > 0) {
    const advice = 'It names something that the declaration lacks, so nothing was withheld. Tell its operator.';
    throw refusal(reply, sentOf(first), options.token, advice);
  }
  const offer = thinOffer(first, refused, options.layout, { http_status: reply.status, ...sentOf(first) });
  options.onNotes?.(offer.notes);
  options.onProgress?.(`The backend refused some objects (HTTP ${reply.status}). Declaring again without them.`);
  return offer;
}

/** Runs a step that follows an acknowledgement, whose failure must not read as a failed post. */
export async function afterAcceptance(step: Promise<void>): Promise<void> {
  await step.catch((error: unknown) => {
    if (error instanceof SchemasnapError) error.message = `The backend has accepted the declaration. ${error.message}`;
    throw error;
  });
}

async function pass(given: Declaration | Submission, options: PostOptions): Promise<Posted> {
  const { token, stateFile } = options;
  const first = prepare('declaration' in given ? given : { declaration: given }, options.layout);
  options.onNotes?.(first.notes);
  const poster = posterOf(first.declaration, options);
  const last = stateFile === undefined ? undefined : await recall(stateFile, poster);
  if (last) {
    const skipped = skipRepeat(first, last, options);
    if (skipped) return skipped;
    // The backend may keep this shape even if it answers 409, or not at all. A return to the last one must then be sent.
    await record(stateFile!, poster);
  }

  let offer = first;
  let reply = await deliver(toBody(offer), options);
  const refused = refusalsIn(reply, token);
  if (refused.length > 0) {
    offer = withholdRefused(first, reply, refused, options);
    reply = await deliver(toBody(offer), options);
  }
  const result = acknowledgement(reply, sentOf(offer), token);

  const { declaration } = offer;
  if (stateFile !== undefined) {
    const hashes = { offered_hash: first.declaration.schema_hash, schema_hash: declaration.schema_hash };
    const entry = { ...poster, ...hashes, schema_version: result.schema_version!, refused };
    await afterAcceptance(record(stateFile, poster, entry));
  }
  return { result, declaration };
}

/** Sends a declaration, or what `discover` gave, to a backend. A `PostError` says that it was not accepted, and why. */
export async function post(declaration: Declaration | Submission, options: PostOptions): Promise<Posted> {
  try {
    return await pass(declaration, options);
  } catch (error) {
    if (!(error instanceof PostError) || error.kind !== 'conflict' || !options.rediscover) throw error;
    options.onProgress?.('The backend reports a conflict (HTTP 409). Reading the source again.');
    return pass(await options.rediscover(), options);
  }
}
