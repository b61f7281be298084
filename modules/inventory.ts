import { defineResource, InputError, p } from '../src/kit.ts';
import { sourceOfConstructed } from './shared/constructed.ts';
import { unlessImporting } from './shared/imports.ts';
import { copy_from, instance_groups, labels, update_secrets } from './shared/options.ts';
import { fault } from './shared/refusals.ts';
import { smartInventories } from './shared/smart-inventories.ts';

/** The server decodes escapes such as `%20` in a filter each time that it saves the inventory, and trims it first. */
function decodedFilter(filter: unknown): unknown {
  if (typeof filter !== 'string') return filter;
  const decoded = filter
    .trim()
    .replace(/(%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
  return decoded === filter ? filter : decodedFilter(decoded);
}

export const inventory = defineResource({
  endpoint: 'inventories',
  summary: 'Create, update or delete an inventory.',
  identity: ['name', 'organization'],
  list: {
    name: 'inventories',
    rank: 140,
    grants: true,
    clearsInRoles: ['kind', 'host_filter', 'variables'],
    braces: ['variables'],
    unenforced: ['kind'],
  },
  traits: {
    roles: ['admin', 'read', 'use', 'adhoc', 'update'],
    deletedLater: true,
    extensions: { kind: { type: 'choice', choices: ['federated'] }, opa_query_path: { type: 'string' } },
    refuses: {
      fields: (row) =>
        fault(row.kind === 'smart' && !row.host_filter, 'host_filter', 'is needed for a smart inventory.'),
    },
    forms: { host_filter: { view: decodedFilter } },
    // The hosts of a smart or constructed inventory belong to other inventories.
    prune: async (row, read) =>
      unlessImporting(row, row.kind ? [] : await read(`inventories/${row.id}/inventory_sources`), read),
    exportAs: 'inventory',
    exportsWith: ['hosts', 'groups'],
    listedIfUnused: true,
    otherUses: smartInventories,
    reverseFilters: { input_inventories: 'destination_inventories', labels: 'inventory_labels' },
  },
  rows: {} as { inventories: { organization: number | null; host_filter: string | null } },
  params: {
    name: p.name({ required: true, help: 'Name of the inventory.' }),
    organization: p.ref('organizations', { required: true, help: 'Organization that owns it.' }),
    description: p.string({ help: 'Description of the inventory.' }),
    variables: p.map({ help: 'Variables for all its hosts. This replaces the whole stored value.' }),
    kind: p.choice(['', 'smart', 'constructed'], {
      help: 'Empty for an ordinary inventory. It cannot be changed later.',
    }),
    host_filter: p.string({ help: 'For a smart inventory, the search that picks its hosts.' }),
    input_inventories: p.refs('inventories', {
      ordered: true,
      help: 'For a constructed inventory, those it is built from, in order.',
    }),
    instance_groups,
    prevent_instance_group_fallback: p.boolean({ help: "Never fall back to the organization's instance groups." }),
    copy_from,
    labels,
    update_secrets,
  },
  async run({ module, args, existing, source, associations, converge }) {
    const before = existing ?? source;
    const kind = args.kind ?? before?.kind;
    if (before && kind !== (before.kind ?? '') && args.kind !== undefined) {
      const message = `cannot be changed from ${before.kind || 'ordinary'} to ${kind || 'ordinary'}; make a new inventory.`;
      throw new InputError([{ path: ['kind'], message }]);
    }
    // Ascender's federated inventories have input inventories too.
    if (!kind || kind === 'smart') {
      if (args.input_inventories?.length) module.warn('input_inventories has no effect unless kind is constructed.');
      associations.input_inventories = undefined;
    }
    const { item } = await converge({ effects: kind === 'constructed' && !existing ? sourceOfConstructed : undefined });
    return module.finish({ id: item.id });
  },
  examples: [
    {
      title: 'Create an inventory',
      args: { name: 'Production', organization: 'Default', variables: { region: 'north' } },
    },
    {
      title: 'Construct one from others',
      args: {
        name: 'Everything',
        organization: 'Default',
        kind: 'constructed',
        input_inventories: ['Production', 'Demo Inventory'],
      },
    },
  ],
});
