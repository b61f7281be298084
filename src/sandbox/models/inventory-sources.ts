import type { Fields } from '../../base/values.ts';
import { children, members } from '../engine/relations.ts';
import { invalid } from '../engine/replies.ts';
import {
  type Call,
  choice,
  count,
  each,
  fixed,
  flag,
  integer,
  type Models,
  parent,
  type Relation,
  type Row,
  ref,
  text,
} from '../engine/schema.ts';
import { VARIABLES } from '../engine/variables.ts';
import { briefOf } from '../engine/views.ts';
import { syncInventory } from '../runs/inventory-sync.ts';
import { UPDATE } from '../runs/launch.ts';
import { notifiers } from './attachments.ts';
import { jobModel, templateModel, UPDATE_STATE } from './unified.ts';

const SOURCES =
  'scm file constructed ec2 gce azure_rm vmware satellite6 openstack rhv controller insights terraform openshift_virtualization';

const OPTIONS = {
  source: choice(SOURCES.split(' '), { required: true }),
  ...each('source_path scm_branch enabled_var enabled_value host_filter limit', text()),
  source_vars: VARIABLES,
  credential: ref('credentials'),
  ...each('overwrite overwrite_vars', flag()),
  timeout: integer(),
  verbosity: choice([1, 0, 2]),
  execution_environment: ref('execution_environments'),
};

function checkSource({ store }: Call, draft: Fields, old?: Row): void {
  const inventory = store.get('inventories', draft.inventory);
  if (!old && inventory?.kind) invalid('inventory', 'A smart or constructed inventory cannot be given a source.');
  if (!old && draft.source === 'constructed') invalid('source', 'Only a constructed inventory has this source.');
  if (draft.source === 'scm' && !draft.source_project) invalid('source_project', 'An scm source needs a project.');
  if (store.get('projects', draft.source_project)?.scm_type === '') invalid('source_project', 'It cannot be manual.');
  const stray = ['source_path', 'source_project', 'scm_branch'].filter((name) => draft[name]);
  if (draft.source !== 'scm' && stray.length) invalid('detail', `Only an scm source has ${stray.join(' or ')}.`);
  draft.organization = inventory?.organization;
}

function imported(table: string): Relation {
  return {
    table,
    rows: (store, source) => store.linking(source, 'inventory_sources').filter((row) => row.table === table),
  };
}

export const INVENTORY_SOURCES: Models = {
  inventory_sources: templateModel('inventory_updates', {
    type: 'inventory_source',
    fields: {
      ...OPTIONS,
      ...UPDATE_STATE,
      inventory: parent('inventories'),
      update_on_launch: flag(),
      update_cache_timeout: count(),
      source_project: ref('projects', { cascade: true }),
    },
    unique: ['name', 'inventory'],
    order: ['inventory', 'name'],
    naming: ['name', 'inventory'],
    brief: ['source', 'last_updated', 'status'],
    owner: 'inventory',
    relations: {
      ...notifiers(),
      inventory_updates: children('inventory_updates', 'inventory_source'),
      hosts: imported('hosts'),
      groups: imported('groups'),
      credentials: { table: 'credentials', rows: (store, row) => [store.follow(row, 'credential') ?? []].flat() },
    },
    actions: { update: UPDATE },
    summary: (store, row) => ({ credentials: members(store, row, 'credentials').map((one) => briefOf(store, one)) }),
    check: checkSource,
  }),
  inventory_updates: jobModel({
    type: 'inventory_update',
    fields: {
      ...OPTIONS,
      inventory: ref('inventories'),
      inventory_source: parent('inventory_sources'),
      ...each('license_error org_host_limit_error', flag()),
      source_project_update: ref('project_updates'),
      source_project: fixed(ref('projects')),
    },
    run: syncInventory,
  }),
};
