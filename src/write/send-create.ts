import type { Item } from '../base/items.ts';
import { poll, type Waiter } from '../base/polling.ts';
import { identityOf } from '../catalog/index.ts';
import { bodyOf, type Create } from '../diff/index.ts';
import { hasStatus, type Reply } from '../http/index.ts';
import { queryOf, type View } from '../read/index.ts';
import { deleteDuplicate } from './duplicates.ts';
import { AlreadyExists, type Batches, type Outcome, type Subject } from './subject.ts';

interface Context {
  view: View;
  batches: Batches;
  waiter: Waiter;
}

/** Waits for the server to finish deleting an object of the same identity. Gives false if there is no hope of that. */
async function awaitFreeName({ view, waiter }: Context, endpoint: string, draft: Item): Promise<boolean> {
  const kind = view.catalog.kind(endpoint);
  const gone = async (): Promise<true | undefined> =>
    (await view.client.all(endpoint, queryOf(identityOf(kind, draft)))).length ? undefined : true;
  return Boolean(
    kind.deletedLater && (await poll(waiter, `the old ${kind.type} to be deleted`, gone, { timeout: 120 })),
  );
}

async function post(context: Context, operation: Create, subject: Subject, again = false): Promise<Reply<Item>> {
  const { view, batches, waiter } = context;
  const { kind: endpoint, via } = operation;
  const kind = view.catalog.kind(endpoint);
  const body = bodyOf(kind, operation);
  const batching = endpoint === 'hosts' && !via && (subject.batch || batches.allHosts);
  const batched = batching && (await batches.hosts.create(body));
  if (batched) return { status: 201, body: batched };

  const byIdentity = async (): Promise<Item | null> =>
    (await view.find(endpoint, identityOf(kind, subject.item)))[0] ?? null;
  const find = subject.find ?? (view.catalog.has(endpoint) ? byIdentity : undefined);
  const look = async (): Promise<Reply<Item> | undefined> => {
    view.cache.drop();
    const item = await find?.();
    return item ? { status: 201, body: item } : undefined;
  };
  try {
    const reply = await view.client.request<Item>('POST', via ?? endpoint, { body, recover: find && look });
    const older = kind.launches && (await batches.duplicates?.older(kind, reply.body));
    if (!older) return reply;
    await deleteDuplicate(view.client, waiter, endpoint, reply.body);
    throw new AlreadyExists(older);
  } catch (error) {
    // The server refuses a duplicate with a 400, or with a 500 when both requests got past its own check.
    if (!hasStatus(error, 400, 409, 500)) throw error;
    const existing = await look();
    if (existing) throw new AlreadyExists(existing.body);
    if (again || !(await awaitFreeName(context, endpoint, subject.item))) throw error;
    return post(context, operation, subject, true);
  }
}

/** Creates an object exactly once, also if the reply is lost. Throws `AlreadyExists` if someone else was first. */
export async function sendCreate(context: Context, operation: Create, subject: Subject): Promise<Outcome> {
  const response = await post(context, operation, subject);
  // Some replies, such as that of a bulk request, have only a few of the object's fields.
  return { item: response.body.summary_fields ? response.body : { ...subject.item, ...response.body }, response };
}
