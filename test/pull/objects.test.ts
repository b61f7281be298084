// Objects and grants that are new on the server or gone from it, and the flags that choose among them.
import { readdirSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { usePull, yaml } from './harness.ts';

const { cli, given, pull, patch, remove, read, succeed, expectNoDrift } = usePull();

const TWO = yaml`
  controller_organizations:
    - name: Acme
    - name: Beta

  controller_teams:
    # Acme's teams.
    - name: Ops   # on call
      organization: Acme

    - name: Ops
      organization: Beta

  controller_inventories:
    - {name: Prod, organization: Acme}
    - {name: Test, organization: Acme}

  controller_roles:
    - team: Ops++Acme
      roles: [use, read]
      inventories: [Prod, Test]
`;

test('a new object goes beside the others of its kind and organization', async () => {
  await given(TWO);
  await succeed('team --name Dev --organization Acme');
  expect((await pull()).stdout).toContain('Edited 1 file: 1 added, 0 changed, 0 removed.');
  expect(read()).toBe(
    TWO.replace('Acme\n\n  - name: Ops', 'Acme\n\n  - name: Dev\n    organization: Acme\n\n  - name: Ops'),
  );
});

test('where each organization has a folder, a new one gets a folder, and what is in none stays above them', async () => {
  await given({ 'Acme/organizations.yml': 'controller_organizations: [{name: Acme}]\n' });
  await succeed('organization --name R/D');
  for (const name of ['Dev', 'Ops']) await succeed(`team --name ${name} --organization R/D`);
  await succeed('execution_environment --name Shared --image quay.io/acme/ee');
  await succeed('organization --name Default --state absent');
  const { files } = (await succeed('pull config --json')).json;
  const places = files.map((file) => relative(join(cli().dir, 'config'), file).replace(/-[\da-f]{8}/, ''));
  expect(places).toEqual(
    expect.arrayContaining(['R_D/organizations.yml', 'R_D/teams.yml', 'execution_environments.yml']),
  );
  expect(places.filter((file) => file.startsWith('Acme'))).toEqual([]);
  expect((await succeed('plan config --exact --json')).json.changes).toEqual([]);
});

test('where each list has a file, a new list gets one', async () => {
  await given({ 'organizations.yml': 'controller_organizations: [{name: Acme}]\n' });
  await succeed('team --name Dev --organization Acme');
  expect((await pull('--json')).json.files).toEqual([join(cli().dir, 'config/teams.yml')]);
  expect(read('teams.yml')).toBe('controller_teams:\n  - name: Dev\n    organization: Acme\n');
});

test('a file that is named alone gets the new list itself', async () => {
  await given('controller_organizations: [{name: Acme}]\n');
  await succeed('team --name Dev --organization Acme');
  await succeed('pull config/acme.yml --organization Acme');
  expect(read()).toContain('\ncontroller_teams:\n  - name: Dev\n');
});

test('a new host joins the bulk item of its inventory', async () => {
  const text = `${TWO}controller_bulk_hosts:\n  - inventory: Prod\n    hosts:\n      - name: web1\n`;
  await given(text);
  await succeed('host --name web2 --inventory Prod');
  await pull();
  expect(read()).toBe(`${text}      - name: web2\n`);
  await expectNoDrift();
});

test('an object that the server lacks is listed, and removed only with --prune', async () => {
  await given(TWO);
  await remove('inventories', 'Test');
  const { stdout, code } = await pull('--detailed-exitcode');
  expect(stdout).toContain(
    '? config/acme.yml:15: inventory "Test" in Acme: It is not on the server. With --prune, pull removes it from the file.',
  );
  expect([code, read()]).toEqual([3, TWO]);
  expect((await pull('--prune --detailed-exitcode')).code).toBe(0);
  expect(read()).toBe(TWO.replace('  - {name: Test, organization: Acme}\n', '').replace('[Prod, Test]', '[Prod]'));
});

test('a revoked grant is taken out of its item, and what else that item gave is kept', async () => {
  await given(TWO);
  await succeed('role --role use --teams Ops++Acme --inventories Test --state absent');
  await pull();
  await expectNoDrift();
  expect(read()).toMatch(/roles: \[use, read\]\n {4}inventories: \[Prod\]\n {2}- role: read\n.*name: Test/s);
});

test('--organization leaves the items of the others alone', async () => {
  await given(TWO);
  await succeed('team --name Ops --organization Beta --state absent');
  await succeed('team --name Dev --organization Beta');
  await patch('organizations', 'Beta', { description: 'x' });
  expect((await pull('--prune')).stdout).toBe('No changes: the files are as the server is.\n');
});

test('--only pulls one object, declared or not, with the new ones that it refers to', async () => {
  await given(TWO);
  await patch('inventories', 'Test', { description: 'not pulled' });
  await succeed('inventory --name Edge --organization Acme');
  await succeed('host --name web1 --inventory Edge');
  await succeed('label --name fast --organization Acme');
  await succeed('inventory --name Prod --organization Acme --labels fast');
  const { changes } = (await pull('--only inventory/Prod --only host/web1 --json')).json;
  expect(changes.map(({ action, name }) => `${action} ${name}`).sort()).toEqual([
    'create Edge',
    'create fast',
    'create web1',
    'update Prod',
  ]);
  expect((await pull('--only team/Nobody')).stderr).toContain('team/Nobody');
});

test('--check writes nothing, and --diff shows the lines', async () => {
  await given(TWO);
  await patch('inventories', 'Test', { description: 'New' });
  const { stdout, code } = await pull('--check --diff --detailed-exitcode');
  expect(stdout).toContain('~ inventory "Test" in Acme  (config/acme.yml:15)\n    + description: "New"\n');
  expect(stdout).toContain(
    '-  - {name: Test, organization: Acme}\n+  - {name: Test, organization: Acme, description: New}\n',
  );
  expect(stdout).toContain('Would edit 1 file');
  expect([code, read()]).toEqual([3, TWO]);
});

test('a pull writes nothing to the server, keeps the mode of a file, and leaves no other file behind', async () => {
  await given(TWO);
  await patch('inventories', 'Test', { description: 'New' });
  const writes = cli().writes();
  await pull();
  expect(cli().writes()).toEqual(writes);
  expect(readdirSync(join(cli().dir, 'config'))).toEqual(['acme.yml']);
  expect(statSync(join(cli().dir, 'config/acme.yml')).mode & 0o777).toBe(0o600);
});

test('no file is written if one was saved again during the pull', async () => {
  await given({ 'acme.yml': TWO, 'labels.yml': 'controller_labels: [{name: a, organization: Acme}]\n' });
  await patch('inventories', 'Test', { description: 'New' });
  await succeed('label --name b --organization Acme');
  const { requests } = cli().sandbox;
  const saved = `${TWO}# Typed meanwhile.\n`;
  requests.push = () => cli().write('config/acme.yml', saved).length;
  expect((await pull()).stderr).toContain('config/acme.yml: was changed during the pull, so no file was written.');
  expect([read(), read('labels.yml')]).toEqual([saved, 'controller_labels: [{name: a, organization: Acme}]\n']);
});

test('an undeclared organization is added with its projects and templates', async () => {
  await given('controller_organizations: [{name: Acme}]\ncontroller_teams: []\n');
  expect((await succeed('pull config')).stdout).toContain('+ job_template "Demo Job Template" in Default');
  await succeed('plan config --exact --detailed-exitcode');
  expect((await cli().run(['pull', 'config', '--only', 'schedule/Demo Project'])).stderr).toContain('matches nothing');
});
