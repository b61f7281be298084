import { defineModule, InputError, p, settleAll } from '../src/kit.ts';
import { variablesWithPort, withoutPort } from './shared/ports.ts';

const host = p.object(
  {
    name: p.string({ required: true, help: 'Name or address of the host.' }),
    description: p.string({ help: 'Description of the host.' }),
    enabled: p.boolean({ help: 'Whether jobs run on it.' }),
    variables: p.map({ help: 'Its variables.' }),
    instance_id: p.string({ help: 'Id that an inventory source has for the host, such as a cloud instance id.' }),
  },
  { lenient: true, help: 'One host.' },
);

export const bulk_host_create = defineModule({
  summary: 'Add many hosts to an inventory in a few requests. Hosts that are already there are left as they are.',
  returns: { ids: 'Ids of all the hosts, in the order given.' },
  list: { name: 'bulk_hosts', rank: 180, role: 'bulk_host_create', tag: 'bulk_hosts', tags: ['inventories'] },
  params: {
    inventory: p.ref('inventories', { required: true, help: 'Inventory to add them to.' }),
    hosts: p.list(host, { required: true, help: 'The hosts.' }),
  },
  async run(module, args) {
    const hosts = args.hosts.map(({ name, variables, ...rest }) => ({
      ...rest,
      name: withoutPort(name.trim()),
      variables: variablesWithPort(name.trim(), variables) ?? variables,
    }));
    const last = new Map(hosts.map(({ name }, index) => [name, index]));
    const twice = hosts.flatMap(({ name }, index) =>
      last.get(name) === index ? [] : [{ path: ['hosts', index, 'name'], message: `"${name}" is listed twice.` }],
    );
    if (twice.length) throw new InputError(twice);
    const inventory = await module.resolve('inventories', args.inventory);
    if (inventory.kind) {
      const message = `"${inventory.name}" is a ${inventory.kind} inventory, which takes its hosts from others. Add the hosts to an ordinary inventory.`;
      throw new InputError([{ path: ['inventory'], message }]);
    }
    module.offer({ SELF: inventory });
    const found = await module.get_many('hosts', 'name', [...last.keys()], { inventory });
    const existing = new Map(found.map((row) => [row.name, row]));
    const options = { batch: true, handle_response: false } as const;
    const steps = await settleAll(
      hosts.map((one) =>
        module.create_if_needed('hosts', existing.get(one.name) ?? null, { ...one, inventory }, options),
      ),
    );
    return module.finish({ ids: steps.map(({ item }) => item.id) });
  },
  examples: [
    {
      title: 'Add several hosts',
      args: {
        inventory: 'Production',
        hosts: [
          { name: 'db1.example.org', variables: { primary: true } },
          { name: 'db2.example.org', description: 'Standby', enabled: false },
        ],
      },
    },
  ],
});
