import { env } from '../../src/base/references.ts';
import { type Harness, openHarness } from '../support/harness.ts';

let h: Harness;
beforeEach(async () => {
  h = await openHarness();
});
afterEach(() => h.close());

test.each([
  ['MAX_FORKS', '300', 300],
  ['PROJECT_UPDATE_VVV', 'yes', true],
  ['CUSTOM_LOGIN_INFO', 'true', 'true'],
  ['CUSTOM_LOGIN_INFO', '0123', '0123'],
  ['CUSTOM_LOGIN_INFO', '[not a list]', '[not a list]'],
  ['CUSTOM_LOGIN_INFO', 7, '7'],
  ['AWX_ISOLATION_SHOW_PATHS', '["/a", "/b"]', ['/a', '/b']],
  ['AWX_TASK_ENV', 'HTTP_PROXY: none', { HTTP_PROXY: 'none' }],
  ['LOG_AGGREGATOR_PORT', '514', 514],
  ['LOG_AGGREGATOR_HOST', '514', '514'],
  ['SOCIAL_AUTH_TEAM_MAP', '{"Ops": {"organization": "Default"}}', { Ops: { organization: 'Default' } }],
])('%s reads %j by its own type', async (name, value, stored) => {
  expect(await h.run('settings', { name, value })).toMatchObject({ changed: true, value: stored });
  expect((await h.api('settings/all/'))[name]).toEqual(stored);
  expect(await h.run('settings', { name, value })).toMatchObject({ changed: false, value: stored });
});

test('the result holds only what changed, in a check run too', async () => {
  const settings = { MAX_FORKS: 0, SCHEDULE_MAX_JOBS: 10 };
  for (const check of [true, false]) {
    const { old_values, new_values, values } = await h.run('settings', { settings }, { check });
    expect([old_values, new_values, values]).toEqual([{ MAX_FORKS: 200 }, { MAX_FORKS: 0 }, settings]);
  }
});

// Each stored value is what AWX 24.6.1 made of the given one.
test.each([
  ['AUTH_LDAP_USER_FLAGS_BY_GROUP', { is_superuser: 'CN=A' }, { is_superuser: ['CN=A'] }],
  [
    'AUTH_LDAP_ORGANIZATION_MAP',
    { O: { admins: 'CN=A', users: ['CN=B'] } },
    { O: { admins: 'cn=a', users: ['CN=B'] } },
  ],
  ['GALAXY_TASK_ENV', { A: 1, B: ' x ' }, { A: '1', B: 'x' }],
  ['AD_HOC_COMMANDS', [' shell ', 5], ['shell', '5']],
  ['OAUTH2_PROVIDER', { ACCESS_TOKEN_EXPIRE_SECONDS: '3600' }, { ACCESS_TOKEN_EXPIRE_SECONDS: 3600 }],
])("the server's spelling of %s is no change", async (name, value, stored) => {
  await h.api('settings/all/', 'PATCH', { [name]: stored });
  expect((await h.run('settings', { name, value })).changed).toBe(false);
});

test("the case of an organization's name in an LDAP map is a change", async () => {
  await h.api('settings/all/', 'PATCH', { AUTH_LDAP_TEAM_MAP: { T: { organization: 'acme' } } });
  expect(
    (await h.run('settings', { name: 'AUTH_LDAP_TEAM_MAP', value: { T: { organization: 'Acme' } } })).changed,
  ).toBe(true);
});

test('settings that are right cost one request', async () => {
  const requests = await h.requestsOf(() => h.run('settings', { settings: { MAX_FORKS: 200 } }));
  expect(requests).toEqual(['GET settings/all/']);
});

test('every bad setting is named before any is written', async () => {
  const settings = {
    MAX_FORK: 1,
    MAX_FORKS: 'many',
    INSTALL_UUID: 'x',
    AD_HOC_COMMANDS: { a: 1 },
    SCHEDULE_MAX_JOBS: 3,
  };
  const error = await h.run('settings', { settings }).catch((thrown) => thrown);
  expect(error.problems.map(({ message }) => message)).toEqual([
    'MAX_FORK is not a setting of this server. Did you mean "MAX_FORKS"?',
    'MAX_FORKS must be a whole number, not "many".',
    "INSTALL_UUID is read-only, or is fixed in the server's own files.",
    'AD_HOC_COMMANDS must be a list, not a map.',
  ]);
  expect((await h.api('settings/all/')).SCHEDULE_MAX_JOBS).toBe(10);
});

test('a name needs a value', async () => {
  await expect(h.run('settings', { name: 'MAX_FORKS' })).rejects.toThrow('value: is needed to set MAX_FORKS.');
});

test('a secret is written every time unless update_secrets is false, and never shown', async () => {
  const args = { name: 'RADIUS_SECRET', value: 'hunter2-radius' };
  for (const check of [true, false, false]) {
    const result = await h.run('settings', args, { check });
    expect(result.changed).toBe(true);
    expect(JSON.stringify(result)).not.toContain('hunter2');
  }
  expect((await h.run('settings', { ...args, update_secrets: false })).changed).toBe(false);
});

test('a secret that is kept need not be available', async () => {
  const args = { settings: { RADIUS_SECRET: env('UNSET') }, update_secrets: false };
  await expect(h.run('settings', args)).rejects.toThrow('UNSET is not set');
  await h.api('settings/all/', 'PATCH', { RADIUS_SECRET: 'stored' });
  expect((await h.run('settings', args)).changed).toBe(false);
});
