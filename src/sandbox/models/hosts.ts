import { type Fields, toJson } from '../../base/values.ts';
import { sorted } from '../engine/lists.ts';
import { linked, linking, reachable } from '../engine/relations.ts';
import { forbid, invalid, ok, refuse } from '../engine/replies.ts';
import {
  type Call,
  computed,
  each,
  fixed,
  flag,
  json,
  type Model,
  type Models,
  NAMED,
  parent,
  pick,
  type Relation,
  type Reply,
  type Row,
  type Store,
  text,
} from '../engine/schema.ts';
import { VARIABLE_DATA, VARIABLES, variablesOf } from '../engine/variables.ts';
import { capped } from '../engine/views.ts';
import { remove } from '../engine/writes.ts';

const descendants = (store: Store, group: Row): Row[] => reachable([group], (row) => store.linked(row, 'children'));

export function allHostsOf(store: Store, group: Row): Row[] {
  return [...new Set(descendants(store, group).flatMap((row) => store.linked(row, 'hosts')))];
}

/** Hosts and groups share one set of names in an inventory that holds its own members. */
function checkMember({ store }: Call, draft: Fields, old: Row | undefined, rivals: string): void {
  if (old && draft.inventory !== old.inventory) forbid('A host or group cannot move to another inventory.');
  if (store.get('inventories', draft.inventory)?.kind) {
    refuse({ inventory: { detail: 'A smart or constructed inventory has no members of its own.' } });
  }
  if (store.find(rivals, pick(draft, ['name', 'inventory']))) {
    invalid('__all__', `One of this inventory's ${rivals} has that name.`);
  }
}

function checkHost(call: Call, draft: Fields, old?: Row): void {
  const [, name, port] = /^([^:]*):([^:]*)$/.exec(String(draft.name)) ?? [];
  if (port !== undefined) {
    if (!/^\d+$/.test(port) || Number(port) < 1 || Number(port) > 65535) invalid('name', `"${port}" is not a port.`);
    Object.assign(draft, {
      name,
      variables: toJson({ ...variablesOf(draft.variables), ansible_ssh_port: Number(port) }),
    });
  }
  checkMember(call, draft, old, 'groups');
}

/** Takes along the groups and hosts below it that belong to nothing else. */
function deleteGroup({ store }: Call, group: Row): Reply {
  const doomed = new Set([group]);
  for (const row of doomed) {
    for (const name of ['children', 'hosts']) {
      const below = store.linked(row, name);
      for (const member of below)
        if (store.linking(member, name).every((other) => doomed.has(other))) doomed.add(member);
    }
  }
  for (const row of doomed) remove(store, row);
  return ok(undefined, 204);
}

const IN_SAME_INVENTORY: Partial<Relation> = { preset: (row) => pick(row, ['inventory']) };

const SOURCES: Relation = { table: 'inventory_sources', rows: (store, row) => store.linked(row, 'inventory_sources') };

const MEMBER = {
  unique: ['name', 'inventory'],
  order: ['name'],
  naming: ['name', 'inventory'],
  owner: 'inventory',
  actions: { variable_data: VARIABLE_DATA },
} satisfies Partial<Model>;

export const HOSTS: Models = {
  hosts: {
    ...MEMBER,
    type: 'host',
    fields: {
      ...NAMED,
      inventory: parent('inventories'),
      enabled: flag(true),
      instance_id: text({ max: 1024 }),
      variables: VARIABLES,
      has_active_failures: fixed(flag()),
      has_inventory_sources: computed((store, row) => SOURCES.rows(store, row).length > 0),
      ...each('last_job last_job_host_summary ansible_facts_modified', fixed(json(null))),
    },
    relations: {
      groups: linking('groups', 'hosts', IN_SAME_INVENTORY),
      all_groups: {
        table: 'groups',
        rows: (store, host) => reachable(store.linking(host, 'hosts'), (group) => store.linking(group, 'children')),
      },
      inventory_sources: SOURCES,
    },
    summary: (store, host) => ({
      groups: capped(sorted(store, 'groups', store.linking(host, 'hosts')), 5),
      recent_jobs: [],
    }),
    check: checkHost,
  },
  groups: {
    ...MEMBER,
    type: 'group',
    fields: {
      ...NAMED,
      name: {
        ...NAMED.name,
        check: (name) => (name === 'all' || name === '_meta' ? `${name} is reserved.` : undefined),
      },
      inventory: parent('inventories'),
      variables: VARIABLES,
    },
    relations: {
      hosts: linked('hosts', 'hosts', { ...IN_SAME_INVENTORY, reuse: true }),
      children: linked('groups', 'children', IN_SAME_INVENTORY, ({ store }, group, child) => {
        if (descendants(store, child).includes(group)) refuse({ error: 'A group cannot be inside itself.' });
      }),
      parents: linking('groups', 'children', { hidden: true }),
      all_hosts: { table: 'hosts', rows: allHostsOf },
      inventory_sources: SOURCES,
    },
    check: (call, draft, old) => checkMember(call, draft, old, 'hosts'),
    delete: deleteGroup,
  },
};
