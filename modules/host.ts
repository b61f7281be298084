import { defineResource, isMap, p, parseVariables } from '../src/kit.ts';

const WITH_PORT = /^([^:]+):(\d+)$/;

function withoutPort<T>(name: T): T | string {
  return WITH_PORT.exec(String(name))?.[1] ?? name;
}

export const host = defineResource({
  endpoint: 'hosts',
  summary: 'Create, update or delete a host.',
  identity: ['name', 'inventory'],
  params: {
    name: p.name({
      required: true,
      help: 'Name or address of the host. With name:port, the port becomes ansible_ssh_port.',
    }),
    new_name: p.string({ field: false, help: 'Name to change it to.' }),
    inventory: p.ref('inventories', { required: true, help: 'Inventory that it is in.' }),
    description: p.string({ help: 'What the host is.' }),
    enabled: p.boolean({ initial: true, help: 'Whether jobs run on it.' }),
    variables: p.map({ help: 'Its variables. Replaced whole.' }),
  },
  // The server moves a port from the name into the variables, so that is what must be compared.
  prepare: (args) => ({ ...args, name: withoutPort(args.name), new_name: withoutPort(args.new_name) }),
  async run({ module, given, existing, fields, converge }) {
    const port = WITH_PORT.exec(String(given.new_name || given.name))?.[2];
    const variables = port && parseVariables(fields.variables ?? existing?.variables);
    if (isMap(variables)) fields.variables = { ...variables, ansible_ssh_port: Number(port) };
    await converge();
    return module.finish();
  },
  examples: [
    {
      title: 'Add a host',
      args: { name: 'web1.example.org', inventory: 'Production', variables: { http_port: 8080 } },
    },
  ],
});
