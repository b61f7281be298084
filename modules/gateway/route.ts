import { defineResource, p } from '../../src/kit.ts';
import { atGateway } from './common.ts';
import { routeOptions, routeTraits } from './proxy.ts';

export const gateway_route = defineResource({
  ...atGateway,
  endpoint: 'routes',
  summary: 'Create, update or delete a route from any port and path of the gateway to a service cluster.',
  neededToCreate: ['gateway_path', 'http_port', 'service_cluster', 'service_port', 'service_path'],
  list: { name: 'routes', rank: 18, perEnvironment: true },
  traits: routeTraits,
  rows: {} as { 'gateway:routes': { description: string | null } },
  params: {
    name: p.name({ required: true, help: 'Name of the route. No service may have the same.' }),
    gateway_path: p.string({ help: 'Path that the gateway listens on for it.' }),
    ...routeOptions,
  },
  async run({ module, existing, fields, converge }) {
    // The server has no default for it.
    if (!existing) fields.is_service_https ??= false;
    const { item } = await converge();
    return module.finish({ id: item.id });
  },
  examples: [
    {
      title: 'Send a path of a further port to a cluster',
      args: {
        name: 'Reports pages',
        http_port: 'Reports port',
        gateway_path: '/reports/',
        service_cluster: 'Reports cluster',
        service_port: 8000,
        service_path: '/',
      },
    },
  ],
});
