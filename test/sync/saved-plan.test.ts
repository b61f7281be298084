import { createHash } from 'node:crypto';
import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { connect, StalePlanError } from '../../src/index.ts';
import { useCli } from '../support/cli.ts';
import { smallEstate, syncOn } from './harness.ts';

const cli = useCli();
const read = (name: string) => readFileSync(join(cli().dir, name), 'utf8');
const api = (...request) => syncOn(cli().sandbox).api(...(request as [string]));
const edit = async (endpoint: string, name: string, fields: object) =>
  api(`${endpoint}/${(await api(`${endpoint}/?name=${name}`)).results[0].id}/`, 'PATCH', fields);

const CHANGES = `
controller_organizations: [{name: Acme}, {name: Lab}]
controller_teams:
  - {name: Acme ops, organization: Acme, description: "On call in {{ stage }}"}
controller_credentials:
  - {name: Acme login, organization: Acme, credential_type: Machine, inputs: {username: ops, password: !env PASS}}
controller_inventories:
  - {name: Bench, organization: Lab, variables: {db_password: !env PASS, motd: !env MOTD}}
  - {name: Acme servers, organization: Acme, state: absent}
controller_roles:
  - {team: Acme ops, inventory: Bench, role: use}
`;
const env = { PASS: 'hush-hush-1', MOTD: 'hush-hush-2' };
const apply = (more = '') => cli().run(`apply --plan plan.json -e stage=live ${more}`, { env });

beforeEach(async () => {
  await cli().run(['apply', '--yes', cli().write('first.json', JSON.stringify(smallEstate()))]);
  cli().write('config/a.yml', CHANGES);
});

describe.each([
  ['with its secrets', '', env],
  ['without them', '--no-secrets', {}],
])('a plan that was saved %s', (_, flag, variables) => {
  beforeEach(async () => {
    expect((await cli().run(`plan config -e stage=live --out plan.json ${flag}`, { env: variables })).code).toBe(0);
  });

  test('holds no secret and no hash of one', () => {
    expect(JSON.parse(read('plan.json'))).toMatchObject({ towerkit_plan: 1, paths: ['config'], extra_vars: ['stage'] });
    const hashes = ['md5', 'sha1', 'sha256'].map((name) => createHash(name).update(env.PASS).digest('hex'));
    expect(read('plan.json')).not.toMatch(new RegExp(['hush', ...hashes].join('|')));
  });

  test('is applied without a question, also after an edit that does not touch it, and only once', async () => {
    await edit('job_templates', 'Acme deploy', { limit: 'web' });
    await api('teams/', 'POST', { name: 'Unrelated', organization: 1 });
    const { code, stdout } = await apply();
    expect([code, stdout]).toEqual([0, expect.stringContaining('changed=6 ')]);
    expect((await apply()).code).toBe(3);
  });
});

