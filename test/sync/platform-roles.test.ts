import { useCli } from '../support/cli.ts';
import { platformOf } from '../support/platform.ts';

const cli = useCli();
const [CURRENT, OLDER] = ['infra.aap_configuration', 'infra.controller_configuration'];
const organization = 'Acme';
const LOCAL = 'ansible_base.authentication.authenticator_plugins.local';

/** Runs roles on a new platform, each time with these variables. `posted` has the paths that were written to. */
async function rolesOn(version: '2.5' | '2.6' = '2.6') {
  const platform = await platformOf(version);
  const { url, username, password, requests } = platform.sandbox;
  const connection = { aap_hostname: url, aap_username: username, aap_password: password };
  async function run(lists, roles = [`${CURRENT}.dispatch`], flags = '') {
    const play = { hosts: 'localhost', gather_facts: false, vars: { ...connection, ...lists }, roles };
    cli().write('site.yml', JSON.stringify([play], null, 1));
    const from = requests.length;
    const result = await cli().run(`run site.yml ${flags}`);
    const writes = requests.slice(from).filter(({ method }) => !/GET|OPTIONS/.test(method));
    const posted = writes.map(({ path }) => path.replace(/^\/api\/|v\d\/|\/$/g, ''));
    return { ...result, posted: posted.filter((path) => !path.startsWith('gateway/tokens')) };
  }
  return { ...platform, run };
}

/** In the order in which the real dispatch runs their roles. */
const LISTS = {
  gateway_authenticators: [{ name: 'Staff', type: LOCAL, configuration: {} }],
  gateway_authenticator_maps: [{ name: 'All', authenticator: 'Staff', map_type: 'allow', triggers: { always: {} } }],
  gateway_settings: { password_min_length: 4 },
  aap_organizations: [{ name: organization, max_hosts: 9 }],
  aap_applications: [{ name: 'Portal', organization }],
  gateway_http_ports: [{ name: 'Side', number: 8444 }],
  gateway_service_clusters: [{ name: 'Reports', service_type: 'hub' }],
  gateway_service_nodes: [{ name: 'Reports 1', service_cluster: 'Reports', address: 'reports.example.org' }],
  aap_teams: [{ name: 'Ops', organization }],
  aap_user_accounts: [{ username: 'ann', authenticators: ['Staff'], authenticator_uid: 'ann' }],
  gateway_role_user_assignments: [{ user: 'ann', role_definition: 'Organization Member', object_ids: [organization] }],
  controller_credentials: [{ name: 'Key', organization, credential_type: 'Machine' }],
  controller_templates: [
    { name: 'Heal', project: 'Demo Project', inventory: 'Demo Inventory', playbook: 'hello_world.yml' },
  ],
  // The server shares a credential only with a member of its organization.
  controller_roles: [{ user: 'ann', credentials: ['Key'], role: 'use' }],
  eda_credentials: [
    {
      name: 'Sender',
      organization,
      credential_type: 'Token Event Stream',
      inputs: { token: 'a-t0ken' },
      update_secrets: false,
    },
  ],
  eda_projects: [{ name: 'Rules', organization, scm_url: 'https://example.org/rules.git' }],
  eda_event_streams: [
    { name: 'Alerts', organization, credential_name: 'Sender', forward_events: true, headers: 'X-Site' },
  ],
  eda_decision_environments: [{ name: 'Small', organization, image_url: 'example.org/small:1' }],
  eda_rulebook_activations: [
    { name: 'Watch', organization, project: 'Rules', rulebook: 'watch.yml', decision_environment: 'Small' },
  ],
};

const ROLES = {
  aap_organizations: 'gateway_organizations',
  aap_applications: 'gateway_applications',
  aap_teams: 'gateway_teams',
  aap_user_accounts: 'gateway_users',
  controller_templates: 'controller_job_templates',
};

