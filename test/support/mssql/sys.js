// A catalog as one user sees it: SQLite with `sys` attached. Each view has some of the columns that Microsoft
// documents for it, with their types. A number after a type is the first major version that has the column.
import { DatabaseSync } from 'node:sqlite';
import { accessOf } from './permissions.js';
import { unquote } from './tokens.js';
import { SYSTEM_TYPES } from './types.js';

const OBJECT = 'name sysname, object_id int, schema_id int, parent_object_id int, type char(2), is_ms_shipped bit';
const SIZE = 'system_type_id tinyint, user_type_id int, max_length smallint, precision tinyint, scale tinyint';
const VIEWS = {
  databases: 'name sysname, database_id int',
  schemas: 'name sysname, schema_id int',
  types: `name sysname, ${SIZE}, is_user_defined bit, is_assembly_type bit, is_table_type bit 10`,
  objects: OBJECT,
  columns: `object_id int, name sysname, column_id int, ${SIZE}, is_nullable bit, is_identity bit, is_computed bit, is_hidden bit 13`,
  default_constraints: `${OBJECT}, parent_column_id int, definition nvarchar`,
  extended_properties: 'class tinyint, major_id int, minor_id int, name sysname, value sql_variant',
  indexes: `object_id int, name sysname, index_id int, is_unique bit, is_primary_key bit, is_unique_constraint bit,
    is_disabled bit, is_hypothetical bit, has_filter bit 10, filter_definition nvarchar 10`,
  index_columns: 'object_id int, index_id int, column_id int, key_ordinal tinyint, is_included_column bit',
  key_constraints: `${OBJECT}, unique_index_id int, is_system_named bit`,
  foreign_keys: `${OBJECT}, referenced_object_id int, is_disabled bit, is_system_named bit`,
  foreign_key_columns: `constraint_object_id int, constraint_column_id int, parent_object_id int, parent_column_id int,
    referenced_object_id int, referenced_column_id int`,
  database_permissions:
    'class tinyint, major_id int, minor_id int, grantee_principal_id int, permission_name nvarchar, state char(1)',
};

/** Creates the views, and gives a function for each that adds a row. */
function createViews(db, majorVersion) {
  db.exec("ATTACH ':memory:' AS sys; PRAGMA reverse_unordered_selects = ON");
  const adders = Object.entries(VIEWS).map(([view, definition]) => {
    const columns = definition
      .split(',')
      .map((column) => column.trim().split(' '))
      .filter(([, , since = 0]) => since <= majorVersion);
    // SQL Server ignores trailing spaces when it compares.
    db.exec(`CREATE TABLE sys.${view} (${columns.map(([name, type]) => `${name} ${type} COLLATE RTRIM`).join()})`);
    const insert = db.prepare(`INSERT INTO sys.${view} VALUES (${columns.map(() => '?').join()})`);
    const valueOf = (value, type) => (type === 'bit' ? Number(Boolean(value)) : (value ?? null));
    return [view, (row) => insert.run(...columns.map(([name, type]) => valueOf(row[name], type)))];
  });
  return Object.fromEntries(adders);
}

function addIndexes(add, catalog, table, constraintRow, showsDefinitions) {
  const object_id = table.id;
  const clustered = table.indexes.find(({ isClustered }) => isClustered);
  if (!clustered && table.type === 'U ') add.indexes({ object_id, index_id: 0 });
  table.indexes.forEach((index, position) => {
    const { name, constraint, columns, included = [] } = index;
    const index_id = index === clustered ? 1 : position + 2;
    add.indexes({
      object_id,
      index_id,
      name,
      is_unique: index.unique,
      is_primary_key: constraint === 'PK',
      is_unique_constraint: constraint === 'UQ',
      is_disabled: index.disabled,
      is_hypothetical: index.hypothetical,
      has_filter: index.filter,
      filter_definition: showsDefinitions ? index.filter : null,
    });
    [...columns, ...included].forEach((column, at) => {
      const key_ordinal = at < columns.length ? at + 1 : 0;
      const column_id = catalog.find(table.columns, column).id;
      add.index_columns({ object_id, index_id, column_id, key_ordinal, is_included_column: !key_ordinal });
    });
    if (constraint) add.key_constraints({ ...constraintRow(constraint, index), unique_index_id: index_id });
  });
}

