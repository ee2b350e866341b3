// The one model behind the formats for CI.
import type { Position } from '../common/json-text.ts';

export interface Problem {
  /** An error fails its check, and a notice doesn't. */
  severity: 'error' | 'notice';
  code: string;
  message: string;
  position?: Position;
}

/** One thing that was checked, such as a file or a table. Its text is raw: each format escapes it. */
export interface Check {
  file: string;
  name: string;
  problems: Problem[];
}

export const isError = ({ severity }: Problem): boolean => severity === 'error';
