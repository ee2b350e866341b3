/** Something wrong at a place in the script. */
export class ScriptFault extends Error {
  readonly offset: number;

  constructor(offset: number, message: string) {
    super(message);
    this.offset = offset;
  }
}

/** Counts from 1, in characters, as editors do. */
export function placeOf(text: string, offset: number): string {
  let [line, lineStart] = [1, 0];
  for (let at = text.indexOf('\n'); at !== -1 && at < offset; at = text.indexOf('\n', at + 1)) {
    line++;
    lineStart = at + 1;
  }
  const before = text.slice(lineStart, offset);
  return `line ${line}, column ${before.length - (before.match(/[\ud800-\udbff]/g)?.length ?? 0) + 1}`;
}
