import { randomUUID } from 'node:crypto';
import type { Fields } from '../../base/values.ts';
import { column, internal, type Model, type Row, type Store } from '../engine/schema.ts';

export type Version = '2.5' | '2.6';

/** What a model can know about the platform that its store is part of. */
export interface Stores {
  version: Version;
  gateway: Store;
  controller: Store;
  eda: Store | undefined;
}

const platforms = new WeakMap<Store, Stores>();

export function joinPlatform(stores: Stores): void {
  for (const store of [stores.gateway, stores.controller, stores.eda]) if (store) platforms.set(store, stores);
}

/** The other services beside this one. */
export function platformOf(store: Store): Stores {
  return platforms.get(store) as Stores;
}

/** The `ansible_id` of an organization, team or user, which is the same in every service. */
export function ansibleIdOf(store: Store, row: Row): unknown {
  if (!row.ansible_id) store.update(row, { ansible_id: randomUUID() });
  return row.ansible_id;
}

/** A service's own row for an organization, team or user of another. */
export function copyIn(store: Store, { table, ansible_id }: Row): Row | undefined {
  return ansible_id ? store.find(table, { ansible_id }) : undefined;
}

/** Makes a model show the `ansible_id` of its rows, and lets lists filter on it. */
export function withAnsibleId(model: Model): Model {
  const summary = (store: Store, row: Row): Fields => ({
    ...model.summary?.(store, row),
    resource: { ansible_id: ansibleIdOf(store, row), resource_type: `shared.${model.type}` },
  });
  const saved: Model['saved'] = (call, row, old) => {
    ansibleIdOf(call.store, row);
    model.saved?.(call, row, old);
  };
  return { ...model, summary, saved, fields: { ...model.fields, resource__ansible_id: internal(column(ansibleIdOf)) } };
}
