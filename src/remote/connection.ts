// Where a request may go, and with what. All of it is checked before anything is sent.
import { SchemasnapError } from '../common/errors.ts';

/** How to reach a server. */
export interface Connection {
  /** The server's address. A route is added to it, unless it already ends with that route. */
  url: string;
  /** Sent as `Authorization: Bearer`. */
  token?: string;
  /** More headers. They are kept as secret as the token. */
  headers?: Readonly<Record<string, string>>;
  /** Lets secrets go over plain HTTP beyond this machine. */
  allowHttp?: boolean;
  /** The deadline of each whole exchange. */
  timeoutSeconds?: number;
}

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const HEADER_VALUE = /^[\t -~]*$/;
const PUBLIC_HEADER = /^(content|accept)-profile$/i;
const FRAMING_HEADER = /^(host|connection|content-(length|type|encoding)|(accept|transfer)-encoding|expect|upgrade)$/i;

const usage = (code: string, message: string): SchemasnapError => new SchemasnapError('input', code, message);

/** The messages never repeat the URL: one that is mistyped may hold a secret anywhere. */
export function routeUrl(base: string, route: string): URL {
  const url = URL.parse(base.trim());
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    throw usage('invalid-url', 'The URL is not a web address. Write it like https://example.com.');
  }
  if (url.username || url.password) {
    throw usage('invalid-url', 'The URL holds a user or a password. Remove it, and give a token in SCHEMASNAP_TOKEN.');
  }
  const path = url.pathname.replace(/\/+$/, '');
  url.pathname = path.endsWith(route) ? path : path + route;
  url.hash = '';
  return url;
}

/** A URL without its query, which may hold a key. */
export const shownUrl = ({ origin, pathname }: URL): string => origin + pathname;

/** `URL` has already put every spelling of an address in its one form. */
export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\]|\[::ffff:7f[\da-f]{2}:[\da-f]+\])$/.test(hostname);
}

/** A secret as people paste it. cmd.exe keeps the quotes and the trailing space of `set X="…"` and `echo "…" > file`. */
export function bareSecret(text = ''): string | undefined {
  const unquoted = text.trim().replace(/^"(.*)"$/, '$1');
  return unquoted.replace(/^Bearer +/i, '') || undefined;
}

/** The connection's own headers, once it is safe to send them to `url`. */
export function secretHeaders({ token, headers = {}, allowHttp }: Connection, url: URL): [string, string][] {
  if (token && !/^[!-~]+$/.test(token)) {
    throw usage(
      'invalid-token',
      'The token holds a space, a line break or a character outside ASCII. Give the token alone, on one line.',
    );
  }
  const entries = Object.entries(headers);
  for (const [name, value] of entries) {
    if (!HEADER_NAME.test(name)) throw usage('invalid-header', 'A header is malformed. Write it as "Name: value".');
    if (FRAMING_HEADER.test(name)) throw usage('invalid-header', `The header ${name} can't be changed. Remove it.`);
    if (!HEADER_VALUE.test(value)) {
      throw usage('invalid-header', `The value of ${name} holds a line break or a character outside ASCII. Remove it.`);
    }
  }
  if (token) entries.unshift(['authorization', `Bearer ${token}`]);
  const hasSecret = url.search !== '' || entries.some(([name]) => !PUBLIC_HEADER.test(name));
  if (hasSecret && url.protocol === 'http:' && !isLoopback(url) && !allowHttp) {
    throw usage(
      'insecure-url',
      `Anyone on the way to ${url.origin} could read a token or key sent over plain HTTP, so nothing was sent. Use https://, or add --allow-http if you trust the network.`,
    );
  }
  return entries;
}
