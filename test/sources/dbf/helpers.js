import assert from 'node:assert/strict';
import { join } from 'node:path';
import { SchemasnapError } from '../../../src/common/errors.ts';
import { discover } from '../../../src/sources/load.ts';
import { tempFolder } from '../../support/files.js';

/** Writes `files` and discovers them, or the one at `path` among them. */
export async function discoverFiles(files, { path = '.', ...options } = {}) {
  const { declaration, notes } = await discover(join(tempFolder(files), path), options);
  return {
    hash: declaration.schema_hash,
    declaration,
    tables: Object.fromEntries(declaration.tables.map((table) => [table.name, table])),
    notes: notes.map(({ reason, subject }) => `${reason}: ${subject}`),
  };
}

export function refuses(files, message, options) {
  return assert.rejects(discoverFiles(files, options), (error) => {
    assert.ok(error instanceof SchemasnapError, error);
    assert.equal(error.kind, 'input');
    assert.match(error.message, message);
    return true;
  });
}

export const keysOf = ({ primary_key, unique_keys, foreign_keys, indexes }) => ({
  primary_key,
  unique_keys,
  foreign_keys,
  indexes,
});

export const columnNames = (table) => table.columns.map(({ name }) => name);

export const without = (files, ...names) =>
  Object.fromEntries(Object.entries(files).filter(([name]) => !names.includes(name)));
