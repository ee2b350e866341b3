import { join } from 'node:path';
import { SchemasnapError } from '../common/errors.ts';
import { canonicalize, sha256 } from '../declaration/canonical.ts';
import { firstDifference, type ByteDifference } from '../declaration/explain/difference.ts';
import { ASK_FOR_BYTES, explain, type Explanation } from '../declaration/explain/explain.ts';
import type { Layout } from '../declaration/layout.ts';
import { readVector, vectorNames, type Vector } from './folder.ts';
import { runProducer, type Product } from './producer.ts';
import { readSums } from './sums.ts';

export const PRODUCER_TIMEOUT_SECONDS = 60;

const ALTERED_PIN =
  "The .canonical file doesn't have the expected digest. Restore it: an editor or a checkout may have altered it.";
const ODD_PIN =
  'Your program agrees with schemasnap, and the vector does not. "The producer" below is whatever made the vector.';
const PRINT_BYTES =
  'Have the producer print its canonical bytes instead of their digest, to see the first that differs.';

export interface VectorResult extends Explanation {
  name: string;
  file: string;
  passed: boolean;
  expected?: string;
  actual?: string;
  difference?: ByteDifference;
}

export interface VectorOptions {
  layout?: Layout;
  /** Another program to check, as a command line. */
  producer?: string;
  timeoutSeconds?: number;
  /** Expect what `layout` gives instead of what is pinned. */
  repin?: boolean;
  onProgress?: (activity: string) => void;
}

type Outcome = Omit<VectorResult, 'name' | 'file'>;

function judge(
  vector: Vector,
  { layout = [], producer, timeoutSeconds = PRODUCER_TIMEOUT_SECONDS, repin }: VectorOptions,
): Outcome {
  const bytes = canonicalize(vector.declaration, layout);
  const ours = { digest: sha256([bytes]), bytes };
  const pinned: Product = repin ? ours : vector;
  const product = producer === undefined ? ours : runProducer(producer, vector.text, timeoutSeconds);
  const digests = { expected: pinned.digest, actual: product.digest };
  const isPinSound = !pinned.bytes || sha256([pinned.bytes]) === pinned.digest;
  if (isPinSound && product.digest === pinned.digest)
    return { passed: true, ...digests, explained_by: null, explanation: [] };

  const rightBytes = pinned.bytes ?? (ours.digest === pinned.digest ? ours.bytes : undefined);
  const difference = rightBytes && product.bytes && firstDifference(rightBytes, product.bytes);
  const failure = { passed: false, ...digests, difference };
  if (!isPinSound) return { ...failure, explained_by: null, explanation: [ALTERED_PIN] };

  // Whichever of the two departs from our own digest is the one to explain.
  const isPinOdd = product.digest === ours.digest;
  const { digest } = isPinOdd ? pinned : product;
  const { explained_by, explanation } = explain({ shape: vector.declaration, digest }, layout);
  if (isPinOdd && producer !== undefined) explanation.unshift(ODD_PIN);
  const nextStep = difference ? [] : isPinOdd ? ASK_FOR_BYTES : PRINT_BYTES;
  return {
    ...failure,
    explained_by,
    explanation: explanation.flatMap((line) => (line === ASK_FOR_BYTES ? nextStep : line)),
  };
}

/** Checks each vector in a folder, against our encoder or against another program. */
export async function checkVectors(folder: string, options: VectorOptions = {}): Promise<VectorResult[]> {
  if (options.producer?.trim() === '')
    throw new SchemasnapError('input', 'usage', 'The producer is empty. Give the command line of your program.');
  const sums = await readSums(folder);
  const results: VectorResult[] = [];
  for (const name of vectorNames(folder, sums)) {
    options.onProgress?.(`Checking ${name}`);
    const file = join(folder, `${name}.json`);
    try {
      results.push({ name, file, ...judge(await readVector(folder, name, sums), options) });
    } catch (error) {
      if (!(error instanceof SchemasnapError)) throw error;
      results.push({ name, file, passed: false, explained_by: null, explanation: [error.message] });
    }
  }
  if (results.length > 0) return results;
  throw new SchemasnapError(
    'rejected',
    'no-vectors',
    `${folder} has no vectors. A vector is a declaration named NAME.json; "schemasnap vectors add" pins one.`,
  );
}
