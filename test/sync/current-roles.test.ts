import { readdirSync, readFileSync } from 'node:fs';
import { useCli } from '../support/cli.ts';
import { syncOn } from './harness.ts';

const cli = useCli();
const server = () => syncOn(cli().sandbox);
const written = () =>
  cli()
    .writes()
    .filter((line) => !line.startsWith('OPTIONS'))
    .map((line) => line.split('/').at(-2))
    .sort();
const [CURRENT, OLDER] = ['infra.aap_configuration', 'infra.controller_configuration'];
const TEMPLATE = 'Demo Job Template';
const organization = 'Default';
const rrule = 'DTSTART:20400101T030000Z RRULE:FREQ=DAILY;INTERVAL=1';

function run(vars, { roles = [`${CURRENT}.dispatch`], flags = '', ...play } = {}) {
  cli().write('site.yml', JSON.stringify([{ hosts: 'localhost', gather_facts: false, vars, roles, ...play }], null, 1));
  return cli().run(`run site.yml ${flags}`);
}
function files(command: string, vars) {
  cli().write('vars.yml', JSON.stringify(vars, null, 1));
  return cli().run(`${command} vars.yml`);
}

const LISTS = {
  aap_teams: [{ name: 'Ops', organization }],
  controller_labels: [{ name: 'red', organization }],
  controller_hosts: [{ name: 'web', inventory: 'Demo Inventory' }],
  controller_launch_jobs: [{ name: TEMPLATE }],
};
const only = (role: string) => [{ role, var: 'controller_labels', tags: 'mine' }];

describe('what dispatch runs', () => {
  test.each([
    [
      CURRENT,
      { aap_configuration_dispatcher_exclude_roles: ['controller_job_launch', 'gateway_teams'] },
      '',
      'hosts labels',
    ],
    [CURRENT, { controller_configuration_dispatcher_roles: only('controller_labels') }, '', 'labels teams'],
    [OLDER, { controller_configuration_dispatcher_roles: only('labels') }, '', 'labels'],
    [CURRENT, { aap_configuration_dispatcher_roles: '{{ gateway_configuration_dispatcher_roles }}' }, '', 'teams'],
    [CURRENT, { controller_configuration_dispatcher_roles: only('controller_labels') }, '-t mine', 'labels'],
    [CURRENT, {}, '-t gateway_teams,controller_labels', 'labels teams'],
    [CURRENT, {}, '-t inventories', 'hosts'],
    [OLDER, {}, '-t inventories', ''],
  ])('%s with %j %s', async (collection, vars, flags, expected) => {
    const { code } = await run({ ...LISTS, ...vars }, { roles: [`${collection}.dispatch`], flags });
    expect([code, written().join(' ').replace('host_create', 'hosts')]).toEqual([0, expected]);
  });

  test('an earlier task may build on the default list of roles', async () => {
    const list = "{{ controller_configuration_dispatcher_roles | selectattr('var', 'eq', 'controller_labels') }}";
    await run(LISTS, { pre_tasks: [{ set_fact: { aap_configuration_dispatcher_roles: list } }] });
    expect(written()).toEqual(['labels']);
  });

  test("the gateway's part leaves an organization's references out, and those of nothing else", async () => {
    const vars = {
      aap_organizations: [{ name: organization, instance_groups: ['default'] }],
      controller_templates: [{ name: TEMPLATE, instance_groups: ['default'] }],
      controller_configuration_dispatcher_roles: [{ role: 'controller_job_templates' }],
    };
    await run(vars);
    expect(cli().writes()).toEqual([expect.stringMatching(/job_templates\/\d+\/instance_groups/)]);
  });

  test('a role that it cannot run is refused before any write', async () => {
    const { stdout } = await run({ ...LISTS, controller_configuration_dispatcher_roles: only('my_role') });
    expect([stdout, written()]).toEqual([expect.stringContaining('cannot run the role \\"my_role\\"'), []]);
  });

  test('apply leaves an excluded list out too, and then prunes nothing', async () => {
    const vars = { ...LISTS, aap_organizations: [{ name: organization }], controller_projects: [] };
    const excluded = { aap_configuration_dispatcher_exclude_roles: ['controller_job_launch', 'controller_hosts'] };
    const { stdout } = await files('apply --yes --prune', { ...vars, ...excluded });
    expect([stdout, written()]).toEqual([expect.stringContaining('2 excluded lists'), ['labels', 'teams']]);
  });

  test('a steering variable without effect is named, and a harmless one is not', async () => {
    const { stderr } = await run({
      aap_configuration_autocreate_label: true,
      aap_configuration_secure_logging: true,
      aap_configuration_dispatcher_exclude_roles: ['controller_job_lunch'],
    });
    expect(stderr).toMatch(/autocreate_label: has no effect.*Did you mean "aap_configuration_autocreate_labels"/);
    expect(stderr).toContain('"controller_job_lunch" is not a role');
    expect(stderr).not.toContain('secure_logging');
  });

  test('the aap_ connection wins over what is left of another', async () => {
    const { url, username, password } = cli().sandbox;
    const stale = { controller_hostname: '{{ gone }}', controller_oauthtoken: '{{ gone }}' };
    await run({
      aap_teams: LISTS.aap_teams,
      aap_hostname: url,
      aap_username: username,
      aap_password: password,
      ...stale,
    });
    expect(written()).toEqual(['teams']);
  });
});

