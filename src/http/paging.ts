import { TaskError } from '../base/errors.ts';
import { dig } from '../base/paths.ts';
import { withoutUndefined } from '../base/values.ts';
import { unlessStatus } from './errors.ts';
import type { Item, Page, Query, Send } from './types.ts';

/** The most rows that AWX gives in one page. That many ids also fit into one address. */
export const PAGE_SIZE = 200;
const MAX_PASSES = 4;
const PAGES_AT_ONCE = 4;

/** Sub-lists whose order is itself a setting, or the order in which a job's output reads. */
const ORDERED = /\/[^/]+\/(instance_groups|galaxy_credentials|input_inventories|(job_)?events)\/?$/;

export async function readPage(send: Send, path: string, query?: Query): Promise<Page> {
  const { body } = await send<Page>('GET', path, { query });
  if (!Array.isArray(dig(body, 'results'))) throw new TaskError(`${path} is not a list.`);
  return body;
}

/** True if there are items, and each has a higher id than the one before it and than `after`. */
export function ascends(items: Item[], after: number): boolean {
  return items.length > 0 && items.every((item, index) => item.id > (items[index - 1]?.id ?? after));
}

/** A list that has shrunk no longer has its last page. AWX says so with a 404, but for the list of hosts with a 400. */
const unlessGone = unlessStatus(400, 404);

/**
 * What follows `last` in a list by id, read as up to `width` pages at the same time and given as one page.
 * A deletion between two of these requests moves an item from one page to the page before, where it could be missed.
 * So each page is made to begin with the last item of the one before, and the result ends where one does not.
 */
async function readAfter(
  send: Send,
  path: string,
  query: Query,
  last: Page,
  size: number,
  width: number,
): Promise<Page> {
  // Pages overlap by one item. So page 2 counts from one item further back than page 1, page 3 from two, and so on.
  const needed = Math.ceil((last.count - last.results.length - 1) / (size - 1));
  const read = (back: number): Promise<Page> =>
    readPage(send, path, { ...query, id__gt: last.results.at(-1 - back)?.id, page: back ? back + 1 : undefined });
  const further = Array.from({ length: Math.min(width, size, needed) - 1 }, (_, index) => index + 1);
  const [joined, ...pages] = await Promise.all([read(0), ...further.map((back) => read(back).catch(unlessGone))]);
  for (const page of pages) {
    const start = page?.results.findIndex(({ id }) => id === joined.results.at(-1)?.id) ?? -1;
    // Behind a gateway, the last page may repeat earlier items after its own. Finding the item there proves nothing.
    if (!page || !joined.next || !ascends(page.results.slice(0, start + 1), -Infinity)) break;
    Object.assign(joined, { next: page.next, results: [...joined.results, ...page.results.slice(start + 1)] });
  }
  return joined;
}

/** Reads a list from its start. Returns whether it held still enough for nothing to be missed. */
async function* pass(send: Send, path: string, query: Query, width: number): AsyncGenerator<Item, boolean> {
  let page = await readPage(send, path, query);
  const byId = String(query.order_by) === 'id' && !('page' in query);
  const size = page.results.length;
  // Asking for what follows the last id, not for page 2, is immune to additions and deletions.
  for (let after = -Infinity; byId && page.next && ascends(page.results, after); ) {
    yield* page.results;
    after = (page.results.at(-1) as Item).id;
    page = await readAfter(send, path, query, page, size, width);
  }
  const expected = page.count;
  const ids = new Set<unknown>();
  const links = new Set<string>();
  for (;;) {
    yield* page.results;
    for (const item of page.results) ids.add(item.id ?? item);
    if (!page.next) return links.size === 0 || 'page' in query || !(ids.size < expected);
    if (links.has(page.next))
      throw new TaskError(
        `The pages of ${path} lead in a circle. Check whether a proxy in front of the server changes or caches its replies.`,
      );
    links.add(page.next);
    const next: Page | undefined = await readPage(send, page.next).catch(unlessGone);
    // A deletion moves later items onto pages that were already read.
    if (!next || next.count < page.count) return false;
    page = next;
  }
}

/** Every item of a list, as `readList` gives them. Since all are wanted, several pages are read at the same time. */
export async function readAll(send: Send, target: string, given?: Query, keepOrder?: boolean): Promise<Item[]> {
  const items: Item[] = [];
  for await (const item of readList(send, target, given, keepOrder, PAGES_AT_ONCE)) items.push(item);
  return items;
}

/** Every item of a list, once. They come by id, unless the caller or the list itself has an order. */
export async function* readList(
  send: Send,
  target: string,
  given: Query = {},
  keepOrder = false,
  width = 1,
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

  const seen = new Set<number>();
  for (let passes = 0; passes < MAX_PASSES; passes++) {
    const items = pass(send, path, query, width);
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
