// SQL Server silently hides what a login has no permission on, and a thinner declaration would read as dropped tables.
import { SchemasnapError } from '../../common/errors.ts';
import type { Note } from '../../common/notes.ts';
import { quoted, visible } from '../../common/text.ts';
import { listNames, schemaNotFound } from '../selection.ts';
import type { ReadOptions } from '../types.ts';
import type { AccessRows, DenialRow, SchemaRow } from './queries.ts';

const bracketed = (name: string): string => `[${visible(name).replaceAll(']', ']]')}]`;

function findSchema(schemas: readonly SchemaRow[], wanted: string): SchemaRow | undefined {
  const alike = schemas.filter(({ name }) => name.toLowerCase() === wanted.toLowerCase());
  return alike.length === 1 ? alike[0] : alike.find(({ name }) => name === wanted);
}

/** What it takes for the login to see every table of the schema, or `undefined` if it does. */
function missingPermission(schema: SchemaRow, denials: readonly DenialRow[], user: string): string | undefined {
  const hides = (denial: DenialRow): boolean =>
    schema.can_view
      ? denial.class === 1 && denial.permission_name !== 'SELECT'
      : denial.class !== 3 || denial.major_id === schema.schema_id;
  const denied = denials.filter(hides);
  const outranksGrant = denied.find(({ permission_name }) => permission_name !== 'SELECT');
  if (outranksGrant) return `revoke the DENY ${outranksGrant.permission_name} that applies to ${bracketed(user)}.`;
  if (schema.can_view || (schema.can_select && denied.length === 0)) return undefined;
  return `run: GRANT VIEW DEFINITION ON SCHEMA::${bracketed(schema.name)} TO ${bracketed(user)};`;
}

/** The schema to read, provided that the login sees enough of it. */
export function chooseSchema(
  [schemas, denials, [user]]: AccessRows,
  { schema: wanted = 'dbo', partial }: ReadOptions,
  notes: Note[],
): SchemaRow {
  const schema = findSchema(schemas, wanted);
  const others = schemas.filter(({ table_count }) => table_count > 0).map(({ name }) => name);
  if (!schema) throw schemaNotFound(wanted, others);

  const fix = missingPermission(schema, denials, user.name);
  const isEmpty = schema.table_count === 0;
  if (fix && (isEmpty || !partial)) {
    const otherwise = isEmpty
      ? others.length > 0 && `Or choose a schema that it can see with --schema: ${listNames(others)}.`
      : 'Or accept only the tables that it sees, with --partial.';
    const problem = `This login ${isEmpty ? 'sees no' : 'may not see every'} table of the schema ${quoted(schema.name)}.`;
    throw new SchemasnapError(
      'denied',
      'partial-access',
      [`${problem} Have an administrator ${fix}`, otherwise].filter(Boolean).join('\n'),
    );
  }
  if (isEmpty) throw schemaNotFound(wanted, others);
  if (fix)
    notes.push({ reason: 'Tables may be missing, because the login may not see them all', subject: schema.name });
  return schema;
}
