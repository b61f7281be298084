import { defineResource, p } from '../../src/kit.ts';
import { atGateway, state } from './common.ts';

export const gateway_http_port = defineResource({
  ...atGateway,
  endpoint: 'http_ports',
  summary: "Create, update or delete a port that the gateway's proxy listens on.",
  neededToCreate: ['number'],
  list: { name: 'http_ports', rank: 12, perEnvironment: true },
  traits: { prune: false, isBuiltIn: ({ is_api_port }) => is_api_port === true },
  params: {
    name: p.name({ required: true, help: 'Name of the port.' }),
    number: p.integer({ help: 'Its number.' }),
    use_https: p.boolean({ help: 'Whether it speaks HTTPS.' }),
    is_api_port: p.boolean({ help: 'Whether the APIs of all services are on it. Only one port can be that.' }),
    state,
  },
  examples: [{ title: 'Listen on a further port', args: { name: 'Reports port', number: 8444, use_https: true } }],
});
