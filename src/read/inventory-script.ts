import { dig } from '../base/paths.ts';
import type { Fields } from '../base/values.ts';
import type { Client, Item } from '../http/index.ts';
import { Table } from './table.ts';

/** The host fields that an inventory's script gives. */
const SCRIPT_FIELDS: readonly string[] = ['name', 'inventory', 'enabled', 'variables'];

/** How much of a host is read: enough to refer to it, the fields that the script gives, or its whole row. */
export type Detail = 'id' | 'script' | 'all';

export function detailFor(endpoint: string, needs: readonly string[] | undefined): Detail {
  if (endpoint !== 'hosts' || !needs?.every((field) => SCRIPT_FIELDS.includes(field))) return 'all';
  return needs.length ? 'script' : 'id';
}

/** What `inventories/N/script` says. It takes the server far less time than one page of the list of hosts. */
export interface Script {
  hosts: Table;
  /** The names of a group's direct members. */
  members(group: string, relation: string): string[];
}

async function scriptOf(client: Client, { id }: Item, towervars?: 1): Promise<Fields> {
  const query = { hostvars: 1, all: 1, towervars };
  return (await client.request<Fields>('GET', `inventories/${id}/script`, { query })).body;
}

/** All of an inventory's groups and hosts, without the hosts' variables. */
export async function readScript(client: Client, inventory: Item): Promise<Script> {
  const script = await scriptOf(client, inventory, 1);
  const summary_fields = { inventory: { id: inventory.id, name: inventory.name } };
  const hosts = Object.entries((dig(script, '_meta', 'hostvars') ?? {}) as Record<string, Fields>).map(
    ([name, marks]) => ({
      id: marks.remote_tower_id as number,
      type: 'host',
      name,
      inventory: inventory.id,
      enabled: marks.remote_tower_enabled === 'true',
      summary_fields,
    }),
  );
  return { hosts: new Table(hosts), members: (group, relation) => (dig(script, group, relation) ?? []) as string[] };
}

/**
 * Adds the hosts' variables. That takes a second request, because the first gives each host's id as the variable
 * `remote_tower_id`, which hides a variable of that name that the host has itself.
 */
export async function withVariables(client: Client, inventory: Item, { hosts, members }: Script): Promise<Script> {
  const rows = hosts.find({});
  const variables = rows.length ? dig(await scriptOf(client, inventory), '_meta', 'hostvars') : {};
  const whole = rows.map((host) => ({ ...host, variables: dig(variables, String(host.name)) ?? {} }));
  return { hosts: new Table(whole), members };
}
