import { errorMessage, SchemasnapError } from '../../common/errors.ts';
import { readCatalog } from '../postgresql/catalog.ts';
import type { RawSchema } from '../types.ts';
import { EmbeddedServer } from './embedded.ts';
import { placeOf, ScriptFault } from './fault.ts';
import { planScript } from './plan.ts';
import { Session } from './session.ts';
import { tablespaceStandIns } from './stand-ins.ts';
import { readScript } from './text.ts';

const MISSING_EXTENSION = 'An extension is not loaded, because the embedded PostgreSQL lacks it';

function unreadable(error: unknown): SchemasnapError {
  const message = `It loads, but the embedded server can't read the result: ${errorMessage(error)}. Load it into a PostgreSQL server and use that as the source.`;
  return new SchemasnapError('input', 'invalid-script', message);
}

async function loadText(text: string, schema?: string): Promise<RawSchema> {
  const steps = planScript(text);
  const code = steps.flatMap(({ action, sql }) => (action === 'run' ? sql : [])).join(';\n');
  const server = await EmbeddedServer.start(code);
  // A word in a comment may pass for a tablespace's name, so these may fail.
  for (const sql of tablespaceStandIns(code)) await server.run(sql);

  const session = new Session(server);
  for (const step of steps) await session.take(step);
  session.end();

  await server.run('RESET SESSION AUTHORIZATION; RESET ROLE; RESET ALL');
  const raw = await readCatalog(
    (sql) => server.db.exec(sql).catch((error: unknown) => Promise.reject(unreadable(error))),
    schema,
  );
  raw.notes.push(...session.missingExtensions.map((subject) => ({ reason: MISSING_EXTENSION, subject })));
  return raw;
}

/** Loads a script into a new embedded server, and reads its catalog. It blocks the thread, maybe for ever. */
export async function loadScript(path: string, schema?: string): Promise<RawSchema> {
  const text = await readScript(path);
  try {
    return await loadText(text, schema);
  } catch (error) {
    if (error instanceof SchemasnapError) error.message = `${path}: ${error.message}`;
    if (!(error instanceof ScriptFault)) throw error;
    throw new SchemasnapError('input', 'invalid-script', `${path}: ${placeOf(text, error.offset)}: ${error.message}`);
  }
}
