import { isDeepStrictEqual } from 'node:util';
import type { Fields } from '../../base/values.ts';
import { idsIn, matching, toInteger } from '../engine/decode.ts';
import { children, linked, linking } from '../engine/relations.ts';
import { invalid } from '../engine/replies.ts';
import {
  type Call,
  choice,
  computed,
  count,
  each,
  fixed,
  flag,
  integer,
  json,
  type Models,
  NAMED,
  parent,
  pick,
  READ_ONLY,
  type Row,
  ref,
  type Store,
  text,
} from '../engine/schema.ts';
import { insert, remove } from '../engine/writes.ts';
import { credentialOf } from './attachments.ts';
import { copying } from './copies.ts';
import { setting } from './default-settings.ts';

const NODE_STATES = 'installed provisioning provision-fail ready unavailable deprovisioning deprovision-fail';

function checkHostnames(value: unknown, store: Store): string | undefined {
  if (!Array.isArray(value)) return 'Must be a list of hostnames.';
  const unknown = value.filter((hostname) => !store.find('instances', { hostname }));
  return unknown.length ? `There is no instance named ${unknown.join(', ')}.` : undefined;
}

/** Attaching an instance to a group by hand pins it in the group's policy. */
function pin(store: Store, group: Row, instance: Row, member: boolean): void {
  const others = (group.policy_instance_list as unknown[]).filter((hostname) => hostname !== instance.hostname);
  store.update(group, { policy_instance_list: member ? [...others, instance.hostname] : others });
  store[member ? 'link' : 'unlink'](group, 'instances', instance);
}

function checkInstance({ store }: Call, draft: Fields, old?: Row): void {
  const onKubernetes = setting(store, 'IS_K8S');
  if (!old && !onKubernetes) invalid('__all__', 'Instances can be added only on Kubernetes (the setting IS_K8S).');
  if (!old && !/^(hop|execution)$/.test(String(draft.node_type))) invalid('node_type', 'Must be execution or hop.');
  if (draft.peers_from_control_nodes && !draft.listener_port) invalid('__all__', 'Peering needs a listener_port.');
  draft.capacity_adjustment = Number(draft.capacity_adjustment).toFixed(2);
  draft.peers = (draft.peers as unknown[]).map(toInteger);
  const mesh =
    onKubernetes && !old?.managed ? [] : ['node_state', 'peers', 'listener_port', 'peers_from_control_nodes'];
  const frozen = ['hostname', 'node_type', ...mesh].find((name) => old && !isDeepStrictEqual(draft[name], old[name]));
  if (frozen) invalid(frozen, 'Cannot be changed on this instance.');
}

/** A listening instance has one address, which is what other instances name as a peer. */
function saveInstance({ store }: Call, instance: Row): void {
  const address = store.find('receptor_addresses', { instance: instance.id });
  const values = { port: instance.listener_port, ...pick(instance, ['peers_from_control_nodes']) };
  if (address && values.port) store.update(address, values);
  else if (address) remove(store, address);
  else if (values.port)
    insert(store, 'receptor_addresses', { ...values, address: instance.hostname, instance: instance.id });
  if (instance.node_state === 'deprovisioning') remove(store, instance);
}