test.each(['2.5', '2.6'] as const)(
  'dispatch configures all three services of %s, and then nothing',
  async (version) => {
    const { run } = await rolesOn(version);
    // On 2.5 the controller learns of a membership only when that user next calls it.
    const lists = { ...LISTS, ...(version === '2.5' && { controller_roles: [] }) };
    const { code, stdout, stderr, posted } = await run(lists);
    expect([stdout, stderr, code]).toEqual([expect.not.stringMatching(/fatal|Not applied/), '', 0]);
    const pairs = [
      ['gateway/authenticators', 'gateway/users'],
      ['controller/job_templates', 'eda/activations'],
    ];
    for (const pair of pairs) expect(posted.filter((path) => pair.includes(path))).toEqual(pair);
    expect(await run(lists)).toMatchObject({ code: 0, posted: [] });
  },
  60_000,
);

test('each role by its own name does its share of what dispatch does', async () => {
  const { run } = await rolesOn();
  const roles = Object.keys(LISTS).map((list) => `${CURRENT}.${ROLES[list] ?? list}`);
  expect((await run(LISTS, roles)).stdout).toContain(`changed=${roles.length} `);
  expect(await run(LISTS)).toMatchObject({ code: 0, posted: [] });
}, 60_000);

test("tags and exclusions choose among the platform's roles", async () => {
  const { run } = await rolesOn();
  const eda_projects = [{ ...LISTS.eda_projects[0], organization: 'Default' }];
  const lists = {
    gateway_http_ports_live: LISTS.gateway_http_ports,
    eda_projects,
    dispatch_include_wildcard_vars: true,
  };
  expect((await run(lists, undefined, '-t projects')).posted).toEqual([]);
  expect((await run(lists, undefined, '-t http_ports')).posted).toEqual(['gateway/http_ports']);
  expect((await run({ ...lists, aap_configuration_dispatcher_exclude_roles: ['eda_projects'] })).posted).toEqual([]);
  expect((await run(lists, undefined, '-t project')).posted).toEqual(['eda/projects']);
}, 60_000);

test("an older collection's dispatch leaves the platform's lists out, and says so", async () => {
  const { run } = await rolesOn();
  const { posted, stdout } = await run({ gateway_http_ports: LISTS.gateway_http_ports, hub_roles: [{ name: 'a' }] }, [
    `${OLDER}.dispatch`,
  ]);
  expect([posted, stdout]).toEqual([
    [],
    expect.stringContaining('Not applied: 2 lists (hub_roles, gateway_http_ports).'),
  ]);
});

test("an organization's id in a shared list gets a warning, since each service has its own", async () => {
  const { run } = await rolesOn();
  expect((await run({ aap_teams: [{ name: 'Ops', organization: 1 }] })).stderr).toContain(
    "aap_teams[0].organization: an id here is the controller's",
  );
});

test("the lists that Ansible's filetree_create writes for the gateway and EDA plan clean", async () => {
  const { run, plan, one } = await rolesOn();
  await run(LISTS);
  const [ann, cluster] = [await one('gateway:users?username=ann'), await one('gateway:service_clusters?name=Reports')];
  const written = {
    gateway_organizations: [{ name: organization, description: '' }, { name: 'Default' }],
    aap_organizations: LISTS.aap_organizations,
    aap_applications: [{ name: 'Portal', organization, user: String(ann.id), algorithm: '' }],
    gateway_authenticator_maps: [
      { name: 'All', authenticator: 'Staff', role: '', triggers: "{'always': {}}", revoke: 'False' },
    ],
    gateway_service_nodes: [{ name: 'Reports 1', service_cluster: String(cluster.id), tags: '' }],
    eda_credentials: [{ name: 'Sender', references: '' }],
    eda_projects: [{ name: 'Rules', scm_type: 'git' }],
    eda_event_streams: [
      { name: 'Alerts', test_mode: false, additional_data_headers: 'X-Site', event_stream_type: 'token' },
    ],
    eda_rulebook_activations: [{ name: 'Watch', is_enabled: 'True', status: 'running', scm_branch: 'abc' }],
  };
  const { changes, warnings, skips } = await plan(written);
  expect([changes.map(({ name, fields }) => [name, fields.map(({ path }) => path)]), warnings, skips]).toEqual([
    [['Portal', ['user']]],
    [],
    [],
  ]);
  const differing = { ...written, gateway_organizations: [{ name: organization, description: 'Other' }] };
  await expect(plan(differing)).rejects.toThrow(/gateway_organizations/);
}, 60_000);
