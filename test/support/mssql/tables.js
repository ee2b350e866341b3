// The columns, constraints and indexes of CREATE TABLE, ALTER TABLE and CREATE INDEX.
import { isText } from './tokens.js';
import { inferColumn, readType } from './types.js';

const CONSTRAINT_STARTS = ['CONSTRAINT', 'PRIMARY KEY', 'UNIQUE', 'FOREIGN KEY', 'REFERENCES', 'CHECK', 'DEFAULT'];

/** `WITH (…) ON [PRIMARY]`. Gives the options' tokens. */
export function skipStorage(tokens) {
  const options = tokens.take('WITH') ? tokens.group() : [];
  while (tokens.take('ON', 'TEXTIMAGE_ON')) tokens.next();
  return options;
}

/** SQL Server stores a default in parentheses, and a number in a second pair. */
function readDefault(tokens) {
  const sign = tokens.take('-') ?? '';
  const parts = tokens.sees('(') ? tokens.group() : [sign + tokens.next()];
  if (tokens.sees('(')) parts.push('(', ...tokens.group(), ')');
  const text = parts.map((part) => (isText(part) || part === 'NULL' ? part : part.toLowerCase())).join('');
  return /^-?[\d.]+$/.test(text) ? `((${text}))` : `(${text})`;
}

function readForeignKey(tokens, catalog, table, name, columns) {
  const target = catalog.object(tokens.qualifiedName());
  const referenced = tokens.sees('(') ? tokens.names() : undefined;
  while (tokens.take('ON DELETE', 'ON UPDATE')) tokens.expect('NO ACTION', 'CASCADE', 'SET NULL', 'SET DEFAULT');
  tokens.take('NOT FOR REPLICATION');
  table.foreignKeys.push({
    id: catalog.newId(),
    ...catalog.constraintName(name, 'FK', table),
    columns,
    target,
    referenced,
  });
}

/** Keys name their columns, which may be declared after them. `column` is the one that the constraint follows. */
function readConstraint(tokens, catalog, table, column) {
  const name = tokens.take('CONSTRAINT') && tokens.name();
  const kind = tokens.expect(...CONSTRAINT_STARTS);
  if (kind === 'CHECK') return tokens.group();
  if (kind === 'DEFAULT') {
    const definition = readDefault(tokens);
    (tokens.take('FOR') ? catalog.find(table.columns, tokens.name()) : column).default = definition;
    return;
  }
  const layout = tokens.take('CLUSTERED', 'NONCLUSTERED');
  const columns = tokens.sees('(') ? tokens.names() : [column.name];
  if (kind === 'REFERENCES' || tokens.take('REFERENCES')) return readForeignKey(tokens, catalog, table, name, columns);
  skipStorage(tokens);
  const constraint = kind === 'UNIQUE' ? 'UQ' : 'PK';
  const isClustered = layout ? layout === 'CLUSTERED' : constraint === 'PK';
  table.indexes.push({
    ...catalog.constraintName(name, constraint, table),
    constraint,
    unique: true,
    isClustered,
    columns,
  });
}

export function readColumnOptions(tokens, catalog, table, column) {
  for (;;) {
    if (tokens.take('NOT NULL')) column.nullable = false;
    else if (tokens.take('NULL')) column.nullable = true;
    else if (tokens.take('HIDDEN')) column.hidden = true;
    else if (tokens.take('COLLATE', 'GENERATED ALWAYS AS ROW')) tokens.next();
    else if (tokens.take('IDENTITY')) {
      Object.assign(column, { identity: true, nullable: false });
      if (tokens.sees('(')) tokens.group();
    } else if (tokens.sees(...CONSTRAINT_STARTS)) readConstraint(tokens, catalog, table, column);
    else if (!tokens.take('PERSISTED', 'ROWGUIDCOL', 'SPARSE')) return;
  }
}

function readColumn(tokens, catalog, table) {
  const column = catalog.addColumn(table, { name: tokens.name() });
  if (tokens.take('AS')) {
    const findColumn = (_, name) => table.columns.find((each) => catalog.isSame(each.name, name));
    const expression = tokens.until(',', ';', 'PERSISTED');
    Object.assign(column, inferColumn(expression, findColumn, catalog), { computed: true });
  } else {
    column.type = readType(tokens, catalog);
    column.nullable = column.type.nullable ?? !['timestamp', 'sysname'].includes(column.type.name);
  }
  readColumnOptions(tokens, catalog, table, column);
}

/** The list inside CREATE TABLE's parentheses, or after ALTER TABLE's ADD. */
export function readTableParts(tokens, catalog, table) {
  tokens.list(() => {
    if (tokens.take('PERIOD FOR SYSTEM_TIME')) tokens.group();
    else if (tokens.sees(...CONSTRAINT_STARTS)) readConstraint(tokens, catalog, table);
    else readColumn(tokens, catalog, table);
  });
  for (const name of table.indexes.find(({ constraint }) => constraint === 'PK')?.columns ?? [])
    catalog.find(table.columns, name).nullable = false;
}

/** What follows CREATE. */
export function readIndex(tokens, catalog, endsOfStatement) {
  const unique = Boolean(tokens.take('UNIQUE'));
  const isClustered = tokens.take('CLUSTERED', 'NONCLUSTERED') === 'CLUSTERED';
  const kind = tokens.take('COLUMNSTORE', 'PRIMARY XML', 'SPATIAL');
  tokens.expect('INDEX');
  const name = tokens.name();
  tokens.expect('ON');
  const table = catalog.object(tokens.qualifiedName());
  const listed = tokens.sees('(') ? tokens.names() : table.columns.map((column) => column.name);
  const included = tokens.take('INCLUDE') ? tokens.names() : [];
  const filter = tokens.take('WHERE') && tokens.until('WITH', ...endsOfStatement).join(' ');
  if (filter && catalog.majorVersion < 10) tokens.fail();
  const hypothetical = skipStorage(tokens).includes('STATISTICS_ONLY');
  const keys = kind ? { columns: [], included: listed } : { columns: listed, included };
  table.indexes.push({ name, unique, isClustered, kind, filter, hypothetical, ...keys });
}
