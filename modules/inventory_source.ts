import { defineResource, InputError, p, type Refuses } from '../src/kit.ts';
import { CONSTRUCTED_SOURCE, isConstructedName } from './shared/constructed.ts';
import { unlessImporting } from './shared/imports.ts';
import { custom_virtualenv, notifications, update_secrets } from './shared/options.ts';
import { fault, linked, refusedInventory } from './shared/refusals.ts';
import { notifierFilters } from './shared/reverse-filters.ts';
import { verifyWith } from './shared/verify.ts';

const CLOUDS = ['ec2', 'gce', 'azure_rm', 'vmware', 'satellite6', 'openstack', 'rhv', 'controller'] as const;

const refusedFields: Refuses = async (row, sent, rows) => {
  if (row.source === 'constructed') return [];
  const scm = row.source === 'scm';
  const project = await linked(rows, 'projects', sent.source_project);
  return [
    ...(await refusedInventory(row, sent, rows)),
    ...fault(
      scm && !row.source_project && (sent.source || 'source_project' in sent),
      'source_project',
      'is needed with source scm.',
    ),
    ...fault(project && !project.scm_type, 'source_project', 'cannot be a manual project.'),
    ...['source_project', 'source_path'].flatMap((field) => fault(!scm && sent[field], field, 'needs source scm.')),
  ];
};

export const inventory_source = defineResource({
  endpoint: 'inventory_sources',
  summary: 'Create, update or delete a source that an inventory takes hosts from.',
  identity: ['name', 'inventory'],
  neededToCreate: ['source'],
  list: { name: 'inventory_sources', rank: 150, tags: ['inventories'], perEnvironment: true, braces: ['source_vars'] },
  traits: {
    launches: 'inventory_update',
    organizationFrom: 'inventory',
    extensions: {
      source: { type: 'choice', choices: ['ascender', 'vmware_esxi'] },
      instance_groups: { type: 'relation' },
    },
    fates: { source_project: 'deleted' },
    serverFields: ({ source }) => (source === 'constructed' ? Object.keys(CONSTRUCTED_SOURCE) : []),
    hasGeneratedName: ({ source }) => source === 'constructed',
    prune: (row, read) => row.source !== 'constructed' && unlessImporting(row, [row], read),
    refuses: { fields: refusedFields },
    exportAs: 'inventory_sources',
    exportsWith: ['schedules'],
    reverseFilters: {
      source_project: 'scm_inventory_sources',
      credential: 'unifiedjobtemplates',
      execution_environment: 'unifiedjobtemplates',
      ...notifierFilters('unifiedjobtemplate'),
    },
  },
  rules: { verify: verifyWith(refusedFields, 'source', { source_project: true }) },
  params: {
    name: p.name({
      required: true,
      help: 'Name of the source. For a constructed inventory it is "Auto-created source for: INVENTORY".',
    }),
    inventory: p.ref('inventories', { required: true, help: 'Inventory that it fills.' }),
    organization: p.ref('organizations', { field: false, help: 'Organization that the inventory is in.' }),
    description: p.string({ help: 'Description of the source.' }),
    source: p.choice(['scm', ...CLOUDS, 'insights', 'terraform', 'openshift_virtualization', 'constructed', 'file'], {
      help: 'Where the hosts come from; scm is a file in a project.',
    }),
    source_project: p.ref('projects', { help: 'For scm, the project that holds the file.' }),
    source_path: p.string({ help: 'For scm, the file or folder in the project.' }),
    scm_branch: p.string({ help: "For scm, a branch to use instead of the project's." }),
    source_vars: p.map({ help: 'Settings for the inventory plugin. This replaces the whole stored value.' }),
    credential: p.ref('credentials', { help: 'Credential for the place that the hosts come from.' }),
    execution_environment: p.ref('execution_environments', { help: 'Execution environment that a sync runs in.' }),
    enabled_var: p.string({
      help: 'Host variable that says whether a host is enabled. Use dots for a nested key, as in status.power_state.',
    }),
    enabled_value: p.string({ help: 'Value of enabled_var that means enabled.' }),
    host_filter: p.string({ help: 'Regular expression that the names of imported hosts must match.' }),
    limit: p.string({ help: 'Host pattern that imported hosts must match.' }),
    overwrite: p.boolean({ help: 'Remove the hosts and groups that the source no longer has.' }),
    overwrite_vars: p.boolean({ help: 'Replace variables instead of merging them.' }),
    timeout: p.integer({ help: 'Seconds after which a sync is cancelled; 0 for never.' }),
    verbosity: p.choice([0, 1, 2], { initial: 1, help: 'How much a sync prints.' }),
    update_on_launch: p.boolean({ help: 'Sync before each job.' }),
    update_cache_timeout: p.integer({
      help: 'Skip the sync on launch if the last one is less than this many seconds old.',
    }),
    ...notifications,
    update_secrets,
    custom_virtualenv,
  },
  async narrow(found, module, args, { parents }) {
    const inventory = parents?.inventory;
    if (found.length || inventory?.kind !== 'constructed' || ('state' in args && args.state === 'absent')) return found;
    // The server made that source itself, perhaps after the run had read the list of all sources.
    const source =
      (await module.get_one(`inventories/${inventory.id}/inventory_sources`, {})) ??
      (await module.get_one('inventory_sources', { inventory }));
    if (source && (source.name === args.name || isConstructedName(args.name))) return [source];
    const message = `must be "${source?.name}", not "${args.name}": a constructed inventory has only that source.`;
    throw new InputError([{ path: ['name'], message }]);
  },
  examples: [
    {
      title: 'Take hosts from a file in a project',
      args: {
        name: 'From git',
        inventory: 'Production',
        source: 'scm',
        source_project: 'Samples',
        source_path: 'inventories/production.yml',
        overwrite: true,
      },
    },
    {
      title: 'Say how a constructed inventory is built',
      args: {
        name: 'Auto-created source for: Everything',
        inventory: 'Everything',
        source_vars: { plugin: 'constructed', keyed_groups: [{ key: 'region', prefix: 'region' }] },
      },
    },
  ],
});
