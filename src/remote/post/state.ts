import { existsSync } from 'node:fs';
import { about, SchemasnapError } from '../../common/errors.ts';
import { isRecord, parseJson } from '../../common/json.ts';
import type { Refusal } from '../../declaration/withhold.ts';
import { readText } from '../../files/read.ts';
import { writeFileAtomically } from '../../files/write.ts';
import { validate as matchesSchema } from '../../generated/post-state.js';

const FORMAT_VERSION = 1;

export interface Poster {
  url: string;
  venue_id: string;
  device_id: string;
}

/** An entry of `schemas/post-state.schema.json`. */
export interface Acknowledged extends Poster {
  offered_hash: string;
  schema_hash: string;
  schema_version: number;
  refused: Refusal[];
}

const isSamePoster = (a: Poster, b: Poster): boolean =>
  a.url === b.url && a.venue_id === b.venue_id && a.device_id === b.device_id;

function parseState(text: string): Acknowledged[] {
  if (text.trim() === '') return [];
  const value = parseJson(text);
  if (matchesSchema(value)) return (value as { posts: Acknowledged[] }).posts;
  const isNewer = isRecord(value) && Number(value.format_version) > FORMAT_VERSION && 'posts' in value;
  throw new SchemasnapError(
    'input',
    'invalid-state',
    isNewer
      ? 'A newer schemasnap wrote this state file. Upgrade, or give --state another file.'
      : 'This is not a state file, so it is left as it is. Give --state another file.',
  );
}

async function readState(path: string): Promise<Acknowledged[]> {
  if (path === '' || path === '-') throw new SchemasnapError('input', 'usage', '--state takes the path of a file.');
  if (!existsSync(path)) return [];
  const text = await readText(path);
  return about(path, () => parseState(text));
}

export async function recall(path: string, poster: Poster): Promise<Acknowledged | undefined> {
  return (await readState(path)).find((entry) => isSamePoster(entry, poster));
}

/**
 * Replaces a poster's entry with `latest`, or with nothing. It reads the file afresh: another run may have added to
 * it while this one waited for the backend.
 */
export async function record(path: string, poster: Poster, latest?: Acknowledged): Promise<void> {
  const posts = (await readState(path)).filter((entry) => !isSamePoster(entry, poster)).concat(latest ?? []);
  await writeFileAtomically(path, `${JSON.stringify({ format_version: FORMAT_VERSION, posts }, null, 2)}\n`);
}
