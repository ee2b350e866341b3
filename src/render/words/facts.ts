import type { Note } from '../../common/notes.ts';
import { compareBytes } from '../../common/text.ts';

export type Fact = [label: string, value: string];

/** The facts that have a value. */
export function known(facts: readonly [label: string, value: string | null | undefined][]): Fact[] {
  return facts.filter((fact): fact is Fact => Boolean(fact[1]));
}

/** One for each reason. */
export function noteFacts(notes: readonly Note[]): Fact[] {
  return Array.from(
    Map.groupBy(notes, ({ reason }) => reason),
    ([reason, group]) => [
      reason,
      group
        .map(({ subject }) => subject)
        .sort(compareBytes)
        .join(', '),
    ],
  );
}
