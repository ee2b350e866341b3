// One line on a terminal's standard error, rewritten in place. It is drawn at once, since the work may block timers.
import { isatty } from 'node:tty';
import { visible } from '../common/text.ts';

const CLEAR_LINE = '\r\x1b[K';
let isShown = false;

export function showProgress(activity: string): void {
  if (!isatty(2) || process.env.TERM === 'dumb') return;
  isShown = true;
  process.stderr.write(CLEAR_LINE + `${visible(activity)}…`.slice(0, (process.stderr.columns || 80) - 1));
}

export function clearProgress(): void {
  if (isShown) process.stderr.write(CLEAR_LINE);
  isShown = false;
}
