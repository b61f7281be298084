// What pull must not edit, and how it says so.
import { chmodSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { encrypt } from '../support/vault.ts';
import { usePull, yaml } from './harness.ts';

const { cli, given, pull, patch, remove, read, succeed } = usePull();

const ORGANIZATION = 'controller_organizations: [{name: Acme}]\n';
const vaulted = (text: string, margin: string) => `!vault |\n${encrypt(text, 'open').replace(/^/gm, margin)}`;
const VAULT = '--vault-password-file pass';
const env = { NOTE: 'from-env' };
beforeEach(() => cli().write('pass', 'open'));

test.each([
  ['a template', 'description: "For {{ stage }}"', 'comes from a template'],
  ['a reference', 'description: !env NOTE', 'comes from a reference (!env)'],
  ['a vault', `description: ${vaulted('hidden-note', '      ')}`, 'comes from a vault'],
  ['an alias', 'description: *note', 'is shared through the anchor &note'],
])('a value from %s is reported with its line, and the others are pulled', async (_, line, reason) => {
  const text = `stage: &note test\n${ORGANIZATION}controller_inventories:\n  - name: Prod\n    organization: Acme\n    ${line}\n`;
  await given(text, VAULT, { env });
  await patch('inventories', 'Prod', { description: 'By hand', prevent_instance_group_fallback: true });
  const { code, stdout } = await pull(`${VAULT} --detailed-exitcode`, { env });
  expect(stdout).toContain(`! config/acme.yml:6: inventory "Prod" in Acme: description ${reason}`);
  expect(stdout).toContain('Edited 1 file: 0 added, 1 changed, 0 removed. Still different, and left to you: 1.');
  expect(stdout).not.toMatch(/hidden-note|from-env/);
  expect([code, read()]).toEqual([3, `${text}    prevent_instance_group_fallback: true\n`]);
});

test('a value that a merge key or its anchor shares is left, and an anchor that nothing uses is kept', async () => {
  const text = yaml`
    controller_organizations: [{name: Acme, description: &unused Old}]
    controller_teams:
      - &team
        name: Ops
        organization: Acme
        description: Shared
      - <<: *team
        name: Dev
  `;
  await given(text);
  for (const name of ['Ops', 'Dev']) await patch('teams', name, { description: name });
  await patch('organizations', 'Acme', { description: 'New' });
  const { left } = (await pull('--json')).json;
  expect(left.map(({ location, msg }) => [location.line, msg])).toEqual([
    [6, 'description is shared through the anchor &team, which pull never overwrites. The server has "Ops".'],
    [7, 'description is shared through the anchor &team, which pull never overwrites. The server has "Dev".'],
  ]);
  expect(read()).toBe(text.replace('Old', 'New'));
});

test('items that a template makes are reported, and not edited', async () => {
  const text = `${ORGANIZATION}teams_of_acme: [{name: Ops, organization: Acme}]\ncontroller_teams: "{{ teams_of_acme }}"\n`;
  await given(text);
  await patch('teams', 'Ops', { description: 'x' });
  const { changed, left } = (await pull('--json')).json;
  expect([changed, read()]).toEqual([false, text]);
  expect(left).toMatchObject([{ location: { line: 3 }, msg: expect.stringContaining('comes from a template') }]);
});

test('an encrypted file is never written, and what is new goes into another', async () => {
  const teams = encrypt('controller_teams: [{name: Ops, organization: Acme}]\n', 'open');
  await given({ 'acme.yml': ORGANIZATION, 'vault.yml': teams }, VAULT);
  await patch('teams', 'Ops', { description: 'x' });
  await succeed('team --name Dev --organization Acme');
  expect((await pull(VAULT)).stdout).toContain('description is in a file that a vault encrypts');
  expect([read('vault.yml'), read('teams.yml')]).toEqual([
    teams,
    'controller_teams:\n  - name: Dev\n    organization: Acme\n',
  ]);
});

test.each([
  ['is read-only', (text) => text, 0o400],
  ['lines end in a carriage return alone', (text) => text.replaceAll('\n', '\r')],
  ['line 3 is not strict YAML', (text) => `${text}note: "one\ntwo"\n`],
])('an unsafe file (%s) is left as it is, and the others are pulled', async (cause, saved, mode = 0o600) => {
  const teams = saved('controller_teams:\n- {name: Ops, organization: Acme}\n');
  await given({ 'acme.yml': ORGANIZATION, 'teams.yml': teams });
  chmodSync(join(cli().dir, 'config/teams.yml'), mode);
  await patch('teams', 'Ops', { description: 'x' });
  await patch('organizations', 'Acme', { description: 'x' });
  const { code, stderr } = await pull();
  expect(stderr).toMatch(new RegExp(`Error: config/teams.yml: It is left as it is, because .*${cause}`));
  expect([code, read('teams.yml'), read()]).toEqual([2, teams, ORGANIZATION.replace('}', ', description: x}')]);
});

test('a mistake in the files stops the pull before anything is written', async () => {
  await given(ORGANIZATION);
  await patch('organizations', 'Acme', { description: 'x' });
  cli().write('config/teams.yml', 'controller_teams:\n- {name: Ops, organization: Acme, descripton: x}\n');
  const { code, stderr } = await pull();
  expect(stderr).toMatch(/config\/teams.yml:2: .*descripton/);
  expect([code, read()]).toEqual([1, ORGANIZATION]);
});

test('nothing is added while a file is empty, since it may have declared it', async () => {
  await given({ 'acme.yml': ORGANIZATION, 'teams.yml': '' });
  await succeed('team --name Dev --organization Acme');
  expect((await pull()).stdout).toContain(
    'None is added, because the input was not read whole: config/teams.yml: is empty.',
  );
  expect([read(), read('teams.yml')]).toEqual([ORGANIZATION, '']);
});

test('nothing is added to a list that the extra variables give', async () => {
  await given(ORGANIZATION);
  await succeed('team --name Dev --organization Acme');
  expect((await pull('-e {"controller_teams":[]}')).stdout).toContain('because the extra variables give it');
  expect(readdirSync(join(cli().dir, 'config'))).toEqual(['acme.yml']);
  expect(read()).toBe(ORGANIZATION);
});

test('a login that does not see everything removes no item, and says so', async () => {
  const text = `${ORGANIZATION}controller_inventories: [{name: Prod, organization: Acme}]\n`;
  await given(text);
  await succeed('user --username ann --password ann-Passw0rd');
  await succeed('role --role member --users ann --organizations Acme');
  const { stdout, stderr } = await pull('--prune', {
    env: { CONTROLLER_USERNAME: 'ann', CONTROLLER_PASSWORD: 'ann-Passw0rd' },
  });
  expect(stdout).toContain('It was not found, but it stays even with --prune: this login does not see everything.');
  expect(stderr).toContain('This login does not see everything');
  expect(read()).toContain('controller_inventories: [{name: Prod, organization: Acme}]');
});

test('no secret reaches a file or the output', async () => {
  const text = yaml`
    controller_organizations: [{name: Acme}]
    controller_inventories:
      - name: Prod
        organization: Acme
        variables:
          db_password: typed-in-plain
          dsn: "{{ vault_dsn }}"
          zone: a
  `;
  await given({ 'acme.yml': text, 'vault.yml': encrypt('vault_dsn: from-the-vault\n', 'open') }, VAULT);
  const variables = { db_password: 'changed-by-hand', dsn: 'from-the-vault', zone: 'b', copy: 'from-the-vault' };
  await patch('inventories', 'Prod', { variables: JSON.stringify(variables) });
  const { stdout, stderr } = await pull(`${VAULT} --diff`);
  expect(stdout + stderr + read()).not.toMatch(/typed-in-plain|changed-by-hand|from-the-vault/);
  expect(read()).toContain('db_password: !env INVENTORY_ACME_PROD_DB_PASSWORD\n');
  expect(read()).toContain('zone: b\n      copy: !env INVENTORY_PROD_COPY\n    update_secrets: false\n');
  expect(stderr).toContain('set its variable: INVENTORY_ACME_PROD_DB_PASSWORD, INVENTORY_PROD_COPY.');
});

test('an item with a template in it is removed whole under --prune', async () => {
  await given(
    `stage: test\n${ORGANIZATION}controller_teams:\n- {name: Ops, organization: Acme, description: "{{ stage }}"}\n`,
  );
  await remove('teams', 'Ops');
  await pull('--prune');
  expect(read()).toBe(`stage: test\n${ORGANIZATION}controller_teams: []\n`);
});

test('a value from a vault is not written in clear where a copy of its object has it', async () => {
  const text = `${ORGANIZATION}controller_teams:\n- {name: Ops, organization: Acme}\n`;
  await given({ 'acme.yml': text, 'vault.yml': encrypt('vault_key: From-the-vault\n', 'open') }, VAULT);
  cli().write('config/acme.yml', `note: "{{ vault_key }}"\n${text}`);
  await patch('teams', 'Ops', { description: 'Key From-the-vault.' });
  await succeed('inventory --name Copy --organization Acme');
  await patch('inventories', 'Copy', { variables: 'dsn: db/From-the-vault/5432' });
  const { changed, left } = (await pull(`${VAULT} --json`)).json;
  expect(changed).toBe(false);
  expect(left.map(({ msg }) => msg).sort()).toEqual([
    expect.stringContaining('It cannot be added: its list would then hold a secret in clear, in variables.'),
    expect.stringMatching(/^description would then hold a secret in clear\..* "Key \*{8}\."\.$/),
  ]);
});

test('a value from a vault that the files show anyway is no obstacle', async () => {
  const text = `# See wiki-42.\n${ORGANIZATION}`;
  await given({ 'acme.yml': text, 'vault.yml': encrypt('vault_key: wiki-42\n', 'open') }, VAULT);
  await patch('organizations', 'Acme', { description: 'On wiki-42' });
  await pull(VAULT);
  expect(read()).toContain('description: On wiki-42');
});

test('a plain value in a text with a template is said to be in one', async () => {
  const item = '- name: Prod\n  organization: Acme\n  variables: |\n    stage: {{ stage }}\n    port: 22\n';
  await given(`stage: test\n${ORGANIZATION}controller_inventories:\n${item}`);
  await patch('inventories', 'Prod', { variables: 'stage: test\nport: 23' });
  expect((await pull()).stdout).toContain('variables.port is in a text that comes from a template');
});

test('the closing line of --only does not speak for the other objects', async () => {
  await given(`${ORGANIZATION}controller_teams: [{name: Ops, organization: Acme}]\n`);
  await patch('teams', 'Ops', { description: 'x' });
  expect((await pull('--only organization/Acme')).stdout).toBe('No changes in what was checked.\n');
});

describe("an organization's admin", () => {
  const ann = { env: { CONTROLLER_USERNAME: 'ann', CONTROLLER_PASSWORD: 'ann-Passw0rd' } };
  const ROLES = 'controller_roles:\n- {user: ann, organization: Acme, role: admin}\n';
  beforeEach(() => succeed('user --username ann --password ann-Passw0rd'));

  test('pulls files that also have settings', async () => {
    await given(`${ORGANIZATION}${ROLES}controller_settings: [{name: MAX_FORKS, value: 7}]\n`);
    await patch('organizations', 'Acme', { description: 'x' });
    expect((await pull('', ann)).code).toBe(0);
    expect(read()).toContain('description: x');
  });

  test('is told what was not seen without --organization', async () => {
    await given(ORGANIZATION + ROLES);
    const { stdout } = await succeed('pull config --check', ann);
    expect(stdout).toContain('1 hidden part of the server');
  });

  test('takes no credential that is hidden from them out of a list', async () => {
    const text = `controller_organizations: [{name: Acme, galaxy_credentials: [Ansible Galaxy]}]\n${ROLES}`;
    await given(text);
    expect((await pull('', ann)).stdout).toContain('galaxy_credentials names an object that this login does not find');
    expect(read()).toBe(text);
  });

  test('prunes the grant of their own team, but not that of a user whom they do not find', async () => {
    await succeed('user --username guest --password guest-Passw0rd');
    const guests = '- {user: guest, inventory: Prod, role: read}\n';
    const start = `${ORGANIZATION}controller_inventories: [{name: Prod, organization: Acme}]\n${ROLES}${guests}`;
    await succeed('organization --name Acme');
    await succeed('team --name Ops --organization Acme');
    await given(`${start}- {team: Ops, inventory: Prod, role: use}\n`);
    await remove('teams', 'Ops');
    await remove('users', 'guest');
    expect((await pull('--prune', ann)).stdout).toContain('its user or team may be hidden from this login');
    expect(read()).toBe(start);
  });
});
