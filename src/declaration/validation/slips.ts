import { parentPointer, pointerKeys } from '../../common/json-pointer.ts';
import { nearest } from '../../common/suggest.ts';
import { quoted } from '../../common/text.ts';
import type { Fault } from './findings.ts';

const parentOf = ({ path }: Fault): string => parentPointer(path);
const fieldOf = ({ path }: Fault): string => pointerKeys(path).at(-1)!;

/** A misspelled field is unknown, and leaves the right one missing. That is one cause, so it gets one fault. */
export function mergeSlips(faults: readonly Fault[]): Fault[] {
  const missingIn = Map.groupBy(
    faults.filter(({ code }) => code === 'missing-field' || code === 'key-list-missing'),
    parentOf,
  );
  const explained = new Set<Fault>();
  const reworded = faults.map((fault) => {
    const missing = fault.code === 'unknown-field' && missingIn.get(parentOf(fault));
    const meant = missing && nearest(fieldOf(fault), missing.map(fieldOf));
    if (!meant) return fault;
    explained.add(missing.find((each) => fieldOf(each) === meant)!);
    const message = `${quoted(fieldOf(fault))} is not a field of the contract, and ${meant} is missing. Correct the spelling.`;
    return { ...fault, message };
  });
  return reworded.filter((fault) => !explained.has(fault));
}
