import { TaskError } from '../base/errors.ts';
import { type Item, nameOf } from '../base/items.ts';
import { poll, type Waiter } from '../base/polling.ts';
import { holderOf, identityOf } from '../catalog/index.ts';
import type { Copy } from '../diff/index.ts';
import type { Reply } from '../http/index.ts';
import type { View } from '../read/index.ts';
import type { Outcome } from './subject.ts';

/** Has the server copy `source` under a new name, exactly once, also if the reply is lost. */
export async function sendCopy(view: View, { kind: endpoint, key: { name } }: Copy, source: Item): Promise<Outcome> {
  const namesakes = (await view.find(endpoint, { name: String(name) })).map(({ id }) => id);
  const recover = async (): Promise<Reply<Item> | undefined> => {
    view.cache.drop();
    const newest = (await view.find(endpoint, identityOf(view.catalog.kind(endpoint), { ...source, name }))).at(-1);
    // A personal credential may share its name with others, so only one that was not there before is the copy.
    return newest && !namesakes.includes(newest.id) ? { status: 201, body: newest } : undefined;
  };
  const response = await view.client.request<Item>('POST', `${endpoint}/${source.id}/copy`, {
    body: { name },
    recover,
    // The server does not check a copy's name, so it would make a second one.
    once: true,
  });
  // The server also copies what the object holds.
  view.cache.drop();
  return { item: response.body, response };
}

/**
 * The server answers a copy at once, and copies what the object holds afterwards. It does that in one transaction,
 * so as soon as one of those objects is there, all of them are.
 */
export async function awaitContents(
  view: View,
  waiter: Waiter,
  { kind: endpoint, source }: Copy,
  made: Item,
): Promise<void> {
  for (const kind of view.catalog.heldBy(view.catalog.kind(endpoint)).filter((held) => held.copiedWithHolder)) {
    const holdsAny = async (id: number | undefined): Promise<true | undefined> =>
      (await view.client.page(kind.endpoint, { [holderOf(kind)?.field ?? '']: id, page_size: 1 })).count > 0 ||
      undefined;
    if (!(await holdsAny(source.id))) continue;
    if (await poll(waiter, 'the copy', () => holdsAny(made.id), { timeout: 600 })) return;
    throw new TaskError(
      `The server has not finished copying what "${nameOf(source.key)}" holds. The copy exists, but may be incomplete: check it on the server.`,
    );
  }
}
