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
export const SCRIPT_FIELDS: readonly string[] = ['name', 'inventory', 'enabled', 'variables'];

export interface Script {
  hosts: Table;
  /** The names of a group's direct members. */
  members(group: string, relation: string): string[];
}

/** All of an inventory's hosts and groups, for a fraction of what one page of hosts costs. */
export async function readScript(client: Client, inventory: Item): Promise<Script> {
  const read = async (towervars?: 1): Promise<Fields> => {
    const query = { hostvars: 1, all: 1, towervars };
    return (await client.request<Fields>('GET', `inventories/${inventory.id}/script`, { query })).body;
  };
  // Twice, since the ids come as variables that would overwrite a host's own of the same name.
  const [plain, marked] = await Promise.all([read(), read(1)]);
  const summary_fields = { inventory: { id: inventory.id, name: inventory.name } };
  const hosts = Object.entries((dig(marked, '_meta', 'hostvars') ?? {}) as Record<string, Fields>).map(
    ([name, marks]) => ({
      id: marks.remote_tower_id as number,
      type: 'host',
      name,
      inventory: inventory.id,
      enabled: marks.remote_tower_enabled === 'true',
      variables: dig(plain, '_meta', 'hostvars', name) ?? {},
      summary_fields,
    }),
  );
  return { hosts: new Table(hosts), members: (group, relation) => (dig(plain, group, relation) ?? []) as string[] };
}
