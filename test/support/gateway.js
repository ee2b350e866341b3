// Stands in for PostgREST: it runs real functions on a real database, and fails as PostgREST's Error.hs does.
import pg from 'pg';
import { answer, scriptedServer } from './scripted-server.js';

/** A `run_query` as strict as any that is deployed. */
export const RUN_QUERY = String.raw`
  CREATE FUNCTION public.run_query(query_text text) RETURNS json LANGUAGE plpgsql AS $$
  DECLARE result json;
  BEGIN
    IF query_text !~* '^(with|select)' OR query_text ~* ';|--|/\*|\m(update|delete|create|comment|replace|call)\M' THEN
      RAISE 'Only a plain SELECT may run.';
    END IF;
    EXECUTE 'SELECT json_agg(t) FROM (' || query_text || ') t' INTO result;
    RETURN result;
  END $$`;

const STATUSES = { 25006: 405, 42501: 403, 42883: 404, '42P01': 404, P0001: 400 };

function statusOf(code) {
  if (code.startsWith('PT')) return Number(code.slice(2));
  return STATUSES[code] ?? (/^(08|53)/.test(code) ? 503 : /^(25|40|5|P0|XX)/.test(code) ? 500 : 400);
}

function noSuchFunction(name, parameter, others) {
  return answer(404, {
    code: 'PGRST202',
    message: `Could not find the function public.${name}(${parameter}) in the schema cache`,
    details: null,
    hint: others.length > 0 ? `Perhaps you meant to call the function public.${name}(${others[0].parameter})` : null,
  });
}

async function call(client, name, [[parameter, value]], { role, hidden }) {
  const { rows: found } = await client.query(
    `SELECT proargnames[1] AS parameter FROM pg_proc WHERE proname = $1 AND pronamespace = 'public'::regnamespace`,
    [hidden.includes(name) ? '' : name],
  );
  if (!found.some((each) => each.parameter === parameter)) return noSuchFunction(name, parameter, found);
  try {
    await client.query(`BEGIN READ ONLY; SET LOCAL search_path = public; ${role ? `SET LOCAL ROLE ${role}` : ''}`);
    const { rows } = await client.query(`SELECT public.${name}(${parameter} => $1)::text AS body`, [value]);
    return answer(200, rows[0].body ?? 'null');
  } catch ({ code, message, detail = null, hint = null }) {
    return answer(statusOf(code), { code, message, details: detail, hint });
  } finally {
    await client.query('ROLLBACK');
  }
}

/** Serves `POST /rpc/NAME` for the functions of `public` but those that are `hidden`, as `role` if given. */
export function startGateway(databaseUrl, { role, hidden = [] } = {}) {
  return scriptedServer([
    async (request, response) => {
      const client = new pg.Client({ connectionString: databaseUrl });
      await client.connect();
      const step = await call(client, request.url.split('/rpc/')[1], Object.entries(request.json), { role, hidden });
      await client.end();
      step(request, response);
    },
  ]);
}
