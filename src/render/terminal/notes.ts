import type { Note } from '../../common/notes.ts';
import { visible } from '../../common/text.ts';
import { noteFacts } from '../words/facts.ts';
import { stderrColor } from './color.ts';

/** A line for each reason. */
export function renderNotes(notes: readonly Note[], label?: string): string {
  const prefix = `${stderrColor.yellow('note:')} ${label === undefined ? '' : `${visible(label)}: `}`;
  return noteFacts(notes)
    .map(([reason, subjects]) => prefix + visible(`${reason}: ${subjects}`))
    .join('\n');
}
