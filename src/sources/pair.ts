import { SchemasnapError } from '../common/errors.ts';
import { withoutTables } from '../declaration/withhold.ts';
import { loadOpenSource, openSource, type LoadedSource, type OpenSource } from './load.ts';
import type { SourceOptions } from './types.ts';

function withoutViews(side: LoadedSource): LoadedSource {
  const views = side.declaration.tables.filter(({ kind }) => kind === 'view');
  const { tables } = withoutTables(side.declaration.tables, views);
  const notes = views.map(({ name }) => ({
    reason: 'Not compared, because a catalog snapshot has no views',
    subject: name,
  }));
  return { ...side, declaration: { ...side.declaration, tables }, notes: [...side.notes, ...notes] };
}

/**
 * Loads the two sides of a diff. One that is not a declaration borrows from the other what a database can't tell,
 * so that an untouched till doesn't look broken beside the declaration that its agent sent.
 */
export async function loadPair(
  oldSource: string,
  newSource: string,
  options: SourceOptions = {},
): Promise<[old: LoadedSource, next: LoadedSource]> {
  if (oldSource === '-' && newSource === '-') {
    throw new SchemasnapError(
      'input',
      'usage',
      'Only one side can come from standard input. Save the other to a file.',
    );
  }
  const [old, next] = [await openSource(oldSource), await openSource(newSource)];
  // The identity flags describe a database. On a declaration they would hide the very change that they state.
  const optionsFor = ({ origin }: OpenSource): SourceOptions =>
    origin === 'declaration' ? { include: options.include, exclude: options.exclude } : options;

  const newLends = old.origin !== 'declaration' && next.origin === 'declaration';
  const [first, second] = newLends ? [next, old] : [old, next];
  const lender = await loadOpenSource(first, optionsFor(first));
  // A filter may go by a name that only the declaration knows, so the tables that it drops must still lend theirs.
  const isFiltered = first.origin === 'declaration' && Boolean(options.include?.length || options.exclude?.length);
  const { declaration } = isFiltered ? await loadOpenSource(first, {}) : lender;
  const borrower = await loadOpenSource(second, optionsFor(second), declaration);

  const sides = newLends ? ([borrower, lender] as const) : ([lender, borrower] as const);
  return sides.some(({ origin }) => origin === 'snapshot')
    ? [withoutViews(sides[0]), withoutViews(sides[1])]
    : [...sides];
}
