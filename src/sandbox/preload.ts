import { randomUUID } from 'node:crypto';
import type { Fields } from '../base/values.ts';
import { roleOf } from './engine/relations.ts';
import type { Call, Row, Store } from './engine/schema.ts';
import { create, insert } from './engine/writes.ts';
import { MANAGED_CREDENTIAL_TYPES } from './models/credential-catalog.ts';
import { checkout, SAMPLES_URL } from './models/projects.ts';
import { managedDefinitions } from './models/role-definitions.ts';
import { grant } from './models/roles.ts';

export const ADMIN = { username: 'admin', password: 'password' };

/** Template name, job type, schedule name and days kept. */
const CLEANUPS: [string, string, string, string?][] = [
  ['Cleanup Job Details', 'cleanup_jobs', 'Cleanup Job Schedule', '120'],
  ['Cleanup Activity Stream', 'cleanup_activitystream', 'Cleanup Activity Schedule', '355'],
  ['Cleanup Expired Sessions', 'cleanup_sessions', 'Cleanup Expired Sessions'],
  ['Cleanup Expired OAuth 2 Tokens', 'cleanup_tokens', 'Cleanup Expired OAuth 2 Tokens'],
];

/** Fills a store with what a new AWX holds. */
export function preload(store: Store): void {
  store.settings.INSTALL_UUID = randomUUID();
  const user = insert(store, 'users', { ...ADMIN, email: 'admin@localhost', is_superuser: true });
  const call: Call = { store, user, body: {}, path: '', query: new URLSearchParams() };
  const add = (endpoint: string, body: Fields): Row => create({ ...call, body }, endpoint);
  const typeId = (namespace: string): unknown => store.find('credential_types', { namespace })?.id;

  for (const type of MANAGED_CREDENTIAL_TYPES) insert(store, 'credential_types', type);
  for (const definition of managedDefinitions(store)) insert(store, 'role_definitions', definition);
  const instance = insert(store, 'instances', {
    hostname: 'awx-1',
    node_type: 'hybrid',
    node_state: 'ready',
    managed: true,
  });
  for (const name of ['controlplane', 'default']) {
    store.link(add('instance_groups', { name, policy_instance_percentage: 100 }), 'instances', instance);
  }
  const image = 'registry.invalid/ansible/awx-ee:latest';
  insert(store, 'execution_environments', { name: 'AWX EE (latest)', image });
  insert(store, 'execution_environments', { name: 'Control Plane Execution Environment', image, managed: true });
  const rrule = `DTSTART:${store.clock.stamp().replace(/[-:]|\.\d+/g, '')} RRULE:FREQ=WEEKLY;INTERVAL=1`;
  for (const [name, job_type, schedule, days] of CLEANUPS) {
    const { id } = insert(store, 'system_job_templates', { name, job_type, status: 'ok' });
    const description = 'Automatically Generated Schedule';
    const extra_data = days ? { days } : {};
    store.update(add('schedules', { name: schedule, description, unified_job_template: id, rrule, extra_data }), {
      created_by: null,
      modified_by: null,
    });
  }

  const organization = add('organizations', { name: 'Default' });
  const inputs = { username: ADMIN.username };
  const credential = add('credentials', {
    name: 'Demo Credential',
    credential_type: typeId('ssh'),
    user: user.id,
    inputs,
  });
  grant(call, roleOf(store, credential, 'admin_role') as Row, user);
  const galaxy = { name: 'Ansible Galaxy', credential_type: typeId('galaxy_api_token'), managed: true };
  const hub = insert(store, 'credentials', { ...galaxy, inputs: { url: 'https://galaxy.invalid/' } });
  store.link(organization, 'galaxy_credentials', hub);
  const source = { scm_type: 'git', scm_url: SAMPLES_URL, status: 'successful' };
  const project = insert(store, 'projects', { name: 'Demo Project', organization: organization.id, ...source });
  checkout(store, project);
  const inventory = add('inventories', { name: 'Demo Inventory', organization: organization.id }).id;
  const variables = "ansible_connection: local\nansible_python_interpreter: '{{ ansible_playbook_python }}'";
  add('hosts', { name: 'localhost', inventory, variables });
  const template = { name: 'Demo Job Template', project: project.id, inventory, playbook: 'hello_world.yml' };
  store.link(add('job_templates', template), 'credentials', credential);
}