describe('a saved plan is stale', () => {
  beforeEach(() => cli().run('plan config -e stage=live --out plan.json', { env }));

  test.each([
    [
      'a field that it changes',
      () => edit('teams', 'Acme ops', { description: 'Mine' }),
      /now:\n.*\n.*"Mine" -> "On call/,
    ],
    [
      'an object that it deletes',
      () => edit('inventories', 'Acme servers', { description: 'Keep' }),
      /Edited.*\n {2}inventory/,
    ],
    [
      'what a deletion takes along',
      () => api('hosts/', 'POST', { name: 'late', inventory: 2 }),
      /also affect:\n {2}host "late"/,
    ],
    [
      'an object that it creates',
      () => api('organizations/', 'POST', { name: 'Lab' }),
      /saved plan:\n {2}\+ organization "Lab"/,
    ],
    [
      'the files',
      () => cli().write('config/b.yml', 'controller_teams: [{name: B, organization: Acme}]'),
      /\+ team "B"/,
    ],
  ])('after an edit to %s, and says what differs', async (_, change, shown) => {
    await change();
    const writes = cli().writes().length;
    const { code, stdout, stderr } = await apply('--undo-file undo.yml');
    expect([code, cli().writes().length]).toEqual([3, writes]);
    expect(stderr).toContain('The saved plan is out of date, so nothing was changed.');
    expect(stdout).toMatch(shown);
  });

  test('with another value for a variable, also in the SDK', async () => {
    const tower = await connect({ env: { ...cli().env, ...env }, cwd: cli().dir });
    const error = await tower.apply([], { plan: 'plan.json', extra_vars: { stage: 'test' } }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(StalePlanError);
    expect(error.result.differences.now).toMatchObject([{ name: 'Acme ops', fields: [{ after: 'On call in test' }] }]);
    expect((await tower.apply([], { plan: 'plan.json', extra_vars: { stage: 'live' } })).counts.changed).toBe(6);
    await tower.close();
  });
});

test.each([
  ['another source of a value', 'description: !env PASS', 'description: !env MOTD'],
  ['another order of a list', 'instance_groups: [default, controlplane]', 'instance_groups: [controlplane, default]'],
])('%s makes a saved plan stale', async (_, planned, applied) => {
  cli().write('a.yml', `controller_organizations: [{name: Acme, ${planned}}]`);
  await cli().run('plan a.yml --out plan.json', { env });
  cli().write('a.yml', `controller_organizations: [{name: Acme, ${applied}}]`);
  expect((await apply()).code).toBe(3);
});

test('a new value for a secret among variables is written by a plan that was saved without it', async () => {
  cli().write('a.yml', 'controller_hosts: [{name: db1, inventory: Acme servers, variables: {db_password: !env PASS}}]');
  await cli().run('apply a.yml --yes', { env: { PASS: 'hush-hush-0' } });
  expect((await cli().run('plan a.yml --no-secrets --out plan.json')).stdout).toContain('Not checked: 1 secret.');
  expect((await apply()).code).toBe(0);
  expect((await api('hosts/?name=db1')).results[0].variables).toContain(env.PASS);
});

test('a plan that is applied without --plan, or away from its files, says what to do', async () => {
  await cli().run('plan config -e stage=live --out plan.json', { env });
  expect((await cli().run('apply plan.json --yes')).stderr).toContain('This is a saved plan');
  renameSync(join(cli().dir, 'config'), join(cli().dir, 'moved'));
  expect(await apply()).toMatchObject({ code: 1, stderr: expect.stringContaining('plan.json: was made from config') });
  expect((await apply('moved')).code).toBe(0);
});

test('a saved plan brings its flags along', async () => {
  cli().write('teams.yml', 'controller_teams: []');
  await cli().run('plan teams.yml --prune --organization Acme --out plan.json');
  expect((await cli().run('apply --plan plan.json')).stderr).toContain('deleted: team "Acme ops" in Acme');
});

test.each([
  ['cut short', (text: string) => text.slice(0, 200), 'plan.json: is not a saved plan, or is damaged'],
  ['no plan', () => '{"controller_teams": []}', 'it has no format number'],
  ['without its operations', (text: string) => text.replace('"operations"', '"steps"'), 'steps: unknown option'],
  [
    'of a later format',
    (text: string) => text.replace('_plan": 1', '_plan": 3'),
    'has format 3, and this towerkit reads up to 2',
  ],
  [
    'for another server',
    (text: string) => text.replace('127.0.0.1', 'awx.invalid'),
    'is a plan for http://awx.invalid',
  ],
])('a file that is %s is refused', async (_, damage, message) => {
  await cli().run('plan config -e stage=live --out plan.json', { env });
  cli().write('plan.json', damage(read('plan.json')));
  const writes = cli().writes().length;
  const { code, stderr } = await apply();
  expect([code, stderr, cli().writes().length]).toEqual([1, expect.stringContaining(message), writes]);
});

test('a plan that Windows has saved again is the same plan', async () => {
  await cli().run('plan config -e stage=live --out plan.json', { env });
  cli().write('plan.json', `\ufeff${JSON.stringify(JSON.parse(read('plan.json')), null, 4).replaceAll('\n', '\r\n')}`);
  expect((await apply()).code).toBe(0);
});

test('objects to delete that were created again are named once, as the reason why the plan is out of date', async () => {
  await cli().run('plan config -e stage=live --out plan.json', { env });
  await cli().run(['inventory', '--name', 'Acme servers', '--organization', 'Acme', '--state', 'absent']);
  await cli().run('apply first.json --yes');
  const { code, stdout } = await apply();
  expect(code).toBe(3);
  expect(stdout).toContain('Edited or created again since the plan was saved:\n  inventory "Acme servers" in Acme\n');
  expect(stdout).not.toMatch(/Only in|also affect|no longer affect/);
});
