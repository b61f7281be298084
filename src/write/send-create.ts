import { TaskError } from '../base/errors.ts';
import { type Item, wordsOf } from '../base/items.ts';
import { poll, type Waiter } from '../base/polling.ts';
import { isEmpty } from '../base/values.ts';
import { identityOf, type Kind } from '../catalog/index.ts';
import { bodyOf, type Create } from '../diff/index.ts';
import { hasStatus, type Reply } from '../http/index.ts';
import { queryOf, type View } from '../read/index.ts';
import { deleteDuplicate } from './duplicates.ts';
import { AlreadyExists, type Batches, type Outcome, type Sending } from './subject.ts';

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

/**
 * True if the server would accept the same create twice. It checks a name only within the parents, so an object that
 * lacks one, such as a personal credential, may have namesakes. Nothing is known about a kind that is not declared.
 */
function allowsDuplicates({ catalog }: View, kind: Kind, draft: Item): boolean {
  return !catalog.has(kind.endpoint) || Object.keys(kind.parents).some((field) => isEmpty(draft[field]));
}

/**
 * The server can accept both a create and its repeat if it works on them at the same time. This keeps the first
 * of the two. It deletes only `made`, since the other object may be someone else's.
 */
async function keepFirst({ view, waiter }: Context, kind: Kind, made: Item): Promise<Item> {
  const rows = await view.client.all(kind.endpoint, queryOf(identityOf(kind, made)));
  const other = rows.find(({ id }) => id !== made.id);
  if (!other) return made;
  if (other.id > made.id) {
    const what = `${wordsOf(kind.type)} "${made.name}"`;
    throw new TaskError(`The ${what} was created twice after an unclear reply. Delete the second one, id ${other.id}.`);
  }
  await deleteDuplicate(view.client, waiter, kind.endpoint, made);
  return other;
}

async function post(context: Context, operation: Create, subject: Sending, again = false): Promise<Reply<Item>> {
  const { view, batches, waiter } = context;
  const { kind: endpoint, via } = operation;
  const kind = view.catalog.kind(endpoint);
  const body = bodyOf(kind, operation);
  const batching = endpoint === 'hosts' && !via && (subject.batch || batches.allHosts);
  const batched = batching && (await batches.hostCreates.create(body, subject.onStray));
  if (batched) return { status: 201, body: batched };

  const byIdentity = async (): Promise<Item | null> =>
    (await view.find(endpoint, identityOf(kind, subject.item)))[0] ?? null;
  const find = subject.find ?? (view.catalog.has(endpoint) ? byIdentity : undefined);
  const look = async (): Promise<Reply<Item> | undefined> => {
    view.cache.drop();
    const item = await find?.();
    return item ? { status: 201, body: item } : undefined;
  };
  let strayed = false;
  const onStray = (): void => {
    strayed = true;
    subject.onStray();
  };
  const once = allowsDuplicates(view, kind, subject.item);
  try {
    const reply = await view.client.request<Item>('POST', via ?? endpoint, {
      body,
      recover: find && look,
      once,
      onStray,
    });
    if (strayed && kind.launches) return { ...reply, body: await keepFirst(context, kind, reply.body) };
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
export async function sendCreate(context: Context, operation: Create, subject: Sending): Promise<Outcome> {
  const response = await post(context, operation, subject);
  // Some replies, such as that of a bulk request, have only a few of the object's fields.
  return { item: response.body.summary_fields ? response.body : { ...subject.item, ...response.body }, response };
}
