import { modules } from '../../modules/index.ts';

const NORTH = 'Dump North';
const SOUTH = 'Dump South';
const scm = { scm_type: 'git', scm_url: 'https://github.com/ansible/ansible-tower-samples' };
const rrule = 'DTSTART:20400101T030000Z RRULE:FREQ=DAILY;INTERVAL=1';
const north = (name) => ({ name, organization: NORTH });
const south = (name) => ({ name, organization: SOUTH });

/** Every secret of the estate begins with this. */
export const SECRET = 'hush-hush';

/** Tasks that fill a server with every type of resource, with names that repeat and text that needs care. */
export const EVERY_TYPE: [keyof typeof modules, object][] = [
  ['instance_group', { name: 'dump-edge', max_forks: 40 }],
  ['organization', { name: NORTH, description: 'Größe: {{ not a template }}', max_hosts: 500 }],
  ['organization', { name: SOUTH, instance_groups: ['dump-edge', 'default'] }],
  ['label', north('nightly')],
  ['label', south('nightly')],
  ['user', { username: 'dump-ann', email: 'ann@example.org', first_name: 'Ann', password: `${SECRET}-ann` }],
  ['user', { username: 'dump.ann', is_system_auditor: true, password: `${SECRET}-other` }],
  ['team', north('Operators')],
  ['team', south('Operators')],
  [
    'credential_type',
    {
      name: 'Dump API',
      kind: 'cloud',
      inputs: { fields: [{ id: 'api_token', label: 'Token', secret: true }], required: ['api_token'] },
      injectors: { env: { API_TOKEN: 'Bearer {{ api_token }}' } },
    },
  ],
  ['credential', { ...north('Login'), credential_type: 'Machine', inputs: { username: 'a', password: `${SECRET}-a` } }],
  ['credential', { ...north('Login'), credential_type: 'Dump API', inputs: { api_token: `${SECRET}-api` } }],
  ['credential', { ...south('Login'), credential_type: 'Machine', inputs: { username: '0123' } }],
  ['credential', { name: 'Login', user: 'dump-ann', credential_type: 'Machine', inputs: { username: 'ann' } }],
  [
    'credential',
    {
      ...north('Store'),
      credential_type: 'HashiCorp Vault Secret Lookup',
      inputs: { url: 'https://vault.invalid', token: `${SECRET}-store`, api_version: 'v1' },
    },
  ],
  [
    'credential',
    {
      ...north('Hub'),
      credential_type: 'Ansible Galaxy/Automation Hub API Token',
      inputs: { url: 'https://hub.invalid/' },
    },
  ],
  [
    'credential_input_source',
    {
      target_credential: south('Login'),
      input_field_name: 'password',
      source_credential: 'Store',
      metadata: { secret_path: '/kv/login', secret_key: 'password' },
    },
  ],
  ['execution_environment', { ...north('Dump EE'), image: 'registry.invalid/ee:1', pull: 'never' }],
  [
    'notification_template',
    {
      ...north('Hook'),
      notification_type: 'webhook',
      notification_configuration: {
        url: 'https://hooks.invalid/awx',
        http_method: 'POST',
        headers: { 'X-Auth': `${SECRET}-header` },
        username: 'hook',
        password: `${SECRET}-hook`,
      },
      messages: { started: { message: '{{ job.name }} started' } },
    },
  ],
  [
    'organization',
    {
      name: NORTH,
      default_environment: 'Dump EE',
      galaxy_credentials: ['Hub', 'Ansible Galaxy'],
      notification_templates_approvals: ['Hook'],
    },
  ],
  ['settings', { settings: { MAX_FORKS: 150, SCHEDULE_MAX_JOBS: 10, REDHAT_PASSWORD: `${SECRET}-setting` } }],
  ['settings', { settings: { AWX_TASK_ENV: { REGION: 'north', CLOUD_TOKEN: `${SECRET}-env` } } }],
  ['project', { ...north('Site'), ...scm, timeout: 60, notification_templates_error: ['Hook'] }],
  ['inventory', { ...north('Production'), variables: '# why\nzone: b\nversion: 1.0\nanswer: "no"' }],
  ['inventory', { ...south('Production'), instance_groups: ['dump-edge'], labels: ['nightly'] }],
  ['inventory', { ...north('Webs'), kind: 'smart', host_filter: 'name__startswith=web' }],
  ['inventory', { ...north('Built'), kind: 'constructed', input_inventories: [north('Production')] }],
  [
    'inventory_source',
    {
      name: 'Auto-created source for: Built',
      inventory: 'Built',
      source_vars: { plugin: 'constructed', keyed_groups: [{ key: 'rack' }] },
    },
  ],
  [
    'inventory_source',
    {
      name: 'Site',
      inventory: north('Production'),
      source: 'scm',
      source_project: 'Site',
      source_path: 'hosts.ini',
      verbosity: 0,
    },
  ],
  [
    'application',
    {
      ...north('Portal'),
      authorization_grant_type: 'authorization-code',
      client_type: 'confidential',
      redirect_uris: ['https://a.invalid/', 'https://b.invalid/'],
    },
  ],
  [
    'host',
    { name: 'web1', inventory: north('Production'), variables: { ansible_password: `${SECRET}-host`, rack: 1 } },
  ],
  ['host', { name: '42', inventory: north('Production'), enabled: false, description: 'Two\nlines' }],
  ['host', { name: 'web1', inventory: south('Production'), variables: { url: '{{ base }}/x', spaced: '{  { x }}' } }],
  ['group', { name: 'web', inventory: north('Production'), hosts: ['web1', '42'], variables: { port: 80 } }],
  ['group', { name: 'site', inventory: north('Production'), children: ['web'] }],
  [
    'job_template',
    {
      ...north('Site'),
      project: 'Site',
      playbook: 'hello_world.yml',
      inventory: 'Production',
      credentials: [
        { ...north('Login'), credential_type: 'Machine' },
        { ...north('Login'), credential_type: 'Dump API' },
      ],
      labels: ['nightly'],
      instance_groups: ['default', 'dump-edge'],
      notification_templates_success: ['Hook'],
      host_config_key: `${SECRET}-callback`,
      extra_vars: { database: `postgres://app:${SECRET}-url@db.invalid/app` },
      ask_limit_on_launch: true,
      ask_diff_mode_on_launch: true,
      ask_labels_on_launch: true,
      ask_credential_on_launch: true,
      ask_instance_groups_on_launch: true,
      survey_enabled: true,
      survey_spec: {
        name: 'Questions',
        description: '',
        spec: [
          { variable: 'pin', question_name: 'PIN', type: 'password', required: false, default: `${SECRET}-pin` },
          { variable: 'size', question_name: 'Size', type: 'multiplechoice', required: false, choices: ['s', 'm'] },
        ],
      },
    },
  ],
  [
    'workflow_job_template',
    {
      ...north('Rollout'),
      labels: ['nightly'],
      limit: 'web',
      workflow_nodes: [
        {
          identifier: 'sync',
          unified_job_template: { name: 'Site', type: 'project' },
          related: { success_nodes: ['ask'], failure_nodes: ['hosts'] },
        },
        { identifier: 'hosts', unified_job_template: { name: 'Site', type: 'inventory_source' } },
        {
          identifier: 'ask',
          unified_job_template: { name: 'Go?', type: 'workflow_approval', timeout: 60 },
          related: { always_nodes: ['run'] },
        },
        {
          identifier: 'run',
          unified_job_template: { name: 'Site', type: 'job_template' },
          diff_mode: false,
          all_parents_must_converge: true,
          related: { labels: ['nightly'], credentials: [south('Login')] },
        },
      ],
    },
  ],
  ['workflow_job_template', { name: 'Rollout', organization: null }],
  [
    'schedule',
    {
      name: 'Nightly',
      unified_job_template: { name: 'Site', type: 'job_template' },
      rrule,
      limit: 'web',
      extra_data: { pin: `${SECRET}-answer` },
      instance_groups: ['dump-edge'],
    },
  ],
  ['schedule', { name: 'Nightly', unified_job_template: { name: 'Site', type: 'project' }, rrule, enabled: false }],
  ['role', { role: 'member', users: ['dump-ann'], organizations: [NORTH], target_teams: [north('Operators')] }],
  ['role', { role: 'admin', users: ['dump-ann'], credentials: ['Store'] }],
  ['role', { role: 'execute', teams: [north('Operators')], job_templates: ['Site'], workflows: [north('Rollout')] }],
  ['role', { role: 'use', teams: [south('Operators')], instance_groups: ['dump-edge'], projects: ['Site'] }],
  ['role', { role: 'project_admin', teams: [south('Operators')], organizations: [SOUTH] }],
];

export async function fill(runner, tasks = EVERY_TYPE) {
  for (const [name, args] of tasks) await runner.run(modules[name], args);
}
