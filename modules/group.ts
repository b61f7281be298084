import { defineResource, type Item, p } from '../src/kit.ts';
import { update_secrets } from './shared/options.ts';

export const group = defineResource({
  endpoint: 'groups',
  summary: 'Create, update or delete a group of hosts.',
  identity: ['name', 'inventory'],
  list: { name: 'groups', rank: 190, roleAliases: ['host_groups'], tag: 'inventories', braces: ['variables'] },
  traits: { copiedWithHolder: true, importable: true, deletedByDetaching: true },
  params: {
    name: p.name({ required: true, help: 'Name of the group.' }),
    inventory: p.ref('inventories', { required: true, help: 'Inventory that it is in.' }),
    description: p.string({ help: 'What its hosts have in common.' }),
    variables: p.map({ help: 'Variables for its hosts. Replaced whole.' }),
    update_secrets,
    hosts: p.refs('hosts', { help: 'Hosts that are directly in it.' }),
    children: p.refs('groups', { aliases: ['groups'], help: 'Groups that are directly in it.' }),
    preserve_existing_hosts: p.boolean({ default: false, field: false, help: 'Add to its hosts; remove none.' }),
    preserve_existing_children: p.boolean({
      aliases: ['preserve_existing_groups'],
      default: false,
      field: false,
      help: 'Add to its child groups; remove none.',
    }),
  },
  async run({ module, args, associations, converge }) {
    for (const relation of ['hosts', 'children'] as const) {
      if (args[relation] && args[`preserve_existing_${relation}`])
        associations[relation] = { add: associations[relation] as Item[] };
    }
    await converge();
    return module.finish();
  },
  examples: [
    { title: 'Put hosts in a group', args: { name: 'web', inventory: 'Production', hosts: ['web1.example.org'] } },
  ],
});