describe('wildcard lists', () => {
  const vars = {
    aap_teams: [{ name: 'A', organization }],
    aap_teams_live: [{ name: 'B', organization }],
    aap_teams_secure_logging: false,
    controller_settings_all: { settings: { CUSTOM_LOGIN_INFO: 'all', SCHEDULE_MAX_JOBS: 7 } },
    controller_settings_live: { settings: { CUSTOM_LOGIN_INFO: 'live' } },
  };

  test('are joined by apply, from several files, and the last map of settings wins', async () => {
    cli().write('more.yml', 'aap_teams_live: [{name: C, organization: Default}]');
    const all = { ...vars, dispatch_include_wildcard_vars: true };
    await files('apply --yes more.yml', all);
    expect(await server().names('teams/')).toEqual(['A', 'B', 'C']);
    expect(await server().api('settings/all/')).toMatchObject({ CUSTOM_LOGIN_INFO: 'live', SCHEDULE_MAX_JOBS: 7 });
    expect((await run(all)).stdout).toContain('changed=0');
  });

  test('are only warned of without the switch', async () => {
    const { stderr } = await run(vars);
    expect([stderr, written()]).toEqual([expect.stringContaining('dispatch_include_wildcard_vars'), ['teams']]);
  });
});

describe('items', () => {
  const stock = { name: 'Stock', organization, roles: { use: { teams: ['Ops'] }, admin: { users: [] } } };
  const granting = { aap_teams: LISTS.aap_teams, controller_inventories: [stock] };

  test.each([
    [{}, ['inventories', 'roles', 'teams']],
    [{ aap_configuration_apply_object_roles: false }, ['inventories', 'teams']],
  ])('roles are granted on the object, with %j', async (vars, expected) => {
    await run({ ...granting, ...vars });
    expect(written()).toEqual(expected);
    expect((await files('plan --json', { ...granting, ...vars })).json.changed).toBe(false);
  });

  test('roles in another shape are a mistake', async () => {
    const { stderr } = await files('plan', { controller_inventories: [{ ...stock, roles: { use: ['Ops'] } }] });
    expect(stderr).toContain('controller_inventories[0].roles.use: must map each role');
  });

  test('pull takes out a grant that the server lacks, and keeps the item', async () => {
    await server().apply({ ...granting, aap_configuration_apply_object_roles: false });
    const item = '  - name: Stock\n    organization: Default\n    roles:\n      use:\n        teams: [Ops]\n';
    const file = cli().write('vars.yml', `controller_inventories:\n${item}`);
    expect((await cli().run('pull vars.yml')).code).toBe(0);
    expect(readFileSync(file, 'utf8')).toContain('- name: Stock');
    expect(readFileSync(file, 'utf8')).not.toContain('teams: [Ops]');
  });

  test('labels are created once, if that is asked for', async () => {
    const vars = {
      controller_labels: LISTS.controller_labels,
      controller_templates: [{ name: TEMPLATE, organization, labels: ['red', 'blue'] }],
      controller_workflows: [{ name: 'Flow', organization, labels: ['blue', 'green'] }],
    };
    expect((await run(vars)).code).not.toBe(0);
    expect((await run({ ...vars, aap_configuration_autocreate_labels: true })).code).toBe(0);
    expect(await server().names('labels/')).toEqual(['blue', 'green', 'red']);
  });

  test.each([
    [OLDER, 'web', 1],
    [CURRENT, '', 0],
  ])('through %s, empty values leave the limit %j and %d credentials', async (collection, limit, count) => {
    await server().apply({ controller_templates: [{ name: TEMPLATE, limit: 'web', ask_limit_on_launch: true }] });
    const vars = {
      controller_templates: [{ name: TEMPLATE, limit: '', credentials: [] }],
      controller_schedules: [{ name: 'Late', unified_job_template: TEMPLATE, rrule, limit: '' }],
    };
    await run(vars, { roles: [`${collection}.dispatch`] });
    const stored = await server().one('job_templates', TEMPLATE);
    expect([stored.limit, stored.summary_fields.credentials.length]).toEqual([limit, count]);
    expect((await server().one('schedules', 'Late')).limit).toBeNull();
  });

  test("a schedule's zero is a value, unless filetree_create wrote it", async () => {
    const item = { unified_job_template: TEMPLATE, rrule, forks: 0 };
    await server().apply({
      controller_templates: [{ name: TEMPLATE, forks: 5, ask_forks_on_launch: true }],
      controller_schedules: [
        { name: 'Meant', ...item },
        { name: 'Written', ...item, job_slice_count: 0, dtstart: '2040-01-01T03:00:00Z' },
      ],
    });
    expect((await server().one('schedules', 'Meant')).forks).toBe(0);
    expect((await server().one('schedules', 'Written')).forks).toBeNull();
  });

  test('an unknown key is a warning through the roles, and a mistake elsewhere', async () => {
    const vars = {
      aap_teams: [{ name: 'Ops', organization, colour: 'red' }],
      controller_bulk_hosts: [{ inventory: 'Demo Inventory', hosts: [{ name: 'a' }], rack: 3 }],
    };
    for (const command of ['plan', 'validate']) expect((await files(command, vars)).code).not.toBe(0);
    for (const flags of ['--syntax-check', '']) {
      const { code, stderr } = await run(vars, { flags });
      expect([code, stderr.match(/\w+(?=: is ignored)/g).sort()]).toEqual([0, ['colour', 'rack']]);
    }
  });

  test.each([
    ['controller_configuration_host_enforce_defaults', 'controller_hosts', LISTS.controller_hosts[0]],
    ['controller_configuration_workflows_enforce_defaults', 'controller_workflows', { name: 'Flow', organization }],
    ['controller_configuration_platform_teams_enforce_defaults', 'aap_teams', LISTS.aap_teams[0]],
    ['gateway_organizations_enforce_defaults', 'aap_organizations', { name: 'Acme' }],
  ])('%s resets what is left out', async (name, list, item) => {
    await server().apply({ [list]: [{ ...item, description: 'Old' }] });
    const { changes, warnings } = await server().plan({ [name]: true, [list]: [item] });
    expect([changes[0].fields, warnings]).toEqual([[{ path: 'description', before: 'Old', after: '' }], []]);
  });
});

