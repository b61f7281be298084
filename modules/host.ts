import { defineResource, p } from '../src/kit.ts';
import { update_secrets } from './shared/options.ts';
import { variablesWithPort, withoutPort } from './shared/ports.ts';
import { refusedInventory } from './shared/refusals.ts';

export const host = defineResource({
  endpoint: 'hosts',
  summary: 'Create, update or delete a host.',
  identity: ['name', 'inventory'],
  list: { name: 'hosts', rank: 170, tags: ['inventories'], perEnvironment: true, braces: ['variables'] },
  traits: { copiedWithHolder: true, importable: true, refuses: { fields: refusedInventory } },
  params: {
    name: p.name({
      required: true,
      help: 'Name or address of the host. With name:port, the port becomes ansible_ssh_port.',
    }),
    new_name: p.string({ field: false, help: 'New name, to rename it.' }),
    inventory: p.ref('inventories', { required: true, help: 'Inventory that it is in.' }),
    description: p.string({ help: 'Description of the host.' }),
    enabled: p.boolean({ initial: true, help: 'Whether jobs run on it.' }),
    variables: p.map({ help: 'Its variables. This replaces the whole stored value.' }),
    update_secrets,
  },
  readsOnlyOptions: true,
  prepare: (args) => ({ ...args, name: withoutPort(args.name), new_name: withoutPort(args.new_name) }),
  async run({ module, given, existing, fields, converge }) {
    const variables = fields.variables ?? existing?.variables;
    fields.variables = variablesWithPort(given.new_name || given.name, variables) ?? fields.variables;
    const { item } = await converge();
    return module.finish({ id: item.id });
  },
  examples: [
    {
      title: 'Add a host',
      args: { name: 'web1.example.org', inventory: 'Production', variables: { http_port: 8080 } },
    },
  ],
});
