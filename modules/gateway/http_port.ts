import { defineResource, InputError, p } from '../../src/kit.ts';
import { fault } from '../shared/refusals.ts';
import { atGateway, state } from './common.ts';

export const gateway_http_port = defineResource({
  ...atGateway,
  endpoint: 'http_ports',
  summary: "Create, update or delete a port that the gateway's proxy listens on.",
  neededToCreate: ['number'],
  list: { name: 'http_ports', rank: 12, perEnvironment: true },
  traits: {
    prune: false,
    isBuiltIn: ({ is_api_port }) => is_api_port === true,
    refuses: {
      fields: ({ id }, { is_api_port }) =>
        fault(id !== undefined && is_api_port === false, 'is_api_port', 'cannot be taken from the API port.'),
    },
  },
  params: {
    name: p.name({ required: true, help: 'Name of the port.' }),
    number: p.integer({ help: 'Its number.' }),
    use_https: p.boolean({ help: 'Whether it speaks HTTPS.' }),
    is_api_port: p.boolean({ help: 'Whether it serves the APIs of all services. Only one port can do so.' }),
    state,
  },
  async prepare(args, module) {
    const doomed = args.state === 'absent' ? await module.find('gateway:http_ports', args.name) : null;
    if (doomed?.is_api_port) throw new InputError([{ path: ['state'], message: 'cannot be absent for the API port.' }]);
    return args;
  },
  examples: [{ title: 'Listen on a further port', args: { name: 'Reports port', number: 8444, use_https: true } }],
});
