import { decodeText } from '../common/decode.ts';
import { SchemasnapError } from '../common/errors.ts';
import { pointerKeys } from '../common/json-pointer.ts';
import { atPointer } from '../common/json-text.ts';
import { parseJson } from '../common/json.ts';
import type { Note } from '../common/notes.ts';
import type { Declaration } from './types.ts';
import { checkStructure } from './validation/structure.ts';

export interface ParsedDeclaration {
  declaration: Declaration;
  notes: Note[];
}

/** Takes any JSON value that can be hashed, valid or not. `text` lets an error give a line. */
export function toDeclaration(value: unknown, text?: string): ParsedDeclaration {
  const { declaration, faults, unhashable } = checkStructure(value);
  if (unhashable) {
    const place = text === undefined ? '' : atPointer(text, unhashable.path);
    throw new SchemasnapError(
      'input',
      'not-a-declaration',
      `${place}This can't be read as a declaration. ${unhashable.message}`,
    );
  }
  const unknownFields = faults
    .filter(({ code }) => code === 'unknown-field')
    .map(({ path }) => pointerKeys(path).at(-1)!);
  const reason = 'Ignored as unknown fields, which a backend refuses';
  return { declaration, notes: Array.from(new Set(unknownFields), (subject) => ({ reason, subject })) };
}

/** Reads a declaration that can be hashed. Use `validateJson` to learn whether it is also valid. */
export function parseDeclaration(json: string | Uint8Array): Declaration {
  const text = typeof json === 'string' ? json : decodeText(json);
  return toDeclaration(parseJson(text), text).declaration;
}
