import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { startCli, useCli } from '../support/cli.ts';
import { fill, SECRET } from '../support/every-type.ts';
import { runnerOn } from '../support/harness.ts';

const cli = useCli();
const path = (name: string) => join(cli().dir, name);
const dump = async () => (await cli().run('dump')).stdout;
const apply = (yaml: string, flags = '') =>
  cli().run([
    'apply',
    cli().write('a.yml', yaml),
    '--yes',
    '--undo-file',
    'undo.yml',
    ...flags.split(' ').filter(Boolean),
  ]);

/** Applies the undo file, with a value for each secret that it names unless told otherwise. */
function undo({ secrets = true } = {}) {
  const names = [...readFileSync(path('undo.yml'), 'utf8').matchAll(/!env (\w+)/g)].map(([, name]) => name);
  const env = Object.fromEntries(names.map((name) => [name, 'https://user:another@secret.invalid/']));
  return cli().run('apply undo.yml --yes', { env: secrets ? env : {} });
}

beforeEach(async () => {
  const runner = runnerOn(cli().sandbox);
  await fill(runner).finally(() => runner.close());
});

const NORTH = 'organization: Dump North';
const PRODUCTION = `inventory: {name: Production, ${NORTH}}`;

test.each([
  ['an organization that is deleted', 'controller_organizations: [{name: Dump North, state: absent}]'],
  ['an inventory that is deleted', `controller_inventories: [{name: Production, ${NORTH}, state: absent}]`],
  ['a template that is deleted', `controller_templates: [{name: Site, ${NORTH}, state: absent}]`],
  ['a user who is deleted', 'controller_user_accounts: [{user: dump-ann, state: absent}]'],
  [
    'a host and a group that are deleted',
    `controller_hosts: [{name: web1, ${PRODUCTION}, state: absent}]\ncontroller_groups: [{name: web, ${PRODUCTION}, state: absent}]`,
  ],
  [
    'a notification that gets another service',
    `controller_notifications: [{name: Hook, ${NORTH}, notification_type: mattermost, notification_configuration: {mattermost_url: 'https://m.invalid', mattermost_no_verify_ssl: true}}]`,
  ],
  ['settings', 'controller_settings: {settings: {MAX_FORKS: 1, SESSION_COOKIE_AGE: 999}}'],
  [
    'a rename, with something new under the new name',
    `controller_inventories: [{name: Production, new_name: Live, ${NORTH}}]\ncontroller_hosts: [{name: new, inventory: Live}]`,
  ],
  [
    'secrets that are added',
    `controller_credentials: [{name: Login, organization: Dump South, credential_type: Machine, inputs: {username: '0123', become_password: hush}}]
controller_hosts: [{name: '42', ${PRODUCTION}, variables: {db_password: hush}}]`,
  ],
  [
    'a new organization with its contents, and a template that moves there',
    `controller_organizations: [{name: Lab}]
controller_user_accounts: [{user: bob, password: hush-Passw0rd, organization: Lab}]
controller_credentials: [{name: Own, user: bob, credential_type: Machine}]
controller_projects: [{name: Site, organization: Lab, scm_type: git, scm_url: 'https://github.com/ansible/ansible-tower-samples'}]
controller_templates:
  - {name: New, project: {name: Site, organization: Lab}, playbook: hello_world.yml, ask_inventory_on_launch: true}
  - {name: Site, project: {name: Site, organization: Lab}}
controller_roles: [{user: dump-ann, organization: Lab, role: admin}, {user: dump.ann, organization: Default, role: read}]`,
  ],
])('an undo file takes back %s', async (_, yaml) => {
  const first = await dump();
  const applied = await apply(yaml);
  expect([applied.code, applied.stderr]).toEqual([0, applied.stderr]);
  expect(await dump()).not.toBe(first);
  expect(readFileSync(path('undo.yml'), 'utf8')).not.toMatch(new RegExp(`${SECRET}|hush`));
  const undone = await undo();
  expect([undone.code, undone.stdout + undone.stderr]).toEqual([0, undone.stdout + undone.stderr]);
  expect(await dump()).toBe(first);
  expect((await undo()).stdout).toContain('changed=0 ');
});

