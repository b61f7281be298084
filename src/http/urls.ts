import { ConnectionError } from './errors.ts';
import type { Query } from './types.ts';

/** The URL of a server path. Behind a path prefix, servers give their paths with it or without. */
export function serverUrl(host: string, path: string, query: Query = {}): URL {
  const base = new URL(host);
  const url = new URL(path, base);
  if (url.origin !== base.origin) {
    throw new ConnectionError(`A link to ${url.origin} was not followed: credentials go only to ${base.origin}.`);
  }
  const prefix = base.pathname.replace(/\/$/, '');
  if (!url.pathname.startsWith(`${prefix}/`)) url.pathname = prefix + url.pathname;
  if (!url.pathname.endsWith('/')) url.pathname += '/';
  for (const [key, value] of Object.entries(query)) {
    if (value === undefined) continue;
    url.searchParams.delete(key);
    for (const member of [value].flat()) url.searchParams.append(key, String(member ?? 'None'));
  }
  return url;
}

/** A server path for what is either one already or a path under `root`. */
export function under(root: string, path: string): string {
  return /^(\/|https?:\/\/)/i.test(path) ? path : root + path;
}
