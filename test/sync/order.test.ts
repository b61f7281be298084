import { lookup } from '../../src/base/references.ts';
import { linesOf, SAMPLES, smallEstate, useSync } from './harness.ts';

const sync = useSync();
const paths = () =>
  sync.writes().map(({ method, path }) => `${method} ${path.replace('/api/v2/', '').replace(/\d+/g, 'N')}`);

test('an organization and its own default environment take two passes, and count once', async () => {
  const variables = {
    controller_execution_environments: [{ name: 'Own', image: 'example.org/ee', organization: 'Acme' }],
    controller_organizations: [{ name: 'Acme', execution_environment: 'Own', state: 'exists' }],
  };
  const done = await sync.apply(variables);
  expect(paths()).toEqual(['POST organizations/', 'POST execution_environments/', 'PATCH organizations/N/']);
  expect([done.counts.changed, done.objects.create, done.objects.update]).toEqual([2, 2, 0]);
  expect((await sync.one('organizations', 'Acme')).summary_fields.default_environment.name).toBe('Own');
  expect((await sync.plan(variables)).changed).toBe(false);
});

test('an object in a cycle is renamed before others refer to its new name', async () => {
  await sync.apply({ controller_organizations: [{ name: 'Acme' }] });
  const variables = {
    controller_organizations: [{ name: 'Acme', new_name: 'Apex', default_environment: 'Own' }],
    controller_execution_environments: [{ name: 'Own', image: 'example.org/ee', organization: 'Apex' }],
  };
  await sync.apply(variables);
  expect(await sync.names('organizations/')).toEqual(['Apex', 'Default']);
  expect((await sync.plan(variables)).changed).toBe(false);
});

test('workflows that run each other keep their nodes from one apply to the next', async () => {
  const flow = (name: string, other: string) => ({
    ...{ name, organization: 'Default', destroy_current_nodes: true },
    simplified_workflow_nodes: [{ identifier: 'next', unified_job_template: other }],
  });
  const variables = { controller_workflows: [flow('Ping', 'Pong'), flow('Pong', 'Ping')] };
  expect((await sync.apply(variables)).objects.create).toBe(4);
  expect((await sync.plan(variables)).changed).toBe(false);
});

test('copy_from, named URLs and lookups wait for what they name', async () => {
  await sync.apply({
    controller_settings: { settings: { CUSTOM_LOGIN_INFO: lookup('inventories', { name: 'Copy' }, 'name') } },
    controller_hosts: [{ name: 'web', inventory: 'Copy++Acme', variables: { team: lookup('teams', { name: 'Ops' }) } }],
    controller_inventories: [
      { name: 'Copy', organization: 'Acme', copy_from: 'Original' },
      { name: 'Original', organization: 'Acme', description: 'copied' },
    ],
    controller_teams: [{ name: 'Ops', organization: 'Acme' }],
    controller_organizations: [{ name: 'Acme' }],
  });
  expect((await sync.one('inventories', 'Copy')).description).toBe('copied');
  expect(JSON.parse((await sync.one('hosts', 'web')).variables)).toEqual({ team: (await sync.one('teams', 'Ops')).id });
  expect((await sync.api('settings/all/')).CUSTOM_LOGIN_INFO).toBe('Copy');
});

test('settings go first, then the rest, deletions, and launches last', async () => {
  await sync.apply({ controller_teams: [{ name: 'Old', organization: 'Default' }] });
  sync.sandbox.requests.length = 0;
  await sync.apply({
    controller_launch_jobs: [{ name: 'Demo Job Template' }],
    controller_teams: [
      { name: 'Old', organization: 'Default', state: 'absent' },
      { name: 'New', organization: 'Default' },
    ],
    controller_settings: [{ name: 'MAX_FORKS', value: 7 }],
  });
  expect(paths()).toEqual(['PATCH settings/all/', 'POST teams/', 'DELETE teams/N/', 'POST job_templates/N/launch/']);
});

