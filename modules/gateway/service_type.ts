import { defineResource, p } from '../../src/kit.ts';
import { atGateway, state } from './common.ts';
import { INSTALLED_TYPES } from './proxy.ts';

export const gateway_service_type = defineResource({
  ...atGateway,
  endpoint: 'service_types',
  summary: 'Create, update or delete a type of service that can run behind the gateway.',
  list: { name: 'service_types', rank: 13, perEnvironment: true },
  traits: { prune: false, isBuiltIn: ({ name }) => INSTALLED_TYPES.includes(name) },
  params: {
    name: p.name({ required: true, help: 'Name of the type.' }),
    // The server takes null for each of these, and no empty text.
    ping_url: p.string({ nullable: true, help: 'Path at which such a service says whether it is healthy.' }),
    login_path: p.string({ nullable: true, help: 'Path of its login.' }),
    logout_path: p.string({ nullable: true, help: 'Path of its logout.' }),
    service_index_path: p.string({
      nullable: true,
      help: 'Path of its service index, through which the gateway shares users and teams with it.',
    }),
    state,
  },
  examples: [{ title: 'Describe a service of your own', args: { name: 'reporting', ping_url: '/ping/' } }],
});
