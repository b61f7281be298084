import { InputError, NotFoundError, TaskError } from '../base/errors.ts';
import { dig } from '../base/paths.ts';
import { didYouMean } from '../base/suggest.ts';
import { type Fields, own } from '../base/values.ts';
import { hasStatus, type Item, PAGE_SIZE, type Query } from '../http/index.ts';
import { label, onlyOne, resolveRef, type View } from '../read/index.ts';

export type Filters = ReadonlyMap<string, string[]>;

interface Wanted {
  name: string | undefined;
  filters: Filters;
  limit: number | undefined;
}

/** The filters as a query, with the names of parents turned into ids. */
async function queryOf(view: View, endpoint: string, filters: Filters): Promise<Query> {
  const parents = { organization: 'organizations', ...view.catalog.kind(endpoint).parents };
  const entries = [...filters].map(async ([field, values]) => {
    const parent = own<string>(parents, field);
    const idOf = async (name: string): Promise<string | number> =>
      parent && !/^(null|none)$/i.test(name) ? (await resolveRef(view, parent, name, { needs: [] })).id : name;
    return [field, await Promise.all(values.map(idOf))];
  });
  return Object.fromEntries(await Promise.all(entries));
}

async function readPath(view: View, path: string, query: Query, limit = Infinity): Promise<unknown> {
  const { client } = view;
  const items: Item[] = [];
  try {
    for await (const item of client.list(path, { page_size: Math.min(limit, PAGE_SIZE), ...query })) {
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

async function readFrom(view: View, endpoint: string, { name, filters, limit }: Wanted): Promise<unknown> {
  if (name !== undefined && !filters.size) return resolveRef(view, endpoint, name);
  const query = await queryOf(view, endpoint, filters);
  if (name === undefined) return readPath(view, endpoint, query, limit);
  const named = await readPath(view, endpoint, { ...query, [view.catalog.kind(endpoint).nameField]: name });
  const item = onlyOne(view.catalog, [named].flat() as Item[], `The ${label(view.catalog, endpoint, name)}`);
  if (!item) throw new NotFoundError(`No ${label(view.catalog, endpoint, name)} matches the filters.`);
  return item;
}

/** A list, one named object of it, or whatever else is at a path of the API. */
export async function read(view: View, given: string, wanted: Wanted): Promise<unknown> {
  const word = /^[\w-]+$/.test(given) ? given.toLowerCase().replaceAll('-', '_') : undefined;
  try {
    return await readFrom(view, view.catalog.ofType(word)?.endpoint ?? word ?? given, wanted);
  } catch (error) {
    if (!word || !hasStatus(error, 404)) throw error;
    // The server's own index knows every endpoint that it has.
    const { body } = await view.client.request<Fields>('GET', '');
    const known = Object.values(body).map((path) => String(path).split('/').at(-2) ?? '');
    if (known.includes(word)) throw error;
    if (known.includes(`${word}s`)) return readFrom(view, `${word}s`, wanted);
    throw new InputError(
      `The server has no endpoint "${given}".${didYouMean(word, known) || didYouMean(`${word}s`, known)}`,
    );
  }
}
