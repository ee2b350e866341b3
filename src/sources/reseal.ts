import { applyEdits, modify } from 'jsonc-parser';
import { about, SchemasnapError } from '../common/errors.ts';
import { seal } from '../declaration/canonical.ts';
import { writeFileAtomically } from '../files/write.ts';
import { loadOpenSource, openSource, type LoadedSource } from './load.ts';
import type { SourceOptions } from './types.ts';

/** Sets a file's `schema_hash`, and touches nothing else in its text. It is saved as plain UTF-8, as a backend takes it. */
export async function reseal(file: string, { layout }: SourceOptions): Promise<LoadedSource> {
  const source = await openSource(file);
  if (source.origin !== 'declaration' || source.location === '-') {
    throw new SchemasnapError(
      'input',
      'usage',
      `${source.label}: Only a declaration file can be resealed in place. Use "schemasnap discover -o FILE".`,
    );
  }
  const loaded = await loadOpenSource(source, {});
  const declaration = about(source.label, () => seal(loaded.declaration, layout));
  if (declaration.schema_hash !== loaded.declaration.schema_hash) {
    const { text } = source.json!;
    await writeFileAtomically(
      source.location,
      applyEdits(text, modify(text, ['schema_hash'], declaration.schema_hash, {})),
    );
  }
  return { ...loaded, declaration };
}
