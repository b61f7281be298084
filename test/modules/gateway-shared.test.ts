import { whoCan } from '../../src/estate/questions/who-can.ts';
import { openHarness } from '../support/harness.ts';
import { platformOf, populated } from '../support/platform.ts';
import { linesOf } from '../sync/harness.ts';

const APP = { name: 'Portal', organization: 'Acme', client_type: 'confidential', authorization_grant_type: 'password' };
const LDAP = {
  name: 'Directory',
  type: 'ansible_base.authentication.authenticator_plugins.radius',
  configuration: { SERVER: 'radius.invalid', SECRET: 's' },
};

test("results have the gateway's ids, which the gateway's modules take, and stand for the object everywhere", async () => {
  const { run, one, assigned } = await platformOf();
  const acme = await run('gateway_organization', { name: 'Acme' });
  expect(acme).toMatchObject({ changed: true, id: 1002, controller_id: 2 });
  const ops = await run('gateway_team', { name: 'Ops', organization: String(acme.id) });
  const bob = await run('gateway_user', { username: 'bob', organizations: [acme.id] });
  expect(bob).toMatchObject({ name: 'bob', username: 'bob' });
  await run('gateway_role_user_assignment', { role_definition: 'Team Member', user: bob.id, object_id: ops.id });
  expect(await assigned()).toEqual(['bob: Organization Member Acme', 'bob: Team Member Ops']);
  await run('inventory', { name: 'Servers', organization: acme });
  expect((await one('controller:inventories?name=Servers')).organization).toBe(2);
  await expect(run('gateway_team', { name: 'Dev', organization: 2 })).rejects.toThrow(
    'No organization has the name 2, or that id',
  );
  expect(await run('gateway_organization', { name: acme.id, state: 'absent' })).toMatchObject({
    changed: true,
    id: 1002,
  });
});

test.each([
  ['gateway_organization', { name: 'Nope' }],
  ['gateway_team', { name: 'Nope', organization: 'Default' }],
  ['gateway_user', { username: 'nope' }],
  ['gateway_application', { name: 'Nope', organization: 'Default' }],
])('%s with state: exists creates nothing', async (name, args) => {
  const { run } = await platformOf();
  await expect(run(name, { ...args, state: 'exists' })).rejects.toThrow('does not exist');
});

test("enforced resets the gateway's fields and leaves the controller's", async () => {
  const { run, api } = await platformOf();
  await run('organization', { name: 'Acme', description: 'old', max_hosts: 5 });
  await run('user', { username: 'bob', email: 'bob@example.org', is_superuser: true, is_system_auditor: true });
  await run('gateway_organization', { name: 'Acme', state: 'enforced' });
  await run('gateway_user', { username: 'bob', state: 'enforced' });
  expect(await api('controller:organizations/2')).toMatchObject({ description: '', max_hosts: 5 });
  expect(await api('controller:users/2')).toMatchObject({ email: '', is_superuser: false, is_system_auditor: true });
});

test('the further keys of the lists are applied once, are not pruned, and move objects', async () => {
  const { apply, plan, one, assigned, acme, bob } = await populated();
  const app = {
    ...APP,
    algorithm: 'RS256',
    post_logout_redirect_uris: ['https://a.example', 'https://b.example'],
    user: 'bob',
  };
  const files = {
    aap_organizations: [{ name: 'Acme' }, { name: 'Labs' }],
    aap_teams: [{ name: 'Ops', organization: 'Acme', new_organization: 'Labs' }],
    aap_user_accounts: [{ username: 'eve', organizations: ['Labs', 'Acme'], is_platform_auditor: true }],
    aap_applications: [app],
    controller_roles: [],
    gateway_role_user_assignments: [],
  };
  await apply(files);
  expect(linesOf(await plan(files, { prune: true }))).toEqual([]);
  expect(await assigned()).toEqual([
    'eve: Organization Member Acme',
    'eve: Organization Member Labs',
    'eve: Platform Auditor',
  ]);
  expect((await one('gateway:teams')).summary_fields.organization.name).toBe('Labs');
  const stored = {
    organization: acme.id,
    user: bob.id,
    algorithm: 'RS256',
    post_logout_redirect_uris: 'https://a.example https://b.example',
  };
  expect(await one('gateway:applications')).toMatchObject(stored);
  const moved = { aap_applications: [{ ...app, new_organization: 'Labs' }] };
  expect([linesOf(await apply(moved)), linesOf(await plan(moved))]).toEqual([
    ['update o_auth2_application Portal organization'],
    [],
  ]);
});

