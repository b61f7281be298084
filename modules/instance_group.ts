import { defineResource, type Item, nameOf, p, unordered } from '../src/kit.ts';
import { update_secrets } from './shared/options.ts';

export const instance_group = defineResource({
  endpoint: 'instance_groups',
  summary: 'Create, update or delete an instance group or container group.',
  identity: ['name'],
  list: { name: 'instance_groups', rank: 30, grants: true, perEnvironment: true },
  traits: {
    roles: ['admin', 'read', 'use'],
    forms: { policy_instance_list: unordered },
    isBuiltIn: ({ name }) => name === 'default' || name === 'controlplane',
    configurableBuiltIn: true,
    prune: false,
    // The server fills a group by its policy.
    serverFields: () => ['instances'],
    reverseFilters: { credential: 'instancegroups' },
  },
  params: {
    name: p.name({ required: true, help: 'Name of the group.' }),
    instances: p.refs('instances', { help: 'Instances that are in the group.' }),
    policy_instance_list: p.strings({ help: 'Hostnames of the instances that are always members.' }),
    policy_instance_minimum: p.integer({ help: 'Minimum number of instances that the server assigns to it.' }),
    policy_instance_percentage: p.integer({
      help: 'Minimum percentage of all instances that the server assigns to it.',
    }),
    max_concurrent_jobs: p.integer({ help: 'Maximum number of jobs that run on it at once; 0 for no limit.' }),
    max_forks: p.integer({ help: 'Maximum number of forks that run on it at once; 0 for no limit.' }),
    is_container_group: p.boolean({ help: 'Run jobs in Kubernetes pods instead of on instances.' }),
    credential: p.ref('credentials', { help: "Credential for a container group's cluster." }),
    pod_spec_override: p.string({ help: 'Pod specification of a container group, as YAML or JSON text.' }),
    update_secrets,
  },
  async run({ module, args, fields, associations, converge }) {
    if (args.instances && args.policy_instance_list) {
      // The server merges instances and policy_instance_list, so both are given their union.
      const pinned = await Promise.all(args.policy_instance_list.map((name) => module.resolve('instances', name)));
      const members = new Map([...(associations.instances as Item[]), ...pinned].map((one) => [nameOf(one), one]));
      associations.instances = [...members.values()];
      fields.policy_instance_list = [...members.keys()];
    }
    const { item } = await converge();
    return module.finish({ id: item.id });
  },
  examples: [
    { title: 'Limit how much runs at once', args: { name: 'Batch', max_concurrent_jobs: 4, max_forks: 40 } },
    {
      title: 'Run jobs in pods',
      args: {
        name: 'Pods',
        is_container_group: true,
        pod_spec_override: 'apiVersion: v1\nkind: Pod\nmetadata:\n  namespace: jobs\n',
      },
    },
  ],
});
