/** Tests whole names, in any letter case. `*` is any run of characters and `?` is one. */
export function globMatcher(globs: readonly string[]): (name: string) => boolean {
  const patterns = globs.map((glob) =>
    glob
      .normalize()
      .replace(/\*+|\?|[^*?]+/g, (part) => (part[0] === '*' ? '.*' : part === '?' ? '.' : RegExp.escape(part))),
  );
  const pattern = new RegExp(`^(?:${patterns.join('|')})$`, 'isu');
  return (name) => globs.length > 0 && pattern.test(name.normalize());
}