describe('the roles that dispatch leaves out', () => {
  test('project_update syncs the projects that do not say otherwise', async () => {
    const controller_projects = [
      { name: 'Demo Project', scm_type: 'git', update: true },
      { name: 'Old', update: false },
      { name: 'Still', update_project: 'False' },
      { name: 'Gone', state: 'absent' },
    ];
    const { code } = await run({ controller_projects }, { roles: [`${OLDER}.project_update`] });
    expect([code, written()]).toEqual([0, ['update']]);
  });

  test('a job that one role has launched is cancelled by another', async () => {
    const vars = {
      controller_launch_jobs: LISTS.controller_launch_jobs,
      controller_cancel_jobs: [{ id: '{{ launched_controller_jobs.results[0].id }}' }],
    };
    const roles = ['dispatch', 'controller_jobs_cancel'].map((name) => `${CURRENT}.${name}`);
    expect((await run(vars, { roles, flags: '--syntax-check' })).code).toBe(0);
    const { code, stderr } = await run(vars, { roles });
    expect([code, stderr]).toEqual([0, '']);
    expect(cli().sandbox.requests.some(({ path }) => /unified_jobs/.test(path))).toBe(true);
  });

  test('ad hoc commands and bulk launches run', async () => {
    const vars = {
      controller_ad_hoc_commands: [{ inventory: 'Demo Inventory', credential: 'Demo Credential', module_name: 'ping' }],
      controller_bulk_launch_jobs: [{ name: 'Both', jobs: [{ unified_job_template: TEMPLATE }], wait: false }],
    };
    const { code } = await run(vars, { roles: [`${OLDER}.ad_hoc_command`, `${CURRENT}.controller_bulk_job_launch`] });
    expect([code, written()]).toEqual([0, ['ad_hoc_commands', 'job_launch']]);
  });
});

