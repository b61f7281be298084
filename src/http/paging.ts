import { TaskError } from '../base/errors.ts';
import { dig } from '../base/paths.ts';
import { withoutUndefined } from '../base/values.ts';
import { hasStatus } from './errors.ts';
import type { Item, Page, Query, Send } from './types.ts';

const PAGE_SIZE = 200;
const MAX_PASSES = 4;

/** Sub-lists whose order is itself a setting, or the order in which a job's output reads. */
const ORDERED = /\/[^/]+\/(instance_groups|galaxy_credentials|input_inventories|(job_)?events)\/?$/;

export async function readPage(send: Send, path: string, query?: Query): Promise<Page> {
  const { body } = await send<Page>('GET', path, { query });
  if (!Array.isArray(dig(body, 'results'))) throw new TaskError(`${path} is not a list.`);
  return body;
}

function ascends(items: Item[], after: number): boolean {
  return items.length > 0 && items.every((item, index) => item.id > (items[index - 1]?.id ?? after));
}

/** Reads a list from its start. Returns whether it held still enough for nothing to be missed. */
async function* pass(send: Send, path: string, query: Query, byId: boolean): AsyncGenerator<Item, boolean> {
  let page = await readPage(send, path, query);
  // Asking for what follows the last id, not for page 2, is immune to additions and deletions.
  for (let after = -Infinity; byId && page.next && ascends(page.results, after); ) {
    yield* page.results;
    after = (page.results.at(-1) as Item).id;
    page = await readPage(send, path, { ...query, id__gt: after });
  }
  const expected = page.count;
  const ids = new Set<unknown>();
  const links = new Set<string>();
  for (;;) {
    yield* page.results;
    for (const item of page.results) ids.add(item.id ?? item);
    if (!page.next) return links.size === 0 || 'page' in query || !(ids.size < expected);
    if (links.has(page.next)) throw new TaskError(`The pages of ${path} lead in a circle.`);
    links.add(page.next);
    const next: Page | undefined = await readPage(send, page.next).catch((error: unknown) => {
      if (!hasStatus(error, 404)) throw error;
      return undefined;
    });
    // A deletion moves later items onto pages that were already read.
    if (!next || next.count < page.count) return false;
    page = next;
  }
}

/** Every item of a list, as `readList` gives them. */
export async function readAll(...list: Parameters<typeof readList>): Promise<Item[]> {
  const items: Item[] = [];
  for await (const item of readList(...list)) items.push(item);
  return items;
}

/** Every item of a list, once. They come by id, unless the caller or the list itself has an order. */
export async function* readList(
  send: Send,
  target: string,
  given: Query = {},
  keepOrder = false,
): AsyncGenerator<Item> {
  const [path = '', ...search] = target.split('?');
  const inPath = new URLSearchParams(search.join('?'));
  const query: Query = {
    page_size: PAGE_SIZE,
    ...Object.fromEntries([...inPath.keys()].map((key) => [key, inPath.getAll(key)])),
    ...(withoutUndefined(given) as Query),
  };
  const ordered = keepOrder || ORDERED.test(`/${path}`.replace(/^.*\/v2\//, '/'));
  if (!ordered && !('order' in query) && !('page' in query)) query.order_by ??= 'id';
  const byId = String(query.order_by) === 'id' && !('page' in query);

  const seen = new Set<number>();
  for (let passes = 0; passes < MAX_PASSES; passes++) {
    const items = pass(send, path, query, byId);
    let step = await items.next();
    for (; !step.done; step = await items.next()) {
      const { id } = step.value;
      if (id === undefined || !seen.has(id)) yield step.value;
      seen.add(id);
    }
    if (step.value) return;
  }
  throw new TaskError(`The list ${path} kept changing between pages, so items may be missing. Try again.`);
}
