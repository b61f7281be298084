import type { Fields } from '../base/values.ts';
import { ApiError, type Client, type Item, type Reply } from '../http/index.ts';
import { isPending } from '../plan/change.ts';
import { settleAll } from './associate.ts';
import { HostBatcher, inHalves } from './bulk.ts';
import { create } from './converge.ts';
import { readScript } from './shortcuts.ts';
import { fitsQuery, readAll } from './snapshot.ts';
import { Table } from './table.ts';
import { changeTo } from './task.ts';
import { type TowerModule, taskOf } from './tower-module.ts';

/** One page of hosts, and less than the server's default limit for a bulk deletion. */
const IDS_PER_REQUEST = 200;

/** Gives the hosts of these names, having created the missing ones together. Each is a change of its own. */
export async function createHosts(module: TowerModule, inventory: Item, hosts: Fields[]): Promise<Item[]> {
  const task = taskOf(module);
  const { client } = task.connection;
  const match = { inventory: inventory.id };
  const names = hosts.map(({ name }) => String(name));
  // A few hosts are asked for by name, since the inventory may be of any size.
  const read = async (): Promise<Item[]> =>
    fitsQuery(names)
      ? readAll(client, 'hosts', { ...match, or__name: names })
      : (await readScript(client, inventory)).hosts.find(match);
  const stored = isPending(inventory.id) || !names.length ? [] : await read();
  const present = new Table(task.check ? task.overlay.over('hosts', match, stored) : stored);
  const batcher = new HostBatcher(client);
  return settleAll(
    hosts.map(async (host) => {
      const [existing] = present.find({ name: String(host.name) });
      return existing ?? (await create(task, 'hosts', { ...host, inventory }, { batcher })).item;
    }),
  );
}

async function deleteTogether(client: Client, ids: number[]): Promise<never[]> {
  // The server deletes all of a batch or none.
  const recover = async (): Promise<Reply | undefined> =>
    (await client.page('hosts', { id: ids[0] })).count ? undefined : { status: 201, body: {} };
  try {
    await client.request('POST', 'bulk/host_delete', { body: { hosts: ids }, recover });
    return [];
  } catch (error) {
    if (!(error instanceof ApiError && error.status === 400 && ids.length > 1)) throw error;
    return inHalves(ids, (half) => deleteTogether(client, half));
  }
}

/** Deletes those of these hosts that still exist. Each is a change of its own. */
export async function deleteHosts(module: TowerModule, given: readonly number[]): Promise<void> {
  const task = taskOf(module);
  const { client, cache, planned } = task.connection;
  const ids = [...new Set(given)];
  for (let start = 0; start < ids.length; start += IDS_PER_REQUEST) {
    const part = ids.slice(start, start + IDS_PER_REQUEST);
    const stored = new Table(await readAll(client, 'hosts', { id__in: part.join(',') }));
    const hosts = part.flatMap((id) =>
      task.check ? planned.over('hosts', { id }, stored.find({ id })) : stored.find({ id }),
    );
    // The request waits a turn, and so holds only the hosts that the gate has let through.
    const approved: number[] = [];
    let sending: Promise<unknown> | undefined;
    const join = (id: number): Promise<unknown> => {
      approved.push(id);
      sending ??= Promise.resolve().then(() => deleteTogether(client, approved).finally(() => cache.drop()));
      return sending;
    };
    await settleAll(hosts.map((host) => task.write(changeTo('delete', 'hosts', host), () => join(host.id))));
    if (task.check) for (const { id } of hosts) planned.delete('hosts', id);
  }
}
