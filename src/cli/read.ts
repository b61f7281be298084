import { InputError, NotFoundError, TaskError } from '../base/errors.ts';
import { dig } from '../base/paths.ts';
import { didYouMean } from '../base/suggest.ts';
import { type Fields, own } from '../base/values.ts';
import { endpointOf, endpointOfType } from '../core/endpoints.ts';
import { label, onlyOne, resolveRef } from '../core/resolve.ts';
import type { Task } from '../core/task.ts';
import { hasStatus } from '../http/errors.ts';
import type { Item, Query } from '../http/index.ts';

export type Filters = ReadonlyMap<string, string[]>;

interface Wanted {
  name: string | undefined;
  filters: Filters;
  limit: number | undefined;
}

const MAX_PAGE = 200;

/** The filters as a query, with the names of parents turned into ids. */
async function queryOf(task: Task, endpoint: string, filters: Filters): Promise<Query> {
  const parents = { organization: 'organizations', ...endpointOf(endpoint).parents };
  const entries = [...filters].map(async ([field, values]) => {
    const parent = own<string>(parents, field);
    const idOf = async (name: string): Promise<string | number> =>
      parent && !/^(null|none)$/i.test(name) ? (await resolveRef(task, parent, name, { needs: [] })).id : name;
    return [field, await Promise.all(values.map(idOf))];
  });
  return Object.fromEntries(await Promise.all(entries));
}

async function readPath(task: Task, path: string, query: Query, limit = Infinity): Promise<unknown> {
  const { client } = task.connection;
  const items: Item[] = [];
  try {
    for await (const item of client.list(path, { page_size: Math.min(limit, MAX_PAGE), ...query })) {
      if (items.push(item) >= limit) break;
    }
    return items;
  } catch (error) {
    // Not a list, but an object or a text, such as `ping` or a job's output.
    const body = error instanceof TaskError && !items.length && (await client.request('GET', path, { query })).body;
    if (body === false || Array.isArray(dig(body, 'results'))) throw error;
    return body;
  }
}

async function readFrom(task: Task, endpoint: string, { name, filters, limit }: Wanted): Promise<unknown> {
  if (name !== undefined && !filters.size) return resolveRef(task, endpoint, name);
  const query = await queryOf(task, endpoint, filters);
  if (name === undefined) return readPath(task, endpoint, query, limit);
  const named = await readPath(task, endpoint, { ...query, [endpointOf(endpoint).nameField]: name });
  const item = onlyOne([named].flat() as Item[], `The ${label(endpoint, name)}`);
  if (!item) throw new NotFoundError(`No ${label(endpoint, name)} matches the filters.`);
  return item;
}

/** A list, one named object of it, or whatever else is at a path of the API. */
export async function read(task: Task, given: string, wanted: Wanted): Promise<unknown> {
  const word = /^[\w-]+$/.test(given) ? given.toLowerCase().replaceAll('-', '_') : undefined;
  try {
    return await readFrom(task, endpointOfType(word) ?? word ?? given, wanted);
  } catch (error) {
    if (!word || !hasStatus(error, 404)) throw error;
    // The server's own index knows every endpoint that it has.
    const { body } = await task.connection.client.request<Fields>('GET', '');
    const known = Object.values(body).map((path) => String(path).split('/').at(-2) ?? '');
    if (known.includes(word)) throw error;
    if (known.includes(`${word}s`)) return readFrom(task, `${word}s`, wanted);
    throw new InputError(
      `The server has no endpoint "${given}".${didYouMean(word, known) || didYouMean(`${word}s`, known)}`,
    );
  }
}
