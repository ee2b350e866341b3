// Applies ordinary T-SQL to the test server's catalog. What it doesn't understand is an error.
import { readColumnOptions, readIndex, readTableParts, skipStorage } from './tables.js';
import { tokenize, Tokens, unquote } from './tokens.js';
import { readType } from './types.js';
import { readView } from './views.js';

const ENDS = [';', 'CREATE', 'ALTER', 'DROP', 'EXEC', 'GRANT', 'DENY', 'INSERT'];

export const batchesOf = (script) => script.split(/^\s*GO\s*$/im).filter((batch) => tokenize(batch).length > 0);

const remove = (items, item) => items.splice(items.indexOf(item), 1);

function alterTable(tokens, catalog) {
  const table = catalog.object(tokens.qualifiedName());
  tokens.take('WITH CHECK', 'WITH NOCHECK');
  if (tokens.take('ADD')) return readTableParts(tokens, catalog, table);
  if (tokens.take('DROP COLUMN')) return remove(table.columns, catalog.find(table.columns, tokens.name()));
  if (tokens.take('ALTER COLUMN')) {
    const column = catalog.find(table.columns, tokens.name());
    Object.assign(column, { type: readType(tokens, catalog), nullable: true });
    return readColumnOptions(tokens, catalog, table, column);
  }
  const action = tokens.expect('DROP CONSTRAINT', 'CHECK CONSTRAINT', 'NOCHECK CONSTRAINT');
  const key = catalog.find([...table.indexes, ...table.foreignKeys], tokens.name());
  if (action === 'DROP CONSTRAINT') remove(key.target ? table.foreignKeys : table.indexes, key);
  else key.disabled = action === 'NOCHECK CONSTRAINT';
}

/** `name ON table` */
function findIndex(tokens, catalog) {
  const name = tokens.name();
  tokens.expect('ON');
  const { indexes } = catalog.object(tokens.qualifiedName());
  return [indexes, catalog.find(indexes, name)];
}

function execute(tokens, catalog) {
  const procedure = tokens.qualifiedName()[1];
  const args = tokens.list(() => unquote(tokens.until(',', ...ENDS).at(-1)));
  if (procedure === 'sp_addrolemember' && args[0] === 'db_datareader') {
    catalog.permissions.push({ state: 'G', permission: 'SELECT', user: args[1] });
  } else if (procedure === 'sp_MS_marksystemobject') {
    catalog.object(new Tokens(tokenize(args[0])).qualifiedName()).isShipped = true;
  } else if (procedure === 'sp_addextendedproperty') {
    const [name, value, , schema, , table, , column] = args;
    const object = catalog.object([schema, table]);
    object.properties.push({ name, value, columnId: column ? catalog.find(object.columns, column).id : 0 });
  } else tokens.fail();
}

function permit(state, tokens, catalog) {
  const permissions = tokens.list(() => tokens.until(',', 'ON', 'TO').join(' ').toUpperCase());
  const scope = {};
  if (tokens.take('ON SCHEMA ::')) scope.schema = catalog.schema(tokens.name());
  else if (tokens.take('ON OBJECT ::', 'ON')) scope.object = catalog.object(tokens.qualifiedName());
  tokens.expect('TO');
  const user = tokens.name();
  catalog.permissions.push(...permissions.map((permission) => ({ state, permission, user, ...scope })));
}

const STATEMENTS = {
  ';': () => {},
  'CREATE SCHEMA': (tokens, { schemas }) => schemas.push({ name: tokens.name(), id: schemas.length + 1 }),
  'CREATE TYPE': (tokens, catalog) => {
    const name = tokens.qualifiedName()[1];
    const isClr = tokens.expect('FROM', 'EXTERNAL NAME') !== 'FROM' && tokens.qualifiedName();
    const base = isClr
      ? { system_type_id: 240, max_length: -1, since: 9, is_assembly_type: true }
      : readType(tokens, catalog);
    const nullable = tokens.take('NOT NULL', 'NULL') !== 'NOT NULL';
    catalog.aliases.push({ ...base, name, nullable, user_type_id: 257 + catalog.aliases.length });
  },
  'CREATE TABLE': (tokens, catalog) => {
    const table = catalog.addObject(tokens.qualifiedName(), 'U ');
    tokens.expect('(');
    readTableParts(tokens, catalog, table);
    tokens.expect(')');
    skipStorage(tokens);
  },
  'CREATE VIEW': readView,
  CREATE: (tokens, catalog) => readIndex(tokens, catalog, ENDS),
  'ALTER TABLE': alterTable,
  'ALTER INDEX': (tokens, catalog) => {
    const [, index] = findIndex(tokens, catalog);
    index.disabled = tokens.expect('DISABLE', 'REBUILD') === 'DISABLE';
  },
  'DROP INDEX': (tokens, catalog) => remove(...findIndex(tokens, catalog)),
  DROP: (tokens, catalog) => {
    tokens.expect('TABLE', 'VIEW');
    remove(catalog.objects, catalog.object(tokens.qualifiedName()));
  },
  EXEC: execute,
  GRANT: (tokens, catalog) => permit('G', tokens, catalog),
  DENY: (tokens, catalog) => permit('D', tokens, catalog),
  INSERT: (tokens) => tokens.until(...ENDS),
};

export function applyDdl(catalog, script) {
  for (const batch of batchesOf(script)) {
    const tokens = new Tokens(tokenize(batch));
    for (let isFirst = true; !tokens.done; isFirst = false) {
      // As on a real server, these begin their batch.
      if (!isFirst && tokens.sees('CREATE VIEW', 'CREATE SCHEMA'))
        throw new Error('Put GO before CREATE VIEW or SCHEMA.');
      STATEMENTS[tokens.expect(...Object.keys(STATEMENTS))](tokens, catalog);
    }
  }
}
