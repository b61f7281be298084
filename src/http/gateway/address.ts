import { filterValues } from '../../base/values.ts';
import type { Pacing } from '../retry.ts';
import type { ClientOptions, Item, Page, Query } from '../types.ts';
import { serverUrl, under } from '../urls.ts';

const PAGING = ['page', 'page_size', 'order', 'order_by', 'id__gt', 'format'];

/** What the client knows about a server that has a gateway. */
export interface Platform {
  host: string;
  /** The root of each service, such as `/api/gateway/v1/`. */
  roots: Record<string, string | undefined>;
  pacing: Pacing;
  references: NonNullable<ClientOptions['references']>;
  warn: ClientOptions['warn'];
}

/** Where a request goes, however its path was written. */
export interface Address {
  service: string;
  /** The path under the service's root, such as `teams/3/users`. */
  path: string;
  search: URLSearchParams;
}

/** Undefined for a path that is under the root of no service. */
export function addressOf({ host, roots }: Platform, target: string, query?: Query): Address | undefined {
  const [prefix = '', named = 'controller'] = /^([a-z_]+):(?!\/)/.exec(target) ?? [];
  const root = roots[named];
  if (typeof root !== 'string') return undefined;
  const { pathname, searchParams } = serverUrl(host, under(root, target.slice(prefix.length)), query);
  for (const [service, other] of Object.entries(roots)) {
    const start = other && serverUrl(host, other).pathname;
    if (start && pathname.startsWith(start))
      return { service, path: pathname.slice(start.length, -1), search: searchParams };
  }
  return undefined;
}

/** A query string as the client takes it. */
export function queryFrom(search: URLSearchParams): Query {
  return Object.fromEntries([...search.keys()].map((key) => [key, search.getAll(key)]));
}

/** The parts of a query string that say which rows are wanted, and not in which order or on which page. */
export function filtersOf(search: URLSearchParams): Query {
  return filterValues(queryFrom(search), (_, key) => !PAGING.includes(key));
}

export function wholePage(results: Item[]): Page {
  return { count: results.length, next: null, results };
}