export const INFRASTRUCTURE: Models = {
  execution_environments: {
    type: 'execution_environment',
    fields: {
      ...NAMED,
      organization: ref('organizations', { cascade: true }),
      image: text({ required: true, max: 1024, check: matching(/^\w[\w.:/@-]*$/, 'Must be the name of an image.') }),
      managed: fixed(flag()),
      credential: ref('credentials', { check: credentialOf('registry') }),
      pull: choice(['', 'always', 'missing', 'never']),
    },
    unique: ['name'],
    order: ['-created'],
    naming: ['name'],
    brief: ['image'],
    relations: { unified_job_templates: children('unified_job_templates', 'execution_environment') },
    actions: { copy: copying() },
    undeletable: (_, row) => (row.managed ? 'A built-in execution environment cannot be deleted.' : undefined),
  },
  instance_groups: {
    type: 'instance_group',
    fields: {
      name: text({ required: true, max: 250 }),
      ...each('max_concurrent_jobs max_forks policy_instance_minimum', count()),
      instances: computed((store, row) => store.linked(row, 'instances').length),
      is_container_group: flag(),
      credential: ref('credentials', { check: credentialOf('kubernetes') }),
      policy_instance_percentage: integer(0, { min: 0, max: 100 }),
      policy_instance_list: json([], { check: checkHostnames }),
      pod_spec_override: text(),
    },
    unique: ['name'],
    naming: ['name'],
    brief: ['is_container_group'],
    roles: ['admin', 'use', 'read'],
    relations: {
      instances: linked('instances', 'instances', {
        attach: ({ store }, group, instance) => pin(store, group, instance, true),
        detach: ({ store }, group, instance) => pin(store, group, instance, false),
      }),
    },
    check(_, { credential, is_container_group }) {
      if (credential && !is_container_group) invalid('is_container_group', 'Only a container group has a credential.');
    },
    saved({ store }, group, old) {
      const pinned = (row?: Row): Row[] =>
        ((row?.policy_instance_list ?? []) as unknown[]).flatMap((hostname) => store.where('instances', { hostname }));
      for (const instance of pinned(old)) store.unlink(group, 'instances', instance);
      for (const instance of pinned(group)) store.link(group, 'instances', instance);
    },
    undeletable: (_, { name }) =>
      /^(controlplane|default)$/.test(`${name}`) ? `${name} cannot be deleted.` : undefined,
  },
  instances: {
    type: 'instance',
    fields: {
      hostname: text({ required: true, max: 250 }),
      capacity_adjustment: text({
        initial: '1.00',
        check: matching(/^\d(\.\d*)?$/, 'Must be a small decimal number.'),
      }),
      capacity: fixed(integer(100)),
      ...each('enabled managed_by_policy', flag(true)),
      node_type: choice(['execution', 'control', 'hybrid', 'hop']),
      node_state: choice(NODE_STATES.split(' ')),
      managed: fixed(flag()),
      peers: json([], { check: idsIn('receptor_addresses') }),
      listener_port: integer(null, { min: 1024, max: 65535 }),
      peers_from_control_nodes: flag(),
    },
    without: ['DELETE'],
    unique: ['hostname'],
    order: ['hostname'],
    naming: ['hostname'],
    brief: ['hostname'],
    relations: {
      instance_groups: linking('instance_groups', 'instances', {
        attach: ({ store }, instance, group) => pin(store, group, instance, true),
        detach: ({ store }, instance, group) => pin(store, group, instance, false),
      }),
      receptor_addresses: children('receptor_addresses', 'instance'),
      peers: {
        table: 'receptor_addresses',
        rows: (store, row) => (row.peers as unknown[]).flatMap((id) => store.get('receptor_addresses', id) ?? []),
      },
    },
    check: checkInstance,
    saved: saveInstance,
  },
  receptor_addresses: {
    type: 'receptor_address',
    fields: {
      address: text(),
      port: integer(),
      protocol: text({ initial: 'tcp' }),
      canonical: flag(true),
      instance: parent('instances'),
      peers_from_control_nodes: flag(),
    },
    without: READ_ONLY,
    removed(store, { id }) {
      for (const instance of store.all('instances')) {
        store.update(instance, { peers: (instance.peers as unknown[]).filter((peer) => peer !== id) });
      }
    },
  },
  labels: {
    type: 'label',
    fields: { name: NAMED.name, organization: parent('organizations') },
    without: ['DELETE'],
    unique: ['name', 'organization'],
    order: ['organization', 'name'],
    naming: ['name', 'organization'],
    owner: 'organization',
  },
};
