import { isMap } from '../../base/values.ts';
import { fail } from '../errors.ts';
import { join } from '../limits.ts';
import { type Builtins, choice, define } from '../python/signature.ts';
import { pythonText, replaceEach } from '../python/text.ts';
import { asText, isTruthy, iterate } from '../python/values.ts';

type UrlParts = Record<'scheme' | 'netloc' | 'path' | 'query' | 'fragment', string> &
  Record<'hostname' | 'username' | 'password', string | null> & { port: number | null };

/** Python's `urlsplit`, which unlike `URL` takes any text and changes none of it. */
export function splitUrl(url: string): UrlParts {
  const [, scheme = '', netloc = '', path = '', query = '', fragment = ''] =
    /^(?:([a-z][-+.a-z\d]*):)?(?:\/\/([^/?#]*))?([^?#]*)(?:\?([^#]*))?(?:#(.*))?$/is.exec(url) ?? [];
  const [, username = null, password = null] = /^([^:]*)(?::(.*))?@/s.exec(netloc) ?? [];
  const [, bracketed, host, port] =
    /^(?:\[(.*)\]|([^:]*)):?(.*)/s.exec(netloc.slice(netloc.lastIndexOf('@') + 1)) ?? [];
  const hostname = (bracketed ?? host)?.toLowerCase() || null;
  const number = port ? (/^\d{1,5}$/.test(port) ? Number(port) : Number.NaN) : null;
  return { fragment, hostname, netloc, password, path, port: number, query, scheme: scheme.toLowerCase(), username };
}

function encode(value: unknown, unsafe: RegExp): string {
  return replaceEach(pythonText(value), unsafe, ([found]) =>
    Buffer.from(found).toString('hex').toUpperCase().replace(/../g, '%$&'),
  );
}

export const URL_FILTERS: Builtins = {
  urldecode: define('string', (text) =>
    replaceEach(asText(text).replaceAll('+', ' '), /(?:%[\da-f]{2})+/gi, ([escapes]) =>
      Buffer.from(escapes.replaceAll('%', ''), 'hex').toString(),
    ),
  ),
  urlencode: define('value', (value) => {
    if (!isMap(value) && !Array.isArray(value)) return encode(value, /[^\w.~/-]/gu);
    const pairs = (isMap(value) ? Object.entries(value) : value).map((pair) => {
      if (iterate(pair).length !== 2) fail('a list must hold pairs of name and value.');
      return join(
        iterate(pair).map((part) => encode(part, /[^\w.~-]/gu).replaceAll('%20', '+')),
        '=',
      );
    });
    return join(pairs, '&');
  }),
  urlsplit: define('value query?', (url, part) => {
    const parts = splitUrl(asText(url));
    if (!((parts.port ?? 0) <= 65_535)) fail("the URL's port is not a number up to 65535.");
    return isTruthy(part) ? parts[choice(part, 'the part', Object.keys(parts) as (keyof UrlParts)[])] : parts;
  }),
};
