import type { Fields } from '../../base/values.ts';
import type { Store } from '../engine/schema.ts';
import { setting } from '../models/default-settings.ts';

export const VERSION = '24.6.1';
export const API = '/api/v2/';

export const NOT_SIMULATED = [
  ...['activity_stream', 'analytics', 'dashboard', 'host_metrics', 'host_metric_summary_monthly', 'mesh_visualizer'],
  ...['metrics', 'notifications', 'service-index', 'system_jobs'],
];

/** Keys of the API root that are not the endpoint's name. */
const ROOT_KEYS: Record<string, string> = {
  inventories: 'inventory',
  constructed_inventories: 'constructed_inventory',
  'service-index': 'service_index',
};

export const CONFIG = {
  time_zone: 'UTC',
  license_info: { license_type: 'open', valid_key: true, subscription_name: 'OPEN', product_name: 'AWX' },
  version: VERSION,
  eula: '',
  analytics_status: 'off',
  project_base_dir: '/var/lib/awx/projects',
  project_local_paths: [],
  custom_virtualenvs: [],
};

function root(store: Store): Fields {
  const listed = Object.keys(store.models).filter((name) => store.model(name).only !== 'details');
  const endpoints = ['ping', 'config', 'settings', 'me', 'bulk', ...listed, ...NOT_SIMULATED];
  return Object.fromEntries(endpoints.map((name) => [ROOT_KEYS[name] ?? name, `${store.api.root}${name}/`]));
}

function ping(store: Store): Fields {
  const instances = store.all('instances').map(({ hostname, node_type, uuid, capacity }) => {
    return { node: hostname, node_type, uuid, capacity, version: VERSION };
  });
  const instance_groups = store.all('instance_groups').map((group) => {
    return { name: group.name, instances: store.linked(group, 'instances').map(({ hostname }) => hostname) };
  });
  const install_uuid = setting(store, 'INSTALL_UUID');
  const active_node = instances[0]?.node;
  return { ha: false, version: VERSION, active_node, install_uuid, instances, instance_groups };
}

/** The page at `/api/` of a controller that stands alone. */
export const INDEX = {
  description: 'AWX REST API',
  current_version: API,
  available_versions: { v2: API },
  oauth2: '/api/o/',
};

/** What can be read without logging in, by its path under the API's root. */
export const PUBLIC_PAGES: Record<string, (store: Store) => Fields> = { '': root, ping };