describe('lists that are not applied', () => {
  const vars = {
    aap_teams: LISTS.aap_teams,
    hub_namespaces: [{ name: 'acme' }],
    hub_collections: [],
    eda_projects: [{ name: 'Rules', organization, url: 'https://example.org/rules.git' }],
  };
  const LINE = 'Not applied: 2 lists (hub_namespaces, eda_projects).';

  test('are counted by apply, plan and a playbook', async () => {
    for (const start of [() => files('apply --yes', vars), () => files('plan', vars), () => run(vars)]) {
      const { code, stdout } = await start();
      expect([code, stdout]).toEqual([0, expect.stringContaining(LINE)]);
      expect(stdout).not.toContain('as declared');
    }
    expect(written()).toEqual(['teams']);
  });

  test('are listed under skips', async () => {
    for (const start of [() => files('plan --json', vars), () => run(vars, { flags: '--json' })])
      expect((await start()).json.skips).toMatchObject([
        { item: 'hub_namespaces', not_applied: true, location: { line: expect.any(Number) } },
        { item: 'eda_projects', not_applied: true },
      ]);
    expect((await files('plan --format markdown', vars)).stdout).toMatch(
      /^### No changes in what was checked\s+Lists not applied: \*\*2/,
    );
  });

  test('are an error in an exact run, before any write', async () => {
    const { code, stderr } = await files('apply --yes --exact', vars);
    expect([code === 0, stderr.match(/\w+(?=: cannot be applied)/g), written()]).toEqual([
      false,
      ['hub_namespaces', 'eda_projects'],
      [],
    ]);
  });

  test('do not stop a prune of the other lists', async () => {
    const lists = { aap_organizations: [{ name: organization }], eda_projects: vars.eda_projects, gateway_routes: [] };
    await server().apply({ aap_teams: vars.aap_teams });
    const { json } = await files('plan --prune --json', { ...lists, aap_teams: [] });
    expect(json).toMatchObject({ changes: [{ action: 'delete', name: 'Ops' }], skips: [{ item: 'eda_projects' }] });
  });

  test('get one warning each, and a subscription is counted as not checked', async () => {
    const more = { aap_teams: vars.aap_teams, hub_roles: [{ name: 'a' }], controller_license: { pool_id: 'a' } };
    const { stdout, stderr } = await files('plan', more);
    expect(stdout).toContain('Not checked: 1 subscription. Not applied: 1 list (hub_roles).');
    expect(stderr.match(/hub_roles/g)).toHaveLength(1);
  });

  test('are not counted if their roles are excluded, and are if such a role is called', async () => {
    const some = { aap_teams: vars.aap_teams, hub_namespaces: vars.hub_namespaces };
    const excluded = { ...some, aap_configuration_dispatcher_exclude_roles: ['hub_namespace'] };
    expect((await run(excluded, { flags: '--json' })).json.skips).toEqual([]);
    expect((await files('plan --json', excluded)).json.skips).toEqual([]);
    expect((await run(some, { roles: [`${CURRENT}.hub_namespace`] })).stdout).toMatch(
      /skipped=1 .*\nNot applied: 1 list/,
    );
  });
});

