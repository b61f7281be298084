// What the modules for the gateway's proxy share. A wrong write to it can cut off every client, so nothing is pruned.
import { type Fields, type Form, type Problem, p } from '../../src/kit.ts';
import { fault } from '../shared/refusals.ts';
import { state } from './common.ts';

export const CLUSTERS = 'gateway:service_clusters';

/** The service types that come with the platform. The installer sets up their clusters with each server's own addresses. */
export const INSTALLED_TYPES: readonly unknown[] = ['gateway', 'controller', 'eda', 'hub', 'metrics', 'lightspeed'];

/** The gateway drops the blanks and repeats in a list of tags. */
export const tags: Form = {
  view: (value) =>
    [
      ...new Set(
        String(value ?? '')
          .split(/\s*,\s*/)
          .map((tag) => tag.trim()),
      ),
    ]
      .filter(Boolean)
      .join(),
};

export const routeTraits = {
  prune: false,
  fates: { http_port: 'deleted', service_cluster: 'deleted' },
  forms: {
    node_tags: tags,
    gateway_path: {
      view: (value: unknown): unknown => (typeof value === 'string' ? value.trim().replace(/\/+/g, '/') : value),
    },
  },
  refuses: {
    fields: ({ enable_mtls, enable_gateway_auth = true, is_internal_route }: Fields): Problem[] => [
      ...fault(enable_mtls && enable_gateway_auth, 'enable_mtls', 'needs enable_gateway_auth: false.'),
      ...fault(is_internal_route && !enable_gateway_auth, 'is_internal_route', 'needs enable_gateway_auth: true.'),
    ],
  },
} as const;

/** The options that services and routes have alike. */
export const routeOptions = {
  description: p.string({ help: 'A description of it.' }),
  http_port: p.ref('gateway:http_ports', { noDefault: true, help: 'Port that the gateway listens on for it.' }),
  service_cluster: p.ref(CLUSTERS, { help: 'Cluster that the requests go to.' }),
  service_port: p.integer({ help: "Port that the cluster's nodes listen on." }),
  service_path: p.string({ help: "Path on the cluster's nodes." }),
  is_service_https: p.boolean({ help: 'Whether the nodes are reached over HTTPS.' }),
  is_internal_route: p.boolean({ help: 'Let only other services of the platform use it.' }),
  enable_gateway_auth: p.boolean({ initial: true, help: 'Whether the gateway checks the login and passes it on.' }),
  enable_mtls: p.boolean({ help: 'Ask clients for a certificate. It needs enable_gateway_auth: false.' }),
  node_tags: p.string({ help: 'Use only the nodes that have one of these tags, separated by commas.' }),
  state,
};
