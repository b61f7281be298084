import { dig } from '../base/paths.ts';
import type { Fields } from '../base/values.ts';
import type { Client, Item } from '../http/index.ts';
import { Table } from './table.ts';

/** The members of a relation, where the object's own row lists them all. */
export function membersInRow(item: Item, relation: string): Item[] | undefined {
  if (item.type === 'workflow_job_template_node' && Array.isArray(item[relation])) {
    return item[relation].map((id: number) => ({ id, type: item.type }));
  }
  const summary = dig(item, 'summary_fields', relation);
  if (item.type === 'job_template' && relation === 'credentials') return summary as Item[] | undefined;
  const labels = relation === 'labels' ? (summary as { count: number; results: Item[] } | undefined) : undefined;
  return labels && labels.count === labels.results.length ? labels.results : undefined;
}

/** The host fields that an inventory's script gives. */
const SCRIPT_FIELDS: readonly string[] = ['name', 'inventory', 'enabled', 'variables'];

/** How much of an object is to be read: enough to refer to it, what a script gives, or its whole row. */
export type Detail = 'id' | 'script' | 'all';

export function detailFor(endpoint: string, needs: readonly string[] | undefined): Detail {
  if (endpoint !== 'hosts' || !needs?.every((field) => SCRIPT_FIELDS.includes(field))) return 'all';
  return needs.length ? 'script' : 'id';
}

export interface Script {
  hosts: Table;
  /** The names of a group's direct members. */
  members(group: string, relation: string): string[];
}

async function scriptOf(client: Client, { id }: Item, towervars?: 1): Promise<Fields> {
  const query = { hostvars: 1, all: 1, towervars };
  return (await client.request<Fields>('GET', `inventories/${id}/script`, { query })).body;
}

/** All of an inventory's groups and its hosts, less their variables, for a fraction of what one page of hosts costs. */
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

/** This takes a second read, since the ids come as variables that overwrite a host's own of the same name. */
export async function withVariables(client: Client, inventory: Item, { hosts, members }: Script): Promise<Script> {
  const rows = hosts.find({});
  const variables = rows.length ? dig(await scriptOf(client, inventory), '_meta', 'hostvars') : {};
  const whole = rows.map((host) => ({ ...host, variables: dig(variables, String(host.name)) ?? {} }));
  return { hosts: new Table(whole), members };
}
