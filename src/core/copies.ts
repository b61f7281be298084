import { TaskError } from '../base/errors.ts';
import { type Fields, own } from '../base/values.ts';
import type { Item, Reply } from '../http/index.ts';
import { nameOf } from '../plan/compare.ts';
import { identityOf } from './converge.ts';
import { endpointOf } from './endpoints.ts';
import { changeTo, type Task } from './task.ts';
import { poll } from './wait.ts';

/** What an object holds that the server copies with it: by endpoint, the field that names the holder. */
const CONTENTS: Record<string, Record<string, string>> = {
  credentials: { credential_input_sources: 'target_credential' },
  inventories: { hosts: 'inventory', groups: 'inventory' },
  workflow_job_templates: { workflow_job_template_nodes: 'workflow_job_template' },
};

/** Notes a copy and all that it holds for the lookups of a check run. */
async function planCopy(task: Task, endpoint: string, source: Item, name: string): Promise<Item> {
  const { overlay } = task;
  const twins = new Map<string, Item>();
  const twin = (of: string, original: Item, changes: object): Item => {
    const item = { ...original, ...changes, id: overlay.pendingId() };
    twins.set(`${original.type}/${original.id}`, item);
    overlay.origins.set(item.id, { original, twins, edits: overlay.members.copyOf(of, original.id) });
    overlay.put(of, item);
    return item;
  };
  const made = twin(endpoint, source, { name });
  for (const [of, field] of Object.entries(own(CONTENTS, endpoint) ?? {})) {
    for (const part of await task.find(of, { [field]: source.id })) {
      const summary_fields: Fields = { ...(part.summary_fields as object), [field]: { id: made.id, name } };
      // A node's approval is its own, so the server copies that too, and renames it.
      const target = summary_fields.unified_job_template as Item | undefined;
      if (target?.unified_job_type === 'workflow_approval') {
        summary_fields.unified_job_template = { ...target, id: overlay.pendingId(), name: `${target.name} copy` };
      }
      twin(of, { ...part, type: endpointOf(of).type }, { [field]: made.id, summary_fields });
    }
  }
  return made;
}

/** The server answers a copy at once, and copies what the object holds afterwards, all in one transaction. */
async function awaitContents(task: Task, endpoint: string, source: Item, made: Item): Promise<void> {
  for (const [of, field] of Object.entries(own(CONTENTS, endpoint) ?? {})) {
    const holdsAny = async ({ id }: Item): Promise<true | undefined> =>
      (await task.connection.client.page(of, { [field]: id, page_size: 1 })).count > 0 || undefined;
    if (!(await holdsAny(source))) continue;
    if (await poll(task, 'the copy', () => holdsAny(made), { timeout: 600 })) return;
    throw new TaskError(`The server has not finished copying what "${nameOf(source)}" holds.`);
  }
}

/** Has the server copy `source` under a new name. */
export async function copy(task: Task, endpoint: string, source: Item, name: string): Promise<Item> {
  const { client, cache } = task.connection;
  const change = changeTo('create', endpoint, { ...source, name }, [{ path: 'copy_from', after: nameOf(source) }]);
  const recover = async (): Promise<Reply<Item> | undefined> => {
    cache.drop();
    const newest = (await task.find(endpoint, identityOf(endpoint, { ...source, name }))).at(-1);
    // A personal credential may have a namesake, but not one that is younger than this request.
    return newest && !namesakes.includes(newest.id) ? { status: 201, body: newest } : undefined;
  };
  const namesakes = (await task.find(endpoint, { name })).map(({ id }) => id);
  const reply = await task.write(change, () =>
    client.request<Item>('POST', `${endpoint}/${source.id}/copy`, { body: { name }, recover }),
  );
  if (reply) cache.drop(); // It copies what the object holds, too.
  const item = reply?.body ?? (await planCopy(task, endpoint, source, name));
  change.id = item.id;
  if (reply) await awaitContents(task, endpoint, source, item);
  return item;
}
