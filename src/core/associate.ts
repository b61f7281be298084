import { isMap } from '../base/values.ts';
import { ApiError, type Item } from '../http/index.ts';
import { type AssociationMode, memberSteps } from '../plan/associations.ts';
import { nameOf } from '../plan/compare.ts';
import { changeTo, type Task } from './task.ts';

/** Objects, earlier results or ids. */
export type Members = readonly (number | { id?: number | undefined })[];

/** By relation: all its members, or some to add or remove. An undefined one is not managed. */
export type Associations = Record<string, Members | { add: Members } | { remove: Members } | undefined>;

/** The server deletes an object that is detached from these, or moves it. */
const DETACHING_DELETES = new Set(['labels', 'children', 'groups']);

/** How a member reads in a diff. A role is known by what it is on. */
function labelOf(member: Item): string {
  const summary = isMap(member.summary_fields) ? member.summary_fields : {};
  const { resource_type: type, resource_name: name } = summary;
  return name ? `${String(member.name).toLowerCase()} on ${type} ${name}` : nameOf(member);
}

async function converge(
  task: Task,
  endpoint: string,
  item: Item,
  relation: string,
  wanted: Item[],
  mode: AssociationMode,
): Promise<void> {
  const named = new Map(wanted.map((member) => [member.id, member]));
  const current = await task.members(endpoint, item, relation, mode === 'set' ? undefined : [...named.keys()]);
  const { detach, attach } = memberSteps(relation, current, wanted, mode);
  const step = async (member: Item, attaching: boolean): Promise<void> => {
    // A node's row gives its edges as bare ids.
    const known = named.get(member.id) ?? member;
    const bare = known.type === item.type && nameOf(known) === String(known.id);
    const full = bare ? (await task.find(endpoint, { id: member.id }))[0] : known;
    const field = { path: relation, [attaching ? 'after' : 'before']: labelOf(full ?? member) };
    await task.write(changeTo(attaching ? 'associate' : 'disassociate', endpoint, item, [field]), () => {
      const path = `${endpoint}/${item.id}/${relation}`;
      const { client } = task.connection;
      // Attaching a credential twice is refused, so a lost reply is settled by looking.
      const recover = async (): Promise<{ status: number; body: unknown } | undefined> =>
        (await client.page(path, { id: member.id })).count > 0 === attaching ? { status: 204, body: null } : undefined;
      const body = { id: member.id, ...(!attaching && { disassociate: true }) };
      // So is a refusal, since another run may have been quicker.
      return client.request('POST', path, { body, recover }).catch(async (error: unknown) => {
        if (!(error instanceof ApiError && [400, 409, 500].includes(error.status) && (await recover()))) throw error;
      });
    });
    task.overlay.members.put(endpoint, item.id, relation, member, attaching);
  };
  for (const member of detach) await step(member, false);
  // Only hosts come in numbers; the server checks other members against each other, or keeps their order.
  if (relation === 'hosts') await settleAll(attach.map((member) => step(member, true)));
  else for (const member of attach) await step(member, true);
  if (detach.length && DETACHING_DELETES.has(relation) && !task.check) task.connection.cache.drop();
}

/** Waits for every write before failing, so that the record of what was done is complete. */
export async function settleAll<T>(writes: Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(writes);
  return Promise.all(writes);
}

export async function associate(
  task: Task,
  endpoint: string,
  item: Item,
  associations: Associations = {},
): Promise<void> {
  for (const [relation, given] of Object.entries(associations)) {
    if (given === undefined) continue;
    // The server allows one credential of each type, so there a new one has to replace the old.
    const whole = task.options.additive && relation !== 'credentials' ? 'add' : 'set';
    const [mode, members]: [AssociationMode, Members] =
      'add' in given ? ['add', given.add] : 'remove' in given ? ['remove', given.remove] : [whole, given];
    const wanted = members.map((member) => (typeof member === 'number' ? { id: member } : member) as Item);
    if (wanted.length || mode === 'set') await converge(task, endpoint, item, relation, wanted, mode);
  }
}
