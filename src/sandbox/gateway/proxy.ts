// The configuration of the gateway's proxy. It is stored and checked, and has no effect on where requests go.
import { randomBytes } from 'node:crypto';
import type { Fields } from '../../base/values.ts';
import { decode } from '../engine/decode.ts';
import { forbid, invalid, ok } from '../engine/replies.ts';
import {
  type Call,
  choice,
  count,
  each,
  type Field,
  fixed,
  flag,
  integer,
  MASK,
  type Models,
  NAMED,
  parent,
  type Row,
  ref,
  text,
} from '../engine/schema.ts';
import { created } from '../engine/views.ts';
import { create, remove } from '../engine/writes.ts';

const { name } = NAMED;
const required = text({ required: true, max: 255 });
const port = integer(null, { required: true, min: 1, max: 65535 });

function tidyTags(tags: unknown): string {
  return [
    ...new Set(
      String(tags)
        .split(',')
        .map((tag) => tag.trim()),
    ),
  ]
    .filter(Boolean)
    .join();
}

const ROUTE: Record<string, Field> = {
  name,
  description: text({ initial: null, max: 255 }),
  service_cluster: parent('service_clusters'),
  service_port: port,
  service_path: required,
  is_service_https: { ...flag(), required: true },
  is_internal_route: flag(),
  enable_gateway_auth: flag(true),
  enable_mtls: flag(),
  node_tags: text({ max: 255 }),
};

/** Services and routes are one table on a real gateway, so they share their names and their paths. */
function checkRoute({ store }: Call, draft: Fields, old?: Row): void {
  if (draft.enable_mtls && draft.enable_gateway_auth) invalid('enable_mtls', 'Cannot go with enable_gateway_auth.');
  if (draft.is_internal_route && !draft.enable_gateway_auth) invalid('is_internal_route', 'Needs enable_gateway_auth.');
  draft.node_tags = tidyTags(draft.node_tags);
  draft.gateway_path = String(draft.gateway_path).replace(/\/+/g, '/');
  const others = [...store.all('services'), ...store.all('routes')].filter((row) => row !== old);
  if (others.some((row) => row.name === draft.name)) invalid('name', 'Another route with this name already exists.');
  if (others.some((row) => row.http_port === draft.http_port && row.gateway_path === draft.gateway_path))
    invalid('non_field_errors', 'Another route has this port and path.');
}

/** What a request for a new key may say beside the key's own fields. */
const KEY_REQUEST = {
  secret_length: integer(64, { min: 64, max: 512 }),
  mark_previous_inactive: { ...flag(), required: true },
};

export const PROXY: Models = {
  http_ports: {
    type: 'http_port',
    fields: { name, number: port, use_https: flag(), is_api_port: flag() },
    unique: ['name'],
    check({ store }, draft, old) {
      const others = store.all('http_ports').filter((row) => row !== old);
      if (others.some((row) => row.number === draft.number)) invalid('number', 'Another port has this number.');
      if (draft.is_api_port && others.some((row) => row.is_api_port)) invalid('is_api_port', 'Another port is that.');
      if (old?.is_api_port && !draft.is_api_port) invalid('is_api_port', 'The API port has to stay that.');
    },
    delete({ store }, row) {
      if (row.is_api_port) forbid('The API port cannot be deleted.');
      remove(store, row);
      return ok(undefined, 204);
    },
  },
  service_types: {
    type: 'service_type',
    fields: { name, ...each('ping_url login_path logout_path service_index_path', text({ initial: null, max: 255 })) },
    unique: ['name'],
  },
  service_clusters: {
    type: 'service_cluster',
    fields: {
      name,
      service_type: parent('service_types'),
      auth_type: choice(['JWT', 'BASIC', 'TOKEN']),
      upstream_hostname: text({ max: 255 }),
      dns_discovery_type: choice(['STRICT_DNS', 'LOGICAL_DNS']),
      dns_lookup_family: choice(['ALL', 'V4_ONLY', 'V6_ONLY', 'V4_PREFERRED', 'AUTO']),
      ...each('outlier_detection_enabled health_checks_enabled', flag(true)),
      ...each('outlier_detection_consecutive_5xx health_check_timeout_seconds', count(5)),
      ...each('outlier_detection_interval_seconds health_check_interval_seconds', count(10)),
      ...each('health_check_unhealthy_threshold health_check_healthy_threshold', count(3)),
      outlier_detection_base_ejection_time_seconds: count(30),
      outlier_detection_max_ejection_percent: integer(33, { min: 0, max: 100 }),
      healthy_panic_threshold: integer(0, { min: 0, max: 100 }),
    },
    unique: ['name'],
  },
  service_nodes: {
    type: 'service_node',
    fields: { name, service_cluster: parent('service_clusters'), address: required, tags: text({ max: 255 }) },
    unique: ['name'],
    check(_, draft) {
      draft.tags = tidyTags(draft.tags);
    },
  },
  service_keys: {
    type: 'service_key',
    fields: {
      name,
      service_cluster: parent('service_clusters'),
      is_active: flag(true),
      algorithm: choice(['HS256', 'HS384', 'HS512']),
      secret: fixed(text({ secret: true, show: () => MASK })),
    },
    unique: ['name'],
    post(call) {
      const { store, body } = call;
      const { secret_length, mark_previous_inactive } = decode(store, KEY_REQUEST, body);
      const key = create({ ...call, body: { ...body, is_active: true } }, 'service_keys');
      for (const other of store.where('service_keys', { service_cluster: key.service_cluster }))
        if (mark_previous_inactive && other !== key) store.update(other, { is_active: false });
      return created(call, key, { secret: randomBytes(Number(secret_length)).toString('base64url') });
    },
  },
  services: {
    type: 'service',
    fields: {
      ...ROUTE,
      api_slug: text({ required: true, max: 20 }),
      order: integer(50, { min: 0, max: 100 }),
      http_port: fixed(ref('http_ports', { cascade: true })),
      gateway_path: fixed(text()),
    },
    check(call, draft, old) {
      draft.http_port =
        call.store.find('http_ports', { is_api_port: true })?.id ?? invalid('http_port', 'There is no API port.');
      draft.gateway_path = draft.api_slug === 'gateway' ? '/' : `/api/${draft.api_slug}/`;
      checkRoute(call, draft, old);
    },
  },
  routes: {
    type: 'route',
    fields: { ...ROUTE, http_port: parent('http_ports'), gateway_path: required },
    check: checkRoute,
  },
};

/** What an installer sets up. There is a service type for the hub, but no hub. */
export function preloadProxy(call: Call): void {
  const add = (table: string, body: Fields): number => create({ ...call, body }, table).id;
  add('http_ports', { name: 'API Port', number: 443, use_https: true, is_api_port: true });
  for (const name of ['gateway', 'controller', 'eda']) {
    const service_cluster = add('service_clusters', { name, service_type: add('service_types', { name }) });
    add('service_nodes', { name: `Node ${name}`, service_cluster, address: `${name}.example.org` });
    const target = { service_cluster, service_port: 8443, is_service_https: true };
    add('services', {
      ...target,
      name: `${name} api`,
      api_slug: name,
      service_path: name === 'gateway' ? '/' : `/api/${name}/`,
    });
  }
  add('service_types', { name: 'hub' });
}
