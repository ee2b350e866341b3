import { Tokens, unquote } from './tokens.js';
import { inferColumn } from './types.js';

const JOINS = ['LEFT', 'RIGHT', 'FULL', 'INNER', 'CROSS', 'JOIN', ','];
const CLAUSES = ['WHERE', 'GROUP', 'ORDER', 'UNION'];

function readSources(tokens, catalog) {
  const sources = [];
  for (let join = tokens.take('FROM'); join; join = tokens.take(...JOINS)) {
    tokens.take('OUTER JOIN', 'JOIN');
    const { name, columns } = catalog.object(tokens.qualifiedName());
    const hasAlias = tokens.take('AS') || !(tokens.done || tokens.sees('ON', ...JOINS, ...CLAUSES));
    if (join === 'RIGHT' || join === 'FULL') for (const source of sources) source.isOptional = true;
    sources.push({ name: hasAlias ? tokens.name() : name, columns, isOptional: join === 'LEFT' || join === 'FULL' });
    tokens.until(...JOINS, ...CLAUSES);
  }
  return sources.flatMap(({ name: source, columns, isOptional }) =>
    columns.map(({ name, type, nullable }) => ({ source, name, type, nullable: nullable || isOptional })),
  );
}

/** What follows CREATE VIEW: one SELECT over tables and views. */
export function readView(tokens, catalog) {
  const view = catalog.addObject(tokens.qualifiedName(), 'V ');
  const names = tokens.sees('(') ? tokens.names() : [];
  tokens.take('WITH SCHEMABINDING');
  tokens.expect('AS');
  const select = new Tokens(tokens.sees('(') ? tokens.group() : tokens.until(';'));
  select.expect('SELECT DISTINCT', 'SELECT');
  if (select.take('TOP')) select.next();
  const items = select.list(() => select.until(',', 'FROM'));
  const available = readSources(select, catalog);
  const from = (source) => available.filter((column) => !source || catalog.isSame(column.source, source));
  const findColumn = (source, name) => from(source).find((column) => catalog.isSame(column.name, name));

  const columns = items.flatMap((item) => {
    if (item.at(-1) === '*') return from(item.length > 1 && unquote(item[0]));
    const expression = item.at(-2)?.toUpperCase() === 'AS' ? item.slice(0, -2) : item;
    return { name: unquote(item.at(-1)), ...inferColumn(expression, findColumn, catalog) };
  });
  columns.forEach(({ name, type, nullable }, index) =>
    catalog.addColumn(view, { name: names[index] ?? name, type, nullable }),
  );
}