test('controller_state: absent takes a whole estate away, dependents first', async () => {
  await sync.apply(smallEstate());
  const gone = { ...smallEstate(), controller_state: 'absent' };
  const planned = await sync.plan(gone);
  const lines = linesOf(await sync.apply(gone));
  expect(lines).toEqual(linesOf(planned));
  expect(lines).toEqual(expect.arrayContaining(['delete schedule Nightly', 'delete host web1', 'delete group web']));
  expect(sync.writes().at(-1).path).toMatch(/organizations\/\d+\/$/);
  expect((await sync.plan(gone)).changed).toBe(false);
});

test("a project waits for the secret store's part of its credential", async () => {
  const credential = (name: string, credential_type: string, inputs) => ({
    name,
    organization: 'Default',
    credential_type,
    inputs,
  });
  await sync.apply({
    controller_projects: [
      { name: 'Private', organization: 'Default', scm_type: 'git', scm_url: SAMPLES, credential: 'Git' },
    ],
    controller_credentials: [
      credential('Git', 'Source Control', { username: 'git' }),
      credential('Store', 'HashiCorp Vault Secret Lookup', { url: 'https://vault.invalid', api_version: 'v1' }),
    ],
    controller_credential_input_sources: [
      {
        target_credential: 'Git',
        input_field_name: 'password',
        source_credential: 'Store',
        metadata: { secret_path: '/kv', secret_key: 'git' },
      },
    ],
  });
  expect(paths().slice(-2)).toEqual(['POST credential_input_sources/', 'POST projects/']);
});

test('a user joins the organization before getting one of its credentials', async () => {
  const { controller_organizations, controller_user_accounts, controller_credentials } = smallEstate();
  const controller_roles = [
    { user: 'Acme-ann', credential: 'Acme login', role: 'use' },
    { user: 'Acme-ann', organization: 'Acme', role: 'member' },
  ];
  await sync.apply({ controller_organizations, controller_user_accounts, controller_credentials, controller_roles });
  expect(await sync.names('users/2/roles/')).toEqual(['Member', 'Use']);
});

test('a failure skips only what depends on it, and running again finishes', async () => {
  const estate = { ...smallEstate(), controller_launch_jobs: [{ name: 'Demo Job Template' }] };
  const broken = {
    ...estate,
    controller_projects: [{ ...estate.controller_projects[0], scm_branch: 'no-such-branch' }],
  };
  const { result } = await sync.apply(broken).catch((error) => error);
  expect(result.failures.map(({ item }) => item)).toEqual(['project "Acme playbooks" in Acme']);
  expect(result.skips.map(({ item }) => item.split(' ')[0])).toEqual([
    'job_template',
    'workflow_job_template',
    'schedule',
    'role',
    'role',
    'job_launch',
  ]);
  expect(result.skips[2].msg).toBe('It depends on project "Acme playbooks" in Acme, which failed.');
  expect(result.counts).toEqual({ ok: 10, changed: 10, failed: 1, skipped: 6 });
  const mended = { ...estate, controller_projects: [{ ...estate.controller_projects[0], scm_branch: '' }] };
  expect((await sync.apply(mended)).counts).toEqual({ ok: 17, changed: 7, failed: 0, skipped: 0 });
});

test('a failure does not skip what depends on its namesake in another organization', async () => {
  const project = (organization: string, scm_branch: string) => ({
    name: 'Same',
    organization,
    scm_type: 'git',
    scm_url: SAMPLES,
    scm_branch,
  });
  const template = (organization: string) => ({
    name: 'Run',
    organization,
    project: 'Same',
    playbook: 'hello_world.yml',
    ask_inventory_on_launch: true,
  });
  const { result } = await sync
    .apply({
      controller_organizations: [{ name: 'A' }, { name: 'B' }],
      controller_projects: [project('A', 'no-such'), project('B', 'main')],
      controller_templates: [template('A'), template('B')],
    })
    .catch((error) => error);
  expect(result.counts).toMatchObject({ failed: 1, skipped: 1 });
  expect((await sync.one('job_templates', 'Run')).summary_fields.organization.name).toBe('B');
});

test('new hosts of an inventory go in one request', async () => {
  await sync.apply(smallEstate());
  expect(paths().filter((path) => /host/.test(path) && !path.includes('groups'))).toEqual(['POST bulk/host_create/']);
});
