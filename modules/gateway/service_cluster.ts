import { ApiError, defineResource, InputError, p, type TowerModule } from '../../src/kit.ts';
import { atGateway, state } from './common.ts';
import { INSTALLED_TYPES } from './proxy.ts';

const TYPES = 'gateway:service_types';

/** The first releases of AAP 2.5 have no such objects. They keep a cluster's type as a text, such as `hub`. */
function hasTypes(module: TowerModule): Promise<boolean> {
  return module.get_all(TYPES).then(
    () => true,
    (error: unknown) => (error instanceof ApiError && error.status === 404 ? false : Promise.reject(error)),
  );
}

export const gateway_service_cluster = defineResource({
  ...atGateway,
  endpoint: 'service_clusters',
  summary: 'Create, update or delete a cluster: the nodes that run one service behind the gateway.',
  list: { name: 'service_clusters', rank: 14, perEnvironment: true },
  traits: {
    prune: false,
    fates: { service_type: 'deleted' },
    builtInWith: 'service_type',
    isBuiltIn: ({ service_type }) => INSTALLED_TYPES.includes(service_type),
  },
  params: {
    name: p.name({ required: true, help: 'Name of the cluster.' }),
    service_type: p.ref(TYPES, { noDefault: true, help: 'Type of the service, such as controller, eda or hub.' }),
    auth_type: p.choice(['JWT', 'BASIC', 'TOKEN'], { initial: 'JWT', help: 'How the gateway passes a login on.' }),
    upstream_hostname: p.string({ help: 'Host name to send to the nodes, in TLS and in the Host header.' }),
    dns_discovery_type: p.choice(['STRICT_DNS', 'LOGICAL_DNS'], {
      initial: 'STRICT_DNS',
      help: "STRICT_DNS uses every address of a node's name, LOGICAL_DNS only the first.",
    }),
    dns_lookup_family: p.choice(['ALL', 'V4_ONLY', 'V6_ONLY', 'V4_PREFERRED', 'AUTO'], {
      initial: 'ALL',
      help: 'Which IP versions are used. AUTO prefers IPv6.',
    }),
    outlier_detection_enabled: p.boolean({ initial: true, help: 'Whether a node that keeps failing is taken out.' }),
    outlier_detection_consecutive_5xx: p.integer({ initial: 5, help: 'Server errors in a row that take a node out.' }),
    outlier_detection_interval_seconds: p.integer({ initial: 10, help: 'Seconds between checks for failing nodes.' }),
    outlier_detection_base_ejection_time_seconds: p.integer({
      initial: 30,
      help: 'Minimum number of seconds for which a failing node is taken out.',
    }),
    outlier_detection_max_ejection_percent: p.integer({
      noDefault: true,
      help: 'Maximum percentage of nodes that may be taken out.',
    }),
    health_checks_enabled: p.boolean({ initial: true, help: 'Whether the gateway checks the health of the nodes.' }),
    health_check_timeout_seconds: p.integer({ initial: 5, help: 'Time that a check may take.' }),
    health_check_interval_seconds: p.integer({ noDefault: true, help: 'Time between checks.' }),
    health_check_unhealthy_threshold: p.integer({ initial: 3, help: 'Failed checks in a row that take a node out.' }),
    health_check_healthy_threshold: p.integer({ initial: 3, help: 'Passed checks in a row that bring it back.' }),
    healthy_panic_threshold: p.integer({
      help: 'If fewer than this percentage of nodes are healthy, the proxy uses all of them anyway. 0 turns this off.',
    }),
    state,
  },
  prepare: async (args, module) =>
    args.service_type && !(await hasTypes(module)) ? { ...args, service_type: undefined } : args,
  async run({ module, given, existing, fields, converge }) {
    fields.service_type ??= given.service_type ?? undefined;
    if (!existing && !fields.service_type)
      throw new InputError([{ path: ['service_type'], message: 'is needed to create the service cluster.' }]);
    const { item } = await converge();
    return module.finish({ id: item.id });
  },
  examples: [{ title: 'Add a cluster', args: { name: 'Reports cluster', service_type: 'reporting' } }],
});
