// Cuts a script into statements where psql would.
import { ScriptFault } from './fault.ts';
import { nextToken } from './tokens.ts';

export interface Statement {
  /** Where it starts in the script. */
  offset: number;
  sql: string;
  /**
   * Its tokens with a space after each: words in capitals, `'` for a string and `"` for a quoted name.
   * So a pattern can't be misled by comments or text. A psql command has only its name, such as `\connect`.
   */
  outline: string;
  /** The lines that follow `COPY … FROM stdin`. */
  rows?: string;
}

const ROUTINE = /^CREATE (OR REPLACE )?(FUNCTION|PROCEDURE) /;
const COPY_FROM_SCRIPT = /^COPY .*FROM STDIN /;
const STRING_SETTING = /^SET (SESSION |LOCAL )?STANDARD_CONFORMING_STRINGS /;

/** PostgreSQL 16 reserved this word, so older dumps don't quote it. */
const NEWLY_RESERVED = 'SYSTEM_USER';
const OLDER_DUMP = /^-- Dumped from database version (\d|1[0-5])\b/m;

function endOfLine(text: string, at: number): number {
  const end = text.indexOf('\n', at);
  return end === -1 ? text.length : end;
}

class Splitter {
  readonly #text: string;
  readonly #isOlderDump: boolean;
  #at = 0;
  /** `standard_conforming_strings = off`, which the embedded server no longer has. */
  #hasEscapes = false;

  constructor(text: string) {
    this.#text = text;
    this.#isOlderDump = OLDER_DUMP.test(text.slice(0, 1024));
  }

  next(): Statement | undefined {
    const text = this.#text;
    while (this.#at < text.length) {
      const [kind, end] = nextToken(text, this.#at, this.#hasEscapes);
      if (kind !== 'blank' && text[this.#at] !== ';') return text[this.#at] === '\\' ? this.#command() : this.#sql();
      this.#at = end;
    }
    return undefined;
  }

  #command(): Statement {
    const offset = this.#at;
    this.#at = endOfLine(this.#text, offset);
    const sql = this.#text.slice(offset, this.#at);
    return { offset, sql, outline: /^\\([a-z_]+|.?)/i.exec(sql)![0] };
  }

  #sql(): Statement {
    const [text, offset] = [this.#text, this.#at];
    const tokens: string[] = [];
    let [sql, copied, parentheses, blocks] = ['', offset, 0, 0];
    const respell = (start: number, spelling: string): void => {
      sql += text.slice(copied, start) + spelling;
      copied = this.#at;
    };

    while (this.#at < text.length) {
      const start = this.#at;
      if (text[start] === '\\' || (text[start] === ';' && parentheses <= 0 && blocks === 0)) break;
      const [kind, end] = nextToken(text, start, this.#hasEscapes);
      this.#at = end;
      if (kind === 'blank') continue;
      const source = text.slice(start, end);
      const token = kind === 'string' ? "'" : kind === 'identifier' ? '"' : source.toUpperCase();

      if (token === '(') parentheses++;
      else if (token === ')') parentheses--;
      else if (token === 'ATOMIC' && tokens.at(-1) === 'BEGIN' && ROUTINE.test(`${tokens.slice(0, 4).join(' ')} `))
        blocks++;
      else if (blocks > 0 && parentheses === 0 && !/^(\.|AS)$/.test(tokens.at(-1)!))
        blocks += Number(token === 'CASE') - Number(token === 'END');

      if (this.#hasEscapes && source[0] === "'" && source.includes('\\')) respell(start, ` E${source}`);
      else if (this.#isOlderDump && token === NEWLY_RESERVED) respell(start, `"${source.toLowerCase()}"`);
      tokens.push(token);
    }

    const statement: Statement = { offset, sql: sql + text.slice(copied, this.#at), outline: `${tokens.join(' ')} ` };
    if (text[this.#at] === '\\' && !/^\\g[ \t]*$/.test(text.slice(this.#at, endOfLine(text, this.#at)))) {
      throw new ScriptFault(this.#at, 'A psql command inside a statement is not supported. Is a ; missing before it?');
    }
    if (STRING_SETTING.test(statement.outline)) this.#hasEscapes = /\b(off|false|no|0)\b/i.test(statement.sql);
    if (COPY_FROM_SCRIPT.test(statement.outline)) statement.rows = this.#rows(offset);
    return statement;
  }

  #rows(offset: number): string {
    const start = endOfLine(this.#text, this.#at);
    if (!/^(;|\\g)?\s*(--.*)?$/.test(this.#text.slice(this.#at, start)))
      throw new ScriptFault(
        this.#at + 1,
        'Nothing may follow COPY … FROM stdin on its line. Move this below its rows.',
      );
    // Without its own end, a COPY would swallow every statement up to the end of the next.
    const terminator = /\n(?:\\\.[ \t]*|COPY .* FROM stdin;)(?=\n|$)/g;
    terminator.lastIndex = start;
    const end = terminator.exec(this.#text);
    if (end?.[0][1] !== '\\')
      throw new ScriptFault(offset, 'The rows of this COPY never end with a "\\." line. Check that the file is whole.');
    this.#at = terminator.lastIndex;
    return this.#text.slice(start + 1, end.index + 1);
  }
}

export function* splitScript(text: string): Generator<Statement> {
  // The protocol ends a statement at a NUL, and would drop the rest of it.
  const nul = text.indexOf('\0');
  if (nul !== -1) throw new ScriptFault(nul, 'This is a NUL character. Save the script as UTF-8 text.');
  const splitter = new Splitter(text);
  for (let statement = splitter.next(); statement; statement = splitter.next()) yield statement;
}
