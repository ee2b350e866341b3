import { visit } from 'jsonc-parser';
import { about, SchemasnapError } from '../common/errors.ts';
import { explainSchemaError, schemaErrors } from '../common/json-schema.ts';
import { atPointer, atPosition } from '../common/json-text.ts';
import { parseJson } from '../common/json.ts';
import { didYouMean } from '../common/suggest.ts';
import { quoted } from '../common/text.ts';
import { canonicalSpelling, lowercase, nfc } from '../declaration/names.ts';
import { nameProblem } from '../declaration/validation/text.ts';
import { readText } from '../files/read.ts';
import { validate as matchesSchema } from '../generated/scheme.js';
import type { Scheme } from './types.ts';

export const invalidScheme = (message: string): SchemasnapError =>
  new SchemasnapError('input', 'invalid-scheme', message);

/** `JSON.parse` keeps only the last of two entries with one name, and the first may be the one that withholds. */
function checkRepeats(text: string): void {
  const open: Set<string>[] = [];
  visit(text, {
    onObjectBegin: () => void open.push(new Set()),
    onObjectEnd: () => void open.pop(),
    onObjectProperty(name, _offset, _length, line, character) {
      const seen = open.at(-1)!;
      if (seen.has(name))
        throw invalidScheme(
          `${atPosition({ line: line + 1, column: character + 1 })}${quoted(name)} is here twice. Keep one.`,
        );
      seen.add(name);
    },
  });
}

export async function readScheme(path: string): Promise<Scheme> {
  const text = await readText(path);
  return about(path, () => {
    const value = parseJson(text);
    const [error] = schemaErrors(matchesSchema, value);
    if (!error) {
      checkRepeats(text);
      return value as Scheme;
    }
    const [pointer, advice] = explainSchemaError(error, quoted);
    throw invalidScheme(atPointer(text, pointer) + advice);
  });
}

export const foldCase = (name: string): string => nfc(lowercase(name));

/** Lines a scheme's entries up with source names. An exact spelling wins, and an entry must match just one name. */
export function matchEntries<Entry>(
  entries: Record<string, Entry>,
  sourceNames: readonly string[],
  what: string,
): (Entry | undefined)[] {
  const candidates = Map.groupBy(sourceNames.keys(), (index) => foldCase(sourceNames[index]!));
  const matched: (Entry | undefined)[] = sourceNames.map(() => undefined);
  for (const [key, entry] of Object.entries(entries)) {
    const alike = candidates.get(foldCase(key)) ?? [];
    const exact = alike.filter((index) => sourceNames[index] === key);
    const subject = `The scheme names ${quoted(key)}`;
    if (alike.length === 0)
      throw invalidScheme(
        `${subject}, which is not ${what}.${didYouMean(key, sourceNames) || ' Correct or remove it.'}`,
      );
    if (exact.length === 0 && alike.length > 1)
      throw invalidScheme(`${subject}, but names that differ only in case match it. Spell it exactly.`);
    for (const index of exact.length > 0 ? exact : alike) {
      if (matched[index] !== undefined) throw invalidScheme(`${subject} twice, in different letter case. Keep one.`);
      matched[index] = entry;
    }
  }
  return matched;
}

/** Checks the new names in one scope. `items` are all that the scheme keeps there, renamed or not. */
export function checkNewNames(items: readonly [sourceName: string, newName?: string][], scope: string = ''): void {
  const holders = Map.groupBy(items, ([sourceName, newName]) => newName ?? canonicalSpelling(sourceName));
  for (const item of items) {
    const [sourceName, newName] = item;
    if (newName === undefined) continue;
    const subject = `The scheme gives ${quoted(sourceName)}${scope}`;
    const problem = nameProblem(newName);
    if (problem) throw invalidScheme(`${subject} a bad name. ${problem[1]}`);
    const rival = holders.get(newName)!.find((other) => other !== item);
    if (rival)
      throw invalidScheme(`${subject} the name ${quoted(newName)}, which ${quoted(rival[0])} has too. Rename one.`);
  }
}