describe('filetree_read', () => {
  const roles = [`${CURRENT}_extended.filetree_read`, `${CURRENT}.dispatch`];
  const label = (name: string) => `controller_labels: [{name: ${name}, organization: Default}]`;

  test('reads the folders of every service, and warns of one in the wrong place', async () => {
    cli().write('o/env/dev/aap_users.d/a.yml', 'aap_user_accounts: [{username: ann, password: a-Passw0rd}]');
    cli().write('o/env/common/hub_namespaces.d/a.yml', 'hub_namespaces: [{name: acme}]');
    cli().write('o/env/dev/controller_labels.d/a.yml', label('red'));
    const { stdout, stderr } = await run({ dir_orgs_vars: '.', orgs: 'o' }, { roles });
    expect([written(), stdout]).toEqual([['users'], expect.stringContaining('Not applied: 1 list (hub_namespaces)')]);
    expect(stderr).toContain('controller_labels.d: is not read');
  });

  test('leaves out the files that a pattern excludes', async () => {
    for (const name of ['a/red', 'b/blue', 'b/draft']) cli().write(`${name}.yml`, label(name.slice(2)));
    await run({ filetree_controller_labels: 'a,b', filetree_controller_exclude: 'draft*' }, { roles });
    expect(await server().names('labels/')).toEqual(['blue', 'red']);
  });
});

describe('filetree_create', () => {
  const roles = [`${CURRENT}_extended.filetree_create`];

  test('writes a dump that plans clean, and the same again', async () => {
    expect((await run({ output_path: 'out' }, { roles })).stdout).toContain('changed=1');
    expect((await run({ output_path: 'out' }, { roles })).stdout).toContain('changed=0');
    expect((await cli().run('plan out --json')).json).toMatchObject({ changed: false, skips: [] });
    expect(readdirSync(`${cli().dir}/out/Default`)).toContain('templates.yml');
  });

  test('keeps to the lists of input_tag, and refuses a filter for one object', async () => {
    const vars = { output_path: 'out', flatten_output: true, input_tag: ['inventory', 'controller_projects'] };
    await run(vars, { roles });
    expect(readdirSync(`${cli().dir}/out`)).toEqual(['hosts.yml', 'inventories.yml', 'projects.yml']);
    expect((await run({ ...vars, job_template_id: 7 }, { roles })).stdout).toContain(
      'job_template_id: filetree_create',
    );
  });

  test("apply takes the keys that Ansible's own role writes", async () => {
    const source_vars = { plugin: 'constructed' };
    const vars = {
      aap_teams: LISTS.aap_teams,
      controller_inventories: [{ name: 'Built', organization, kind: 'constructed', source_vars, limit: 'web' }],
      controller_templates: [{ name: TEMPLATE, ask_labels_on_launc: true }],
      controller_applications: [{ name: 'Portal', organization, client_id: 'abc' }],
      controller_workflows: [{ name: 'Flow', organization }],
      controller_roles: [
        { team: 'Ops', inventories: ['Demo Inventory'], role: 'ad_hoc' },
        { team: 'Ops', workflow_job_templates: ['Flow'], role: 'execute' },
      ],
    };
    await server().apply(vars);
    expect(await server().plan(vars)).toMatchObject({ changed: false, warnings: [] });
    expect((await server().one('inventory_sources', 'Auto-created source for: Built')).limit).toBe('web');
    expect((await server().one('job_templates', TEMPLATE)).ask_labels_on_launch).toBe(true);
  });

  test("a source's own item replaces the limit of its inventory, and not that of a namesake elsewhere", async () => {
    const built = { name: 'Built', kind: 'constructed', source_vars: { plugin: 'constructed' }, limit: 'web' };
    const name = 'Auto-created source for: Built';
    const { warnings } = await server().apply({
      controller_organizations: [{ name: 'Other' }],
      controller_inventories: [organization, 'Other'].map((home) => ({ ...built, organization: home })),
      controller_inventory_sources: [{ name, inventory: 'Built', organization: 'Other', limit: 'db' }],
    });
    const { results } = await server().api(`inventory_sources/?name=${encodeURIComponent(name)}`);
    expect(results.map(({ limit }) => limit).sort()).toEqual(['db', 'web']);
    expect(warnings).toEqual([expect.stringContaining('its source has an item of its own')]);
  });
});
