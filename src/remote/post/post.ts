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
import { recall, remember, type Poster } from './state.ts';
import { namingNothing, thinOffer, type Offer } from './withholding.ts';

export interface PostOptions extends DeliveryOptions {
  layout?: Layout;
  /** A file that remembers acknowledgements, so that a repeat is skipped. */
  stateFile?: string;
  /** Reads a live source again, after a 409. */
  rediscover?: () => Promise<Submission>;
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

async function skipRepeat(first: Offer, options: PostOptions): Promise<Posted | undefined> {
  if (options.stateFile === undefined) return undefined;
  const last = await recall(options.stateFile, posterOf(first.declaration, options));
  const { schema_hash } = first.declaration;
  if (schema_hash !== last?.offered_hash && schema_hash !== last?.schema_hash) return undefined;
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

async function pass(submission: Submission, options: PostOptions): Promise<Posted> {
  const { token, stateFile } = options;
  const first = prepare(submission, options.layout);
  options.onNotes?.(first.notes);
  const skipped = await skipRepeat(first, options);
  if (skipped) return skipped;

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
    const entry = { ...posterOf(declaration, options), ...hashes, schema_version: result.schema_version!, refused };
    await afterAcceptance(remember(stateFile, entry));
  }
  return { result, declaration };
}

/** Declares a schema to a backend. A `PostError` says that it was not accepted, and why. */
export async function post(submission: Submission, options: PostOptions): Promise<Posted> {
  try {
    return await pass(submission, options);
  } catch (error) {
    if (!(error instanceof PostError) || error.kind !== 'conflict' || !options.rediscover) throw error;
    options.onProgress?.('The backend reports a conflict (HTTP 409). Reading the source again.');
    return pass(await options.rediscover(), options);
  }
}