test('it says what it cannot restore, and does without secrets that are not given again', async () => {
  await apply(`
controller_user_accounts: [{user: dump-ann, state: absent}]
controller_credentials: [{name: Login, ${NORTH}, credential_type: Machine, state: absent}]
controller_settings: {settings: {REDHAT_PASSWORD: other}}
controller_launch_jobs: [{name: Demo Job Template}]`);
  const top = readFileSync(path('undo.yml'), 'utf8').split('\ncontroller_')[0];
  const { code, stderr } = await undo({ secrets: false });
  for (const limit of [
    'ids, job history',
    'secrets of credential "Login"',
    'secret that REDHAT_PASSWORD',
    'job "Demo Job Template"',
  ])
    expect([top, stderr]).toEqual([expect.stringContaining(limit), expect.stringContaining(limit)]);
  expect([code, stderr]).toEqual([0, expect.stringContaining('A secret of inputs is left empty')]);
  expect(await dump()).toContain('username: dump-ann');
  expect(statSync(path('undo.yml')).mode & 0o077).toBe(0);
});

test('it does not hold the old value of a variable that comes from a secret', async () => {
  cli().write('a.yml', 'controller_hosts: [{name: h, inventory: Demo Inventory, variables: {dsn: !env DSN}}]');
  for (const DSN of ['hush-old', 'hush-new'])
    await cli().run('apply a.yml --yes --undo-file undo.yml', { env: { DSN } });
  expect(readFileSync(path('undo.yml'), 'utf8')).toContain('dsn: !env HOST_H_DSN');
});

test('it is refused on another server', async () => {
  await apply('controller_organizations: [{name: Lab}]');
  const other = await startCli();
  const { code, stderr } = await other.run(['plan', path('undo.yml')]).finally(() => other.close());
  expect([code, stderr]).toEqual([1, expect.stringContaining('is another server')]);
});

test('renames that hand a name on are refused, as no file could take them back', async () => {
  const { code, stderr } = await apply(
    `controller_inventories: [{name: Production, new_name: Old, ${NORTH}}, {name: Webs, new_name: Production, ${NORTH}}]`,
  );
  expect([code, stderr]).toEqual([1, expect.stringContaining('Apply one rename at a time.')]);
});

test('it is written before the first write, and never over another kind of file', async () => {
  cli().write('undo.yml', 'controller_teams: []');
  const writes = cli().writes().length;
  const { code, stderr } = await apply('controller_organizations: [{name: Lab}]');
  expect([code, stderr, cli().writes().length]).toEqual([1, expect.stringContaining('is not an undo file'), writes]);
});

test('an earlier one is kept beside it, and a check run writes none', async () => {
  await apply('controller_organizations: [{name: Lab}]', '--check');
  expect(existsSync(path('undo.yml'))).toBe(false);
  for (const _ of ['first', 'again']) await apply('controller_organizations: [{name: Lab}]');
  expect((await undo()).stdout).toContain('No changes');
  expect((await cli().run('plan undo.yml.1')).stdout).toContain('- organization "Lab"');
});

test.each([
  ['undo.yml --exact', 'cannot be pruned or applied exactly'],
  ['undo.yml --prune', 'cannot be pruned or applied exactly'],
  ['.', 'is an undo file, which has to be applied alone'],
])('apply %s is refused', async (words, message) => {
  await apply('controller_organizations: [{name: Lab}]');
  expect((await cli().run(`apply ${words} --yes`)).stderr).toContain(message);
});

test('undoing a new workflow that is in no organization spares its namesake that is in one', async () => {
  await apply('controller_workflows: [{name: Twin, organization: Default}]');
  const before = await dump();
  await apply('controller_workflows: [{name: Twin, organization: null}]');
  expect(await dump()).not.toBe(before);
  // The second time, only the namesake is left to be found.
  expect([(await undo()).code, (await undo()).code, await dump()]).toEqual([0, 0, before]);
});
