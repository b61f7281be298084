import type { Fields } from '../base/values.ts';
import { type Module, type Result, type TowerModule, taskOf } from '../core/index.ts';
import { changeTo } from '../core/task.ts';
import type { Ref } from '../params/index.ts';
import type { ConfigEntry } from './entry.ts';

/** A DELETE would also take every host and group that is in no other group. Detaching it takes the group alone. */
async function deleteGroup(module: TowerModule, { name, inventory }: Fields): Promise<Result> {
  const holder = await module.find('inventories', inventory as Ref);
  const group = holder && (await module.get_one('groups', { name: String(name), inventory: holder }));
  if (!holder || !group) return module.finish();
  const task = taskOf(module);
  const { client, cache, planned } = task.connection;
  const path = `inventories/${holder.id}/groups`;
  const recover = async (): Promise<{ status: number; body: null } | undefined> =>
    (await client.page(path, { id: group.id })).count ? undefined : { status: 204, body: null };
  const body = { id: group.id, disassociate: true };
  await task.write(changeTo('delete', 'groups', group), () => client.request('POST', path, { body, recover }));
  if (task.check) planned.delete('groups', group.id);
  else cache.drop();
  module.offer({ SELF: group });
  return module.finish({ id: group.id });
}

const variants = new WeakMap<Module, Module>();

/** The entry, made so that deleting a group deletes nothing that the plan does not show. */
export function sparing(entry: ConfigEntry): ConfigEntry {
  if (entry.kind !== 'group' || entry.args.state !== 'absent') return entry;
  const module = variants.get(entry.module) ?? { ...entry.module, run: deleteGroup };
  variants.set(entry.module, module);
  return { ...entry, module };
}
