import { type Fields, filterValues, isEmpty } from '../../base/values.ts';
import { hostFilter } from '../engine/filters.ts';
import { sorted } from '../engine/lists.ts';
import { missing, notSimulated, ok } from '../engine/replies.ts';
import type { Call, Reply, Row, Store } from '../engine/schema.ts';
import { variablesOf } from '../engine/variables.ts';

/** A smart inventory has the hosts of its organization that match its filter, one for each name. */
export function hostsOf(store: Store, inventory: Row): Row[] {
  if (inventory.kind !== 'smart') return store.where('hosts', { inventory: inventory.id });
  const matches = store
    .where('inventories', { organization: inventory.organization, kind: '' })
    .flatMap(({ id }) => store.where('hosts', { inventory: id }))
    .filter(hostFilter(store, String(inventory.host_filter)).test);
  return [...new Map(matches.reverse().map((host) => [host.name, host])).values()];
}

const names = (rows: readonly Row[]): unknown[] => rows.map(({ name }) => name);
const withoutEmpty = (map: Fields): Fields => filterValues(map, (value) => !isEmpty(value));

function towerVariables({ id, enabled }: Row): Fields {
  const state = String(enabled);
  return { remote_host_enabled: state, remote_host_id: id, remote_tower_enabled: state, remote_tower_id: id };
}

/** The inventory in Ansible's script format. Any value but an empty one turns an option on, even `0`. */
export function script({ store, query }: Call, inventory: Row): Reply {
  if (query.get('subset')) notSimulated('inventory slices');
  const hosts = sorted(store, 'hosts', hostsOf(store, inventory)).filter((host) => host.enabled || query.get('all'));
  if (query.get('host')) {
    return ok(variablesOf((hosts.find(({ name }) => name === query.get('host')) ?? missing('host')).variables));
  }
  const shown = new Set(hosts);
  const ungrouped = new Set(hosts);
  const groups = sorted(store, 'groups', store.where('groups', { inventory: inventory.id }));
  const entries = groups.map((group) => {
    const members = store.linked(group, 'hosts').filter((host) => shown.has(host));
    for (const host of members) ungrouped.delete(host);
    const children = names(store.linked(group, 'children'));
    return [group.name, withoutEmpty({ hosts: names(members), children, vars: variablesOf(group.variables) })];
  });
  const all = {
    ...withoutEmpty({ vars: variablesOf(inventory.variables) }),
    hosts: names([...ungrouped]),
    ...withoutEmpty({ children: names(groups) }),
  };
  const hostvars = (host: Row): unknown[] => [
    host.name,
    { ...variablesOf(host.variables), ...(query.get('towervars') && towerVariables(host)) },
  ];
  const _meta = query.get('hostvars') ? { hostvars: Object.fromEntries(hosts.map(hostvars)) } : undefined;
  return ok({ all, ...withoutEmpty(Object.fromEntries(entries)), _meta });
}
