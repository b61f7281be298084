import { floatOf } from '../../src/base/values.ts';
import { type Harness, openHarness } from '../support/harness.ts';

let h: Harness;
beforeEach(async () => {
  h = await openHarness();
});
afterEach(() => h.close());

const user = { username: 'ann', password: 'ann-Passw0rd', update_secrets: false };
const owned = { name: 'Odd', organization: 'Default' };

// Each stored value is what AWX 24.6.1 made of the given one.
test.each([
  ['user', { ...user, email: 'Ann@Example.ORG' }, { email: 'Ann@example.org' }],
  ['user', { ...user, username: 'ﬁ²' }, { username: 'fi2' }],
  ['user', { ...user, first_name: '\ufeffa\u0085' }, { first_name: '\ufeffa' }],
  ['team', { ...owned, name: '\u001fOdd\ufeff' }, { name: 'Odd\ufeff' }],
  ['project', { ...owned, scm_type: 'manual', scm_url: 'https://git.invalid/a' }, { scm_url: '' }],
  ['inventory', { ...owned, kind: 'smart', host_filter: 'name="a%20b"' }, { host_filter: 'name="a b"' }],
] as const)('the %s %j is stored as %j, and is then no change', async (module, args, stored) => {
  const { id } = await h.run(module, args);
  expect(await h.api(`${module.replace(/y$/, 'ie')}s/${id}/`)).toMatchObject(stored);
  expect((await h.run(module, args)).changed).toBe(false);
});

test('the case of the name in an email address is a change', async () => {
  await h.run('user', { ...user, email: 'Ann@example.org' });
  expect((await h.run('user', { ...user, email: 'ann@example.org' })).changed).toBe(true);
});

test('an address that a manual project cannot have is a warning', async () => {
  const { warnings } = await h.run('project', { ...owned, scm_url: 'https://git.invalid/a' });
  expect(warnings).toEqual(['The project "Odd" is manual, so this has no effect: scm_url.']);
});

test.each([
  ['AWX_ISOLATION_SHOW_PATHS', ['/b', '/a'], ['/a', '/b']],
  ['CUSTOM_VENV_PATHS', ['/usr/', '/tmp', '/usr'], ['/tmp', '/usr']],
  ['AUTH_LDAP_5_DENY_GROUP', '', null],
  ['AUTH_LDAP_TEAM_MAP', { T: { users: '', remove: 'yes' } }, { T: { users: null, remove: true } }],
  ['SOCIAL_AUTH_TEAM_MAP', { T: { users: ['/a/mi'], remove: 0 } }, { T: { users: ['/a/im'], remove: false } }],
  ['AWX_TASK_ENV', { A: floatOf(1) }, { A: '1.0' }],
])('%s: %j is no change where %j is stored', async (name, value, stored) => {
  await h.api('settings/all/', 'PATCH', { [name]: stored });
  expect((await h.run('settings', { name, value })).changed).toBe(false);
});

test('the order of any other list in a setting is a change', async () => {
  expect(
    (await h.run('settings', { name: 'REMOTE_HOST_HEADERS', value: ['REMOTE_HOST', 'REMOTE_ADDR'] })).changed,
  ).toBe(true);
});
