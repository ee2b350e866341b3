const TOKEN =
  /--.*|\/\*[^]*?\*\/|N?'(?:[^']|'')*'|\[(?:[^\]]|\]\])*\]|"(?:[^"]|"")*"|\d+(?:\.\d+)?|[\p{L}_@#][\p{L}\p{M}\p{N}_@#$]*|::|\S/gu;

export const tokenize = (sql) => (sql.match(TOKEN) ?? []).filter((token) => !/^(--|\/\*)/.test(token));

export const isText = (token) => /^N?'/.test(token);

/** A name or a string, without its quotes. */
export function unquote(token) {
  const [, inner, mark] = /^(?:N?'|\[|")(.*)(.)$/s.exec(token) ?? [];
  return mark ? inner.replaceAll(mark + mark, mark) : token;
}

/** A cursor over T-SQL tokens. A phrase is keywords separated by spaces. */
export class Tokens {
  #tokens;
  #at = 0;

  constructor(tokens) {
    this.#tokens = tokens;
  }

  get done() {
    return this.#at >= this.#tokens.length;
  }

  peek(ahead = 0) {
    return this.#tokens[this.#at + ahead] ?? '';
  }

  next() {
    if (this.done) this.fail();
    return this.#tokens[this.#at++];
  }

  fail() {
    const near = this.#tokens.slice(Math.max(this.#at - 3, 0), this.#at + 6).join(' ');
    throw new Error(`The test server doesn't understand the T-SQL near: ${near}`);
  }

  sees(...phrases) {
    return phrases.find((phrase) => phrase.split(' ').every((word, ahead) => this.peek(ahead).toUpperCase() === word));
  }

  take(...phrases) {
    const phrase = this.sees(...phrases);
    if (phrase) this.#at += phrase.split(' ').length;
    return phrase;
  }

  expect(...phrases) {
    return this.take(...phrases) ?? this.fail();
  }

  name() {
    return unquote(this.next());
  }

  /** `[qualifier, name]`, where the qualifier may be undefined. */
  qualifiedName() {
    const first = this.name();
    return this.take('.') ? [first, this.name()] : [undefined, first];
  }

  /** The tokens before the first of `phrases` that is outside parentheses. */
  until(...phrases) {
    const start = this.#at;
    for (let depth = 0; !this.done && (depth > 0 || !this.sees(')', ...phrases));) {
      const token = this.next();
      depth += Number(token === '(') - Number(token === ')');
    }
    return this.#tokens.slice(start, this.#at);
  }

  /** The tokens inside the parentheses that come next. */
  group() {
    this.expect('(');
    const inner = this.until();
    this.expect(')');
    return inner;
  }

  /** Reads items separated by commas. */
  list(read) {
    const items = [read()];
    while (this.take(',') && !this.sees(')')) items.push(read());
    return items;
  }

  /** `(a, b DESC)` */
  names() {
    const inner = new Tokens(this.group());
    return inner.list(() => unquote(inner.until(',')[0]));
  }
}
