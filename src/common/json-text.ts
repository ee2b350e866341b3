// Places in JSON text. This is many times slower than JSON.parse, so a valid file never comes here.
import { printParseErrorCode, visit } from 'jsonc-parser';
import { SchemasnapError } from './errors.ts';
import { parentPointer, pointerSegment } from './json-pointer.ts';
import { MAX_FAULTS, tooManyFaults } from './json-schema.ts';
import { unicodeEscape } from './text.ts';

export const MAX_DEPTH = 64;
// No field that we know lies under a longer pointer, and each value there would repeat it.
const MAX_PARENT_POINTER = 1024;

export interface Position {
  line: number;
  column: number;
}

interface SyntaxFault {
  code: string;
  advice: string;
  position: Position;
}

interface Visitor {
  /** Called where each value starts; for a member, the position is its name's. Return true to stop. */
  onValue?: (pointer: string, position: Position, offset: number, length: number) => boolean | void;
  onFault?: (fault: string, position: Position, offset: number) => boolean;
}

export function tooDeep(): SchemasnapError {
  return new SchemasnapError(
    'input',
    'too-deep',
    `Its JSON nests deeper than the limit of ${MAX_DEPTH} levels. Check that it is the right file.`,
  );
}

const STOP = new Error('stop');

function walk(text: string, { onValue, onFault }: Visitor): void {
  const open: { pointer: string; key: string | number }[] = [];
  let memberPosition: Position | undefined;

  const value = (offset: number, length: number, line: number, character: number): string => {
    if (!onValue) return '';
    const parent = open.at(-1);
    const pointer = parent
      ? parent.pointer + pointerSegment(typeof parent.key === 'number' ? parent.key++ : parent.key)
      : '';
    const isVisited = !parent || parent.pointer.length <= MAX_PARENT_POINTER;
    if (isVisited && onValue(pointer, memberPosition ?? { line: line + 1, column: character + 1 }, offset, length))
      throw STOP;
    memberPosition = undefined;
    return pointer;
  };
  const begin = (offset: number, length: number, line: number, character: number): void => {
    if (open.push({ pointer: value(offset, length, line, character), key: 0 }) > MAX_DEPTH) throw tooDeep();
  };

  try {
    visit(
      text,
      {
        onObjectBegin: begin,
        onArrayBegin: begin,
        onObjectEnd: () => void open.pop(),
        onArrayEnd: () => void open.pop(),
        onObjectProperty: (name, _offset, _length, line, character) => {
          open.at(-1)!.key = name;
          memberPosition = { line: line + 1, column: character + 1 };
        },
        onLiteralValue: (_value, offset, length, line, character) => void value(offset, length, line, character),
        onError: (fault, offset, _length, line, character) => {
          if (onFault?.(printParseErrorCode(fault), { line: line + 1, column: character + 1 }, offset)) throw STOP;
        },
      },
      { disallowComments: true },
    );
  } catch (error) {
    if (error !== STOP) throw error;
  }
}

const SYNTAX_ADVICE: Record<string, string> = {
  CommaExpected: 'A comma is missing before this.',
  ColonExpected: 'A colon is missing before this.',
  PropertyNameExpected: 'A field name in double quotes belongs here. Remove any comma after the last field.',
  ValueExpected: 'A value belongs here. Remove any comma after the last item.',
  InvalidCommentToken: 'JSON has no comments. Remove this one.',
  InvalidEscapeCharacter: 'This string has a bad escape. Write a backslash as \\\\.',
  InvalidCharacter: 'This string holds a control character. Escape it.',
  UnexpectedEndOfString: 'This string is not closed. Add its quote, or get the whole file if it was cut short.',
};

function adviceFor(fault: string, text: string, offset: number): string {
  if (text.trim() === '') return 'It is empty.';
  if (offset >= text.length) return 'It ends too early. Get the whole file.';
  if (text.slice(offset, offset + 2).includes('\0'))
    return 'It has NUL bytes, as UTF-16 without a byte order mark does. Save it as UTF-8.';
  if (/[\p{Z}\p{Cf}]/u.test(text[offset]!))
    return `An invisible character, ${unicodeEscape(text[offset]!)}, stands here, as in text pasted from a web page or an email. Remove each one.`;
  return (
    SYNTAX_ADVICE[fault] ??
    'Something else stands here. Text needs straight double quotes around it, and true, false and null are lowercase.'
  );
}

export function findSyntaxFault(text: string): SyntaxFault {
  let found: SyntaxFault = {
    code: 'malformed-json',
    advice: 'This is not valid JSON.',
    position: { line: 1, column: 1 },
  };
  walk(text, {
    onFault: (fault, position, offset) => {
      found = isCompleteJson(text.slice(0, offset))
        ? { code: 'trailing-data', advice: 'More follows the end of the JSON document. Remove it.', position }
        : { code: 'malformed-json', advice: `This is not valid JSON. ${adviceFor(fault, text, offset)}`, position };
      return true;
    },
  });
  return found;
}

function isCompleteJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Where each pointer is in `text`. A member that is missing gets the position of its object. */
export function locatePointers(text: string, pointers: readonly string[]): (Position | undefined)[] {
  const unseen = new Set(pointers);
  const wanted = new Set([...pointers, ...pointers.map(parentPointer)]);
  const found = new Map<string, Position>();
  if (unseen.size > 0) {
    walk(text, {
      onValue: (pointer, position) => {
        if (!wanted.has(pointer)) return false;
        found.set(pointer, position);
        return unseen.delete(pointer) && unseen.size === 0;
      },
    });
  }
  return pointers.map((pointer) => found.get(pointer) ?? found.get(parentPointer(pointer)));
}

/** The pointer of the last value that starts at or before `offset`. */
export function pointerAtOffset(text: string, offset: number): string {
  let last = '';
  let lastEnd = 0;
  walk(text, {
    onValue: (pointer, _position, start, length) => {
      // Between two values lies the name of the second, unless a bracket closes first.
      const inThisName = start > offset && offset >= lastEnd && !/[\]}]/.test(text.charAt(offset));
      if (start <= offset || inThisName) last = pointer;
      lastEnd = start + length;
      return start > offset;
    },
  });
  return last;
}

/** Pointers of the numbers that are written with a fraction or an exponent. */
export function findNonIntegerSpellings(text: string): string[] {
  const pointers: string[] = [];
  if (/"\s*:\s*-?\d+[.eE]/.test(text)) {
    walk(text, {
      onValue: (pointer, _position, offset, length) => {
        if (/^-?\d+[.eE]/.test(text.slice(offset, offset + length)) && pointers.push(pointer) > MAX_FAULTS)
          throw tooManyFaults();
      },
    });
  }
  return pointers;
}

/** The start of a message about a place in a file. */
export function atPosition(position?: Position): string {
  return position ? `line ${position.line}, column ${position.column}: ` : '';
}

export function atPointer(text: string, pointer: string): string {
  return atPosition(locatePointers(text, [pointer])[0]);
}