test('a dump has no password for a user who has none, and names the owner of an application', async () => {
  const { run, using, plan, dumped } = await populated();
  await run('user', { username: 'sso', is_platform_auditor: true });
  await run('application', { ...APP, user: 'bob', app_url: 'https://a.example' });
  const lists = await dumped();
  expect(lists.controller_user_accounts).toContainEqual({ username: 'sso' });
  expect(lists.controller_applications).toMatchObject([{ user: 'bob', app_url: 'https://a.example' }]);
  expect(lists.gateway_role_user_assignments).toEqual([{ role_definition: 'Platform Auditor', user: 'sso' }]);
  expect(linesOf(await plan({ controller_applications: lists.controller_applications }))).toEqual([]);
  const { users } = await using((runner) => whoCan(runner, 'read', 'project', 'Demo Project'));
  expect(users).toMatchObject([{ username: 'admin' }, { username: 'sso', paths: [{ via: 'auditor' }] }]);
});

test('the auditor flag and the authenticators of a user converge', async () => {
  const { run, api, assigned, bob } = await populated();
  const { id } = await api('POST gateway:authenticators', LDAP);
  const steps = [
    { auditor: true },
    { auditor: false },
    { authenticators: ['Directory'], authenticator_uid: 'b.ob' },
    { associated_authenticators: { [id]: { uid: 'bobby' } } },
  ];
  for (const step of steps)
    for (const changed of [true, false])
      expect(await run('gateway_user', { username: 'bob', ...step })).toMatchObject({ changed });
  expect([await assigned(), await api(`gateway:users/${bob.id}`)]).toMatchObject([
    [],
    { authenticators: [id], authenticator_uid: 'bobby' },
  ]);
});

test('a token is for the application of the organization that is named, and is given as aap_token', async () => {
  const { run, one } = await populated();
  await run('gateway_application', { ...APP, organization: 'Default' });
  const { id, client_secret } = await run('gateway_application', APP);
  expect(client_secret).toMatch(/^\w{30}$/);
  const { aap_token } = (await run('gateway_token', { application: 'Portal', organization: 'Acme' })).ansible_facts;
  expect(aap_token).toMatchObject({ application: id, token: expect.stringMatching(/^\w{30}$/) });
  for (const changed of [true, false])
    expect(await run('gateway_token', { existing_token: aap_token, state: 'absent' })).toMatchObject({ changed });
  expect(await one(`gateway:tokens?application=${id}`)).toBeUndefined();
});

test('without a gateway, a new user needs a password and what only a gateway has is refused', async () => {
  const h = await openHarness();
  try {
    await expect(h.run('gateway_user', { username: 'bob' })).rejects.toThrow('password: is needed to create the user');
    const bob = { username: 'bob', password: 'secret', update_secrets: false, organizations: ['Default'] };
    await expect(h.run('user', { ...bob, is_platform_auditor: true })).rejects.toThrow(
      'is_platform_auditor: needs the gateway',
    );
    for (const changed of [true, false]) expect(await h.run('gateway_user', bob)).toMatchObject({ changed, id: 2 });
    expect((await h.api('organizations/1/users/')).results).toMatchObject([{ username: 'bob' }]);
  } finally {
    await h.close();
  }
});
