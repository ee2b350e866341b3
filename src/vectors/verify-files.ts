import { about } from '../common/errors.ts';
import { locatePointers, type Position } from '../common/json-text.ts';
import { parseJson } from '../common/json.ts';
import type { Note } from '../common/notes.ts';
import { claimsOf, explainsAll } from '../declaration/explain/search.ts';
import { toDeclaration } from '../declaration/parse.ts';
import type { Declaration } from '../declaration/types.ts';
import {
  findCommonLayout,
  verify,
  type CommonLayout,
  type Verification,
  type VerifyOptions,
} from '../declaration/verify.ts';
import { readText } from '../files/read.ts';

export interface FileVerification extends Verification {
  file: string;
  /** Where a mismatched `schema_hash` is in the file. */
  position?: Position;
}

/** Verifies files one by one, keeping just enough of them to say at the end whether one layout explains them all. */
export class Verifier {
  readonly #options: VerifyOptions;
  readonly #evidence = new Map<string, Declaration>();
  readonly #mismatches: Verification[] = [];

  constructor(options: VerifyOptions) {
    this.#options = options;
  }

  async verifyFile(file: string): Promise<{ result: FileVerification; notes: Note[] }> {
    const text = await readText(file);
    return about(file, () => {
      const { declaration, notes } = toDeclaration(parseJson(text), text);
      const result: FileVerification = { file, ...verify(declaration, this.#options) };
      this.#evidence.getOrInsert(result.claimed + result.computed, declaration);
      if (!result.match) {
        this.#mismatches.push(result);
        [result.position] = locatePointers(text, ['/schema_hash']);
      }
      return { result, notes };
    });
  }

  /** `undefined` if every file matched. */
  commonLayout(): CommonLayout | undefined {
    if (this.#mismatches.length === 0) return undefined;
    const declarations = [...this.#evidence.values()];
    const found = [...new Set(this.#mismatches.flatMap(({ explained_by }) => explained_by ?? []))];
    // A search that failed on one file would fail on all, but a small file's layout may fit a large one that ran out of time.
    const isHopeless =
      this.#mismatches.some(({ explained_by }) => !explained_by) && !explainsAll(claimsOf(declarations), found);
    return isHopeless ? { layout: null, undecided: [] } : findCommonLayout(declarations, found);
  }
}
