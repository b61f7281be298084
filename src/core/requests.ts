import { type Fields, isMap, mapValues, withoutUndefined } from '../base/values.ts';
import type { Item, Method, Query, Reply } from '../http/index.ts';
import { type Change, isPending } from '../plan/change.ts';
import { isLink, mayLink } from '../plan/compare.ts';
import { endpointOf, isKnownEndpoint } from './endpoints.ts';
import { resolveRef } from './resolve.ts';
import { queryOf, readAll } from './snapshot.ts';
import type { Match } from './table.ts';
import type { Task } from './task.ts';

/** The server's list filters. An object or an earlier result stands for its id. */
export type Filter = Fields;

export interface SendOptions {
  /** How the request reads in a diff or plan, instead of by its method and path. */
  change?: Partial<Change>;
  /** Sending it twice does no harm, so it is sent again if the reply is lost. */
  repeatable?: boolean;
}

function isPendingPath(path: string): boolean {
  return /\/-\d+(\/|$)/.test(path);
}

/** Every match. A filter on an object's name, id and parents sees the run's cache and a check run's plan. */
export async function search(task: Task, endpoint: string, filter: Filter): Promise<Item[]> {
  const { nameField, parents } = endpointOf(endpoint);
  const match = mapValues(withoutUndefined(filter), (value) => (isMap(value) ? value.id : value));
  for (const [field, of] of Object.entries(parents)) {
    const value = match[field];
    if (typeof value === 'string') match[field] = (await resolveRef(task, of, value)).id;
  }
  const { cache, client } = task.connection;
  const simple = Object.entries(match).every(
    ([field, value]) => ['id', nameField, ...Object.keys(parents)].includes(field) && !Array.isArray(value),
  );
  if (!cache.options.batch) cache.drop();
  if (simple && isKnownEndpoint(endpoint)) return task.find(endpoint, match as Match);
  const pending = isPendingPath(endpoint) || Object.values(match).some(isPending);
  const rows = pending ? [] : await readAll(client, endpoint, queryOf(match as Match));
  return task.check && !isKnownEndpoint(endpoint) ? task.overlay.over(endpoint, match as Match, rows) : rows;
}

/** Never cached. What exists only in a check run's plan answers with an empty body. */
export async function get<T>(task: Task, path: string, query?: Query): Promise<Reply<T>> {
  return isPendingPath(path)
    ? { status: 200, body: {} as T }
    : task.connection.client.request<T>('GET', path, { query });
}

/** Any other write. In check mode it answers with what was sent and a pending id. */
export async function send<T>(
  task: Task,
  method: Method,
  path: string,
  given: Fields | undefined,
  options: SendOptions = {},
): Promise<Reply<T>> {
  const { client, cache, planned } = task.connection;
  const body =
    given && mapValues(withoutUndefined(given), (value, field) => (isLink(value) && mayLink(field) ? value.id : value));
  const fields = options.change?.fields ?? task.compare('', {}, given ?? {}).fields;
  const change: Change = { action: 'run', type: 'request', name: `${method} ${path}`, ...options.change, fields };
  // Nothing is known about what such a request changes.
  const reply = await task.write(change, () =>
    client.request<T>(method, path, { body, repeatable: options.repeatable }).finally(() => cache.drop()),
  );
  return reply ?? { status: 202, body: { ...body, id: planned.pendingId() } as T };
}
