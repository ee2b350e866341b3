const SECRET_SETTING = /((?:password|passwd|pwd|token|secret|api_?key)\s*=).*/is;
const URL_PASSWORD = /(:\/\/[^:/]*:|^(?![a-z]:[/\\])[^:/\\]+:(?!\/\/)).*@/is;
const WEB_CREDENTIALS = /(https?:\/\/)[^/]*@/is;
const WEB_QUERY = /(https?:\/\/[^?#]*)[?#].*/is;

/**
 * A source or an argument with its secrets masked. The masks are greedy, because a mistyped
 * connection string is just the one whose password doesn't end where it should.
 */
export function redact(source: string): string {
  return source
    .replace(SECRET_SETTING, '$1***')
    .replace(URL_PASSWORD, '$1***@')
    .replace(WEB_CREDENTIALS, '$1***@')
    .replace(WEB_QUERY, '$1');
}