function addForeignKeys(add, catalog, table, constraintRow) {
  for (const key of table.foreignKeys) {
    const { id, columns, target } = key;
    const referenced = key.referenced ?? target.indexes.find(({ constraint }) => constraint === 'PK').columns;
    add.foreign_keys({ ...constraintRow('F ', key), referenced_object_id: target.id, is_disabled: key.disabled });
    columns.forEach((column, at) =>
      add.foreign_key_columns({
        constraint_object_id: id,
        constraint_column_id: at + 1,
        parent_object_id: table.id,
        parent_column_id: catalog.find(table.columns, column).id,
        referenced_object_id: target.id,
        referenced_column_id: catalog.find(target.columns, referenced[at]).id,
      }),
    );
  }
}

function addObject(add, catalog, object, showsDefinitions) {
  const { id: object_id, schema } = object;
  const constraintRow = (type, { id = catalog.newId(), name, isSystemNamed }) => {
    const row = { name, object_id: id, schema_id: schema.id, parent_object_id: object_id, type };
    add.objects(row);
    return { ...row, is_system_named: isSystemNamed };
  };
  add.objects({ ...object, object_id, schema_id: schema.id, parent_object_id: 0, is_ms_shipped: object.isShipped });
  for (const column of object.columns) {
    add.columns({
      ...column.type,
      object_id,
      name: column.name,
      column_id: column.id,
      is_nullable: column.nullable,
      is_identity: column.identity,
      is_computed: column.computed,
      is_hidden: column.hidden,
    });
    if (!column.default) continue;
    add.default_constraints({
      ...constraintRow('D ', catalog.constraintName(undefined, 'DF', object)),
      parent_column_id: column.id,
      definition: showsDefinitions ? column.default : null,
    });
  }
  for (const { name, value, columnId } of object.properties)
    add.extended_properties({ class: 1, major_id: object_id, minor_id: columnId, name, value });
  addIndexes(add, catalog, object, constraintRow, showsDefinitions);
  addForeignKeys(add, catalog, object, constraintRow);
}

function defineFunctions(db, catalog, { user, database, principals }, access) {
  const hidden = new Set(
    catalog.objects.flatMap(({ id, columns }) => columns.filter((each) => each.hidden).map(({ name }) => id + name)),
  );
  const functions = {
    SERVERPROPERTY: (name) => (name === 'ProductVersion' ? `${catalog.majorVersion}.0.1000.6` : null),
    DB_NAME: () => database,
    USER_NAME: (id) => (id === undefined ? user : principals[id]),
    DATABASE_PRINCIPAL_ID: () => principals.indexOf(user),
    IS_MEMBER: (role) => (role === 'public' ? 1 : null),
    QUOTENAME: (name) => `[${name.replaceAll(']', ']]')}]`,
    COLUMNPROPERTY: (id, column, property) =>
      property === 'IsHidden' && catalog.majorVersion >= 13 ? Number(hidden.has(id + column)) : null,
    HAS_PERMS_BY_NAME: (name, kind, permission) =>
      kind === 'SCHEMA' ? Number(access.can(permission, { schema: catalog.schema(unquote(name)) })) : null,
  };
  for (const [name, implementation] of Object.entries(functions)) db.function(name, { varargs: true }, implementation);
}

/** `session` has the names of the `user`, of the current `database`, and of all `databases`. */
export function openSys(catalog, session) {
  const db = new DatabaseSync(':memory:');
  const access = accessOf(catalog, session.user);
  const principals = [...new Set(['public', session.user, ...access.permissions.map(({ user }) => user)])];
  defineFunctions(db, catalog, { ...session, principals }, access);
  if (catalog.majorVersion < 9) return db;

  const add = createViews(db, catalog.majorVersion);
  db.exec('BEGIN');
  session.databases.forEach((name, index) => add.databases({ name, database_id: index + 1 }));
  for (const { name, id } of catalog.schemas) add.schemas({ name, schema_id: id });
  for (const type of SYSTEM_TYPES.filter(({ since }) => since <= catalog.majorVersion))
    add.types({ ...type, is_assembly_type: type.system_type_id === 240 });
  // A type is a securable of its own, so the right to read a table doesn't show the aliases that it uses.
  if (access.can('VIEW DEFINITION', { schema: catalog.schema() }))
    for (const alias of catalog.aliases) add.types({ ...alias, is_user_defined: true });
  for (const object of catalog.objects.filter(access.sees))
    addObject(add, catalog, object, access.can('VIEW DEFINITION', { schema: object.schema, object }));
  for (const { state, permission, user, schema, object } of access.permissions) {
    add.database_permissions({
      class: object ? 1 : schema ? 3 : 0,
      major_id: (object ?? schema)?.id ?? 0,
      minor_id: 0,
      grantee_principal_id: principals.indexOf(user),
      permission_name: permission,
      state,
    });
  }
  db.exec('COMMIT');
  return db;
}
