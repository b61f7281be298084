import { dig } from '../base/paths.ts';
import { type Fields, filterValues } from '../base/values.ts';
import { type Client, type Item, type Query, unlessStatus } from '../http/index.ts';
import { Table } from './table.ts';

/** The variables in which the script gives each host's id and state. They hide any of the same name that a host has. */
const ADDED_VARIABLES = /^remote_(host|tower)_(id|enabled)$/;

/** A filter for the hosts that may have such a variable themselves. A backslash may be part of another spelling of one. */
export const MAY_HAVE_HIDDEN_VARIABLES: Query = { or__variables__contains: ['remote_host_', 'remote_tower_', '\\'] };

/** What `inventories/N/script` says. It takes the server far less time than one page of the list of hosts. */
export interface Script {
  /** Each host's id, name, inventory and `enabled`. */
  hosts: Table;
  /** A host's variables, as a mapping or as text, less any that the script hides. */
  variables(host: string): unknown;
  /** The names of a group's direct members, or undefined if only the group's own list can tell. */
  members(group: string, relation: string): string[] | undefined;
}

/** One variable that JSON cannot hold, such as `.inf`, makes the server fail to write a script. Its lists still work. */
export const unlessScriptFails = unlessStatus(500);

async function scriptOf(client: Client, { id }: Item, towervars?: 1): Promise<Fields | undefined> {
  const query = { hostvars: 1, all: 1, towervars };
  return (await client.request<Fields>('GET', `inventories/${id}/script`, { query }).catch(unlessScriptFails))?.body;
}

/** What the list of hosts says, for an inventory whose script fails. */
async function readList(client: Client, { id }: Item): Promise<Script> {
  const hosts = new Table(await client.all(`inventories/${id}/hosts`));
  return { hosts, variables: (name) => hosts.find({ name })[0]?.variables, members: () => undefined };
}

function variablesIn(script: Fields, host: string): Fields {
  return (dig(script, '_meta', 'hostvars', host) ?? {}) as Fields;
}

/** All of an inventory's groups and hosts. */
export async function readScript(client: Client, inventory: Item): Promise<Script> {
  const script = await scriptOf(client, inventory, 1);
  if (!script) return readList(client, inventory);
  const summary_fields = { inventory: { id: inventory.id, name: inventory.name } };
  const hosts = Object.entries((dig(script, '_meta', 'hostvars') ?? {}) as Record<string, Fields>).map(
    ([name, added]) => ({
      id: added.remote_tower_id as number,
      type: 'host',
      name,
      inventory: inventory.id,
      enabled: added.remote_tower_enabled === 'true',
      summary_fields,
    }),
  );
  return {
    hosts: new Table(hosts),
    variables: (host) => filterValues(variablesIn(script, host), (_, name) => !ADDED_VARIABLES.test(name)),
    members: (group, relation) => (dig(script, group, relation) ?? []) as string[],
  };
}

/** All the variables of each host. This form of the script hides none, but has no ids. */
export async function readAllVariables(client: Client, inventory: Item): Promise<Script['variables']> {
  const script = await scriptOf(client, inventory);
  return script ? (host) => variablesIn(script, host) : (await readList(client, inventory)).variables;
}
