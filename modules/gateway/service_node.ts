import { defineResource, p } from '../../src/kit.ts';
import { atGateway, state } from './common.ts';
import { CLUSTERS, tags } from './proxy.ts';

export const gateway_service_node = defineResource({
  ...atGateway,
  endpoint: 'service_nodes',
  summary: 'Create, update or delete a node of a service cluster.',
  neededToCreate: ['address', 'service_cluster'],
  list: { name: 'service_nodes', rank: 15, perEnvironment: true },
  traits: { prune: false, fates: { service_cluster: 'deleted' }, builtInWith: 'service_cluster', forms: { tags } },
  params: {
    name: p.name({ required: true, help: 'Name of the node.' }),
    service_cluster: p.ref(CLUSTERS, { help: 'Cluster that it belongs to.' }),
    address: p.string({ help: 'Its host name or IP address.' }),
    tags: p.string({ help: 'Tags by which routes can pick it, separated by commas.' }),
    state,
  },
  examples: [
    {
      title: 'Add a node',
      args: { name: 'Reports node', service_cluster: 'Reports cluster', address: 'reports.example.org' },
    },
  ],
});
