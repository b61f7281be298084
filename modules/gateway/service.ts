import { defineResource, p } from '../../src/kit.ts';
import { atGateway } from './common.ts';
import { routeOptions, routeTraits } from './proxy.ts';

export const gateway_service = defineResource({
  ...atGateway,
  endpoint: 'services',
  summary: "Create, update or delete the route to a service's API, under /api/ on the API port.",
  neededToCreate: ['api_slug', 'service_cluster', 'service_port', 'service_path'],
  list: { name: 'services', rank: 17, perEnvironment: true },
  traits: { ...routeTraits, builtInWith: 'service_cluster', serverFields: () => ['http_port'] },
  rows: {} as { 'gateway:services': { description: string | null } },
  params: {
    name: p.name({ required: true, help: 'Name of the service. No route may have the same.' }),
    api_slug: p.string({ help: 'Short name in its URL, as in /api/SLUG/.' }),
    order: p.integer({ initial: 50, help: 'Position in which the route is tried, lowest first.' }),
    ...routeOptions,
  },
  async run({ module, args, existing, fields, converge }) {
    const [port] = await module.get_all('gateway:http_ports').then((all) => all.filter((one) => one.is_api_port));
    const given = fields.http_port as { id: number } | null | undefined;
    if (port && given && given.id !== port.id)
      module.warn_unchecked(
        'port',
        `The service "${args.name}" is on the API port "${port.name}", as every service is.`,
      );
    // The server picks the port itself, but some releases ask for one all the same. It has no default for the other field.
    fields.http_port = existing ? undefined : (port ?? given);
    if (!existing) fields.is_service_https ??= false;
    const { item } = await converge();
    return module.finish({ id: item.id });
  },
  examples: [
    {
      title: 'Serve an API at /api/reports/',
      args: {
        name: 'Reports API',
        api_slug: 'reports',
        service_cluster: 'Reports cluster',
        service_port: 8000,
        service_path: '/api/',
      },
    },
  ],
});
