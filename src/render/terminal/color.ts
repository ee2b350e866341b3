import { isatty } from 'node:tty';
import { Chalk, type ChalkInstance } from 'chalk';

function colorFor(descriptor: number): ChalkInstance {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const isWanted = FORCE_COLOR ? FORCE_COLOR !== '0' : isatty(descriptor) && TERM !== 'dumb';
  return new Chalk({ level: isWanted && !NO_COLOR ? 1 : 0 });
}

export const color = colorFor(1);
export const stderrColor = colorFor(2);
