import { SchemasnapError } from '../common/errors.ts';
import { isLoopback } from './connection.ts';

/** The variables that make one of Node's agents use a proxy for `url`, if it should. */
export function proxySettings(url: URL): NodeJS.ProcessEnv | undefined {
  const { env } = process;
  const name = `${url.protocol.slice(0, -1)}_proxy`;
  const given = (env[name] || env[name.toUpperCase()])?.trim();
  if (!given || isLoopback(url)) return undefined;

  // Node would pass over a proxy that is written `host:port`, or is of another kind, and connect directly.
  const proxy = URL.parse(given.includes('://') ? given : `http://${given}`);
  if (proxy?.protocol !== 'http:' && proxy?.protocol !== 'https:') {
    throw new SchemasnapError(
      'input',
      'invalid-proxy',
      `${name.toUpperCase()} is not the address of an HTTP proxy. Write it like http://proxy:8080, with any password percent-encoded, or unset it.`,
    );
  }
  // Node can't decode a password with a bare percent sign.
  return { [name]: proxy.href.replace(/%(?![\da-f]{2})/gi, '%25'), no_proxy: env.no_proxy || env.NO_PROXY };
}
