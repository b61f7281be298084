import { linesOf, SAMPLES, smallEstate, useSync } from './harness.ts';

const sync = useSync();
const organization = 'Default';
const demo = { project: 'Demo Project', playbook: 'hello_world.yml', inventory: 'Demo Inventory' };

test("the roles' own keys and defaults are understood, under any prefix", async () => {
  await sync.apply({
    aap_user_accounts: [{ user: 'ann', firstname: 'Ann', lastname: 'Lee', is_auditor: true, password: 'ann-Passw0rd' }],
    tower_credential_types: [
      {
        name: 'Token',
        inputs: { fields: [{ id: 'token', label: 'Token' }] },
        injectors: { env: { TOKEN: '{  { token }}' } },
      },
    ],
    aap_applications: [{ name: 'Portal', organization }],
    controller_projects: [{ name: 'Git', organization, scm_type: 'git', scm_url: SAMPLES, job_timeout: 5 }],
    controller_templates: [
      { name: 'Tagged', ...demo, ask_tags: true, job_tags: ['a', 'b'], credentials: 'Demo Credential' },
    ],
    controller_bulk_hosts: [
      { inventory: 'Demo Inventory', hosts: [{ name: 'a', variables: { x: '{  { y }}' } }, { name: 'b' }] },
    ],
  });
  expect((await sync.api('users/?username=ann')).results[0]).toMatchObject({
    first_name: 'Ann',
    last_name: 'Lee',
    is_system_auditor: true,
  });
  expect(await sync.one('credential_types', 'Token')).toMatchObject({
    kind: 'cloud',
    injectors: { env: { TOKEN: '{{ token }}' } },
  });
  expect(await sync.one('applications', 'Portal')).toMatchObject({
    authorization_grant_type: 'password',
    client_type: 'public',
  });
  expect((await sync.one('projects', 'Git')).timeout).toBe(5);
  expect(await sync.one('job_templates', 'Tagged')).toMatchObject({ ask_tags_on_launch: true, job_tags: 'a,b' });
  expect(JSON.parse((await sync.one('hosts', 'a')).variables)).toEqual({ x: '{{ y }}' });
});

describe('on a template that has values', () => {
  const template = (more, variables = {}) => ({
    controller_templates: [{ name: 'Run', ...demo, ...more }],
    ...variables,
  });
  const survey = { spec: [{ variable: 'stage', question_name: 'Stage', type: 'text', required: false }] };
  beforeEach(() =>
    sync.apply(
      template({
        limit: 'web',
        forks: 3,
        diff_mode: true,
        credentials: ['Demo Credential'],
        extra_vars: { a: 1 },
        survey,
      }),
    ),
  );

  test('an empty value counts as omitted', async () => {
    expect(
      linesOf(await sync.plan(template({ limit: '', forks: null, credentials: [], extra_vars: {}, schedules: [] }))),
    ).toEqual([]);
  });

  test('false, 0 and an empty survey are values', async () => {
    const { changes } = await sync.apply(template({ forks: 0, diff_mode: false, survey_spec: {} }));
    expect(new Set(changes.flatMap(({ fields }) => fields.map(({ path }) => path.split('.')[0])))).toEqual(
      new Set(['forks', 'diff_mode', 'survey_spec']),
    );
  });

  test('enforce_defaults resets what the item leaves out', async () => {
    const enforcing = template({ forks: 3 }, { controller_configuration_enforce_defaults: true });
    await sync.apply(enforcing);
    const stored = await sync.one('job_templates', 'Run');
    expect(stored).toMatchObject({
      limit: '',
      forks: 3,
      diff_mode: false,
      job_slice_count: 1,
      summary_fields: { credentials: [{}] },
    });
    expect(stored.summary_fields.survey).toBeUndefined();
    expect((await sync.plan(enforcing)).changed).toBe(false);
  });
});

test('enforce_defaults finds nothing to reset on objects that it made', async () => {
  const enforcing = { ...smallEstate(), aap_configuration_enforce_defaults: true };
  await sync.apply(enforcing);
  expect(linesOf(await sync.plan(enforcing))).toEqual([]);
});

test('a simplified node that states one kind of edge has no others', async () => {
  const run = (identifier: string, more = {}) => ({
    identifier,
    unified_job_template: 'Demo Project',
    lookup_organization: organization,
    ...more,
  });
  const flow = (edges) => ({
    controller_workflows: [
      { name: 'Flow', organization, simplified_workflow_nodes: [run('a', edges), run('b'), run('c')] },
    ],
  });
  await sync.apply(flow({ success_nodes: ['b'] }));
  expect(linesOf(await sync.plan(flow({})))).toEqual([]);
  expect(linesOf(await sync.apply(flow({ failure_nodes: ['c'] })))).toEqual([
    'disassociate workflow_job_template_node a success_nodes b',
    'associate workflow_job_template_node a failure_nodes c',
  ]);
});

test('lists as awx export writes them are read, and other lists of those names are not', async () => {
  const owner = { name: organization, type: 'organization' };
  const { changes, warnings } = await sync.apply({
    users: [{ name: 'someone', shell: '/bin/sh' }],
    job_templates: [
      {
        ...{ name: 'Exported', playbook: 'hello_world.yml', ask_inventory_on_launch: true, inventory: null },
        project: { name: 'Demo Project', organization: owner, type: 'project' },
        related: { credentials: [{ name: 'Demo Credential', type: 'credential' }], schedules: [{ name: 'Nightly' }] },
        natural_key: { name: 'Exported', organization: owner, type: 'job_template' },
      },
    ],
  });
  expect(linesOf({ changes })).toEqual([
    'create job_template Exported',
    'associate job_template Exported credentials Demo Credential',
  ]);
  expect(warnings).toEqual([expect.stringContaining('related.schedules: is not applied')]);
});

test('a list without its prefix is warned of, if its items name an organization', async () => {
  const { warnings } = await sync.plan({ controller_labels: [], teams: [{ name: 'Ops', organization }] });
  expect(warnings).toEqual([expect.stringMatching(/^teams: is not applied.*controller_teams/)]);
});

test('a list that is given alike under two prefixes counts once', async () => {
  const list = [{ name: 'Acme' }];
  expect((await sync.plan({ controller_organizations: list, aap_organizations: list })).counts.ok).toBe(1);
});

test('a new user gets a default password only from the files', async () => {
  const users = { controller_user_accounts: [{ user: 'ann' }] };
  await expect(sync.plan(users)).rejects.toThrow('controller_user_accounts[0].password: is needed');
  const withDefault = { ...users, controller_user_default_password: 'first-Passw0rd' };
  await sync.apply(withDefault);
  expect((await sync.plan(withDefault)).changed).toBe(false);
});

test('an inventory source with wait is synced when it changes, and only then', async () => {
  const source = {
    name: 'Git',
    inventory: 'Demo Inventory',
    source: 'scm',
    source_project: 'Demo Project',
    source_path: 'hosts',
    wait: true,
  };
  expect(linesOf(await sync.apply({ controller_inventory_sources: [source] }))).toEqual([
    'create inventory_source Git',
    'run inventory_update Git',
  ]);
  expect((await sync.plan({ controller_inventory_sources: [source] })).counts).toMatchObject({ ok: 1, changed: 0 });
});
