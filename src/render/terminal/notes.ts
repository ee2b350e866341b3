import type { Note } from '../../common/notes.ts';
import { compareBytes, visible } from '../../common/text.ts';
import { stderrColor } from './color.ts';

/** A line for each reason. */
export function renderNotes(notes: readonly Note[], label?: string): string {
  const prefix = `${stderrColor.yellow('note:')} ${label === undefined ? '' : `${visible(label)}: `}`;
  return Array.from(
    Map.groupBy(notes, ({ reason }) => reason),
    ([reason, group]) => {
      const subjects = group.map(({ subject }) => subject).sort(compareBytes);
      return prefix + visible(`${reason}: ${subjects.join(', ')}`);
    },
  ).join('\n');
}
