import { lookup } from '../../src/index.ts';
import { useCli } from '../support/cli.ts';
import { linesOf, smallEstate, syncOn, useSync } from './harness.ts';

const prune = true;
const organization = 'Acme';
const ACME = { controller_organizations: [{ name: organization }] };

describe('prune keeps', () => {
  const sync = useSync();
  beforeEach(() => sync.apply(smallEstate()));
  const pruned = async (variables) => linesOf(await sync.plan({ ...ACME, ...variables }, { prune }));
  const template = { name: 'Acme deploy', project: 'Acme playbooks', playbook: 'hello_world.yml' };

  test('what an item with state: exists refers to', async () => {
    const exists = { ...template, inventory: 'Acme servers', credentials: ['Acme login'], state: 'exists' };
    const lists = { controller_inventories: [], controller_credentials: [], controller_projects: [] };
    expect(await pruned({ ...lists, controller_templates: [exists] })).toEqual([]);
  });

  test('the original of a copy that exists already', async () => {
    const controller_inventories = [{ name: 'Twin', organization, copy_from: 'Acme servers' }];
    await sync.apply({ controller_inventories });
    expect(await pruned({ controller_inventories })).toEqual([]);
  });

  test('what a lookup finds', async () => {
    const variables = { login: lookup('credentials', { name: 'Acme login' }) };
    const controller_hosts = [...smallEstate().controller_hosts, { name: 'new', inventory: 'Acme servers', variables }];
    expect(await pruned({ controller_credentials: [], controller_hosts })).toEqual(['create host new']);
  });

  test('a user who has a custom role outside the organizations', async () => {
    const definition = { name: 'Looker', content_type: 'awx.inventory', permissions: ['awx.view_inventory'] };
    const { id } = await sync.api('role_definitions/', 'POST', definition);
    const [ann] = (await sync.api('users/?username=Acme-ann')).results;
    expect(await pruned({ controller_user_accounts: [] })).toEqual(['delete user Acme-ann']);
    await sync.api('role_user_assignments/', 'POST', { role_definition: id, user: ann.id, object_id: 1 });
    expect(await pruned({ controller_user_accounts: [] })).toEqual([]);
  });

  test("every user under an organization admin's login, and says why", async () => {
    const login = { username: 'boss', password: 'boss-Passw0rd' };
    await sync.apply({
      controller_user_accounts: [login],
      controller_roles: [{ user: 'boss', organization, role: 'admin' }],
    });
    const report = await syncOn({ ...sync.sandbox, ...login }).plan(
      { ...ACME, controller_user_accounts: [] },
      { prune },
    );
    expect(report.changes).toEqual([]);
    expect(report.unchecked).toMatchObject([
      { item: 'user "Acme-ann"', msg: expect.stringContaining('cannot see their roles in other organizations') },
    ]);
  });
});

describe('prune with a list of nodes', () => {
  const sync = useSync();
  const workflow = (...simplified_workflow_nodes) => ({
    ...ACME,
    controller_workflows: [{ name: 'Acme rollout', organization, simplified_workflow_nodes }],
  });
  const ask = { identifier: 'ask', approval_node: { name: 'Go?' } };
  const run = { identifier: 'run', unified_job_template: 'Acme deploy' };
  beforeEach(() => sync.apply(smallEstate()));

  test('removes an edge that is no longer declared, which a plain apply leaves', async () => {
    expect(linesOf(await sync.plan(workflow(ask, run)))).toEqual([]);
    expect(linesOf(await sync.apply(workflow(ask, run), { prune }))).toEqual([
      'disassociate workflow_job_template_node ask success_nodes run',
    ]);
  });

  test('reverses an edge', async () => {
    const reversed = workflow(ask, { ...run, success_nodes: ['ask'] });
    await sync.apply(reversed, { prune });
    expect((await sync.plan(reversed, { prune })).changed).toBe(false);
  });
});

describe('input that was not read whole', () => {
  const cli = useCli();
  const DECLARED = 'controller_organizations: [{name: Default}]\n';
  beforeEach(() => cli().run('team --name Ops --organization Default'));
  const plan = (text: string) => {
    cli().write('config/a.yml', DECLARED + text);
    return cli().run('plan config --prune');
  };

  test('is not an empty list', async () => {
    expect((await plan('controller_teams: []')).stdout).toContain('- team "Ops" in Default');
    for (const blank of ['', '""', '{}', '"{{ omit }}"']) {
      const { stdout, stderr } = await plan(`controller_teams: ${blank}`);
      expect(stdout).toContain('No changes in what was checked. Not checked: 1 list to prune.');
      expect(stderr).toMatch(/a\.yml:2.*controller_teams/);
    }
  });

  test.each([
    ['a misspelt list', 'b.yml', 'controller_taems: [{name: Ops, organization: Default}]'],
    ['a file that is cut down to its header', 'b.yml', '---\r\n# Written by towerkit dump.\r\n'],
    ['a list without its prefix', 'b.yml', 'teams: [{name: Ops, organization: Default}]'],
    ['a file with a mistyped ending', 'teams.ym', 'controller_teams: [{name: Ops, organization: Default}]'],
  ])('stops the prune: %s', async (_, file, text) => {
    cli().write(`config/${file}`, text);
    const { stdout, stderr } = await plan('controller_teams: []');
    expect(stdout).not.toContain('- team');
    expect(stderr).toContain('Nothing is pruned, because the input was not read whole');
  });

  test.each([
    ['controller_bulk_hosts: [{inventory: Demo Inventory, host: [{name: a}]}]', /host.*Did you mean "hosts"/],
    [
      'controller_hosts: [{name: a, state: absent, inventory: {name: Demo Inventory, organisation: {name: B}}}]',
      /organisation.*Did you mean "organization"/,
    ],
  ])('a mistyped key is refused: %s', async (text, message) => {
    const { code, stderr } = await plan(text);
    expect([code, stderr]).toEqual([1, expect.stringMatching(message)]);
  });

  test("a node's prompt that is one level too deep is no mistyped key, and gets a warning", async () => {
    const runs = '{name: Demo Job Template, type: job_template, forks: 2, inventory: Other}';
    const { code, stderr } = await plan(
      `controller_workflows: [{name: W, workflow_nodes: [{identifier: a, unified_job_template: ${runs}}]}]`,
    );
    expect([code, stderr]).toEqual([0, expect.stringContaining('unified_job_template.forks: belongs to the node')]);
  });

  test('organization: null does not mean the template of some organization', async () => {
    const item = '{name: Demo Job Template, organization: null, state: absent}';
    const { stdout } = await cli().run(['plan', cli().write('a.yml', `controller_templates: [${item}]`)]);
    expect(stdout).toContain('No changes');
  });
});
