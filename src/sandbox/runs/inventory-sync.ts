import { type Fields, isMap, own, toJson } from '../../base/values.ts';
import type { Row, Store } from '../engine/schema.ts';
import { variablesOf } from '../engine/variables.ts';
import { insert, remove } from '../engine/writes.ts';
import { hostsOf } from '../models/inventory-script.ts';
import { simulateSync } from './simulation.ts';

interface Found {
  name: string;
  variables: Fields;
  groups: string[];
}

/** There is no cloud to ask, so the source's variables say what it finds: `sandbox_hosts: {group: [host]}`. */
function declaredHosts({ sandbox_hosts }: Fields): Found[] {
  return Object.entries(isMap(sandbox_hosts) ? sandbox_hosts : {}).flatMap(([group, hosts]) =>
    [hosts].flat().map((name) => ({ name: String(name), variables: {}, groups: [group] })),
  );
}

/** The hosts of the input inventories, in the keyed groups whose key is a plain variable. */
function constructedHosts(store: Store, inventory: Row, { keyed_groups }: Fields): Found[] {
  const hosts = store.linked(inventory, 'input_inventories').flatMap((input) => hostsOf(store, input));
  const keyed = [keyed_groups].flat().filter(isMap);
  return hosts.map((host) => {
    const variables = variablesOf(host.variables);
    const groups = keyed.flatMap(({ key, prefix = '', separator = '_' }) =>
      [own(variables, String(key)) ?? []].flat().map((value) => `${prefix}${separator}${value}`.replace(/\W/g, '_')),
    );
    return { name: String(host.name), variables, groups };
  });
}

function importHosts(store: Store, update: Row): void {
  const source = store.follow(update, 'inventory_source') as Row;
  const inventory = store.follow(source, 'inventory') as Row;
  const options = variablesOf(update.source_vars);
  const stale = new Set(store.linking(source, 'inventory_sources'));
  const save = (table: string, name: string, variables: Fields = {}): Row => {
    const key = { name, inventory: inventory.id };
    const row =
      store.find(table, key) ?? insert(store, table, { ...key, description: 'imported', variables: toJson(variables) });
    store.link(row, 'inventory_sources', source);
    stale.delete(row);
    return row;
  };
  const found = update.source === 'constructed' ? constructedHosts(store, inventory, options) : declaredHosts(options);
  for (const { name, variables, groups } of found) {
    const host = save('hosts', name, variables);
    for (const group of groups) if (group !== 'all') store.link(save('groups', group), 'hosts', host);
  }
  if (update.overwrite) for (const row of stale) remove(store, row);
}

export function syncInventory(store: Store, update: Row): void {
  simulateSync(store, update, ['source_path', 'scm_branch', 'source_vars'], () => importHosts(store, update));
}
