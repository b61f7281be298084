import { mapValues } from '../../src/base/values.ts';
import { linesOf, smallEstate, syncOn, useSync } from './harness.ts';

const sync = useSync();
const estate = smallEstate();
const inventory = 'Acme servers';
const prune = true;
const nothingIn = (name: string) => ({ ...mapValues(estate, () => []), controller_organizations: [{ name }] });

/** What pruning does, having held that the plan showed it and that nothing is left. */
async function pruned(variables) {
  const planned = linesOf(await sync.plan(variables, { prune })).sort();
  expect(linesOf(await sync.apply(variables, { prune })).sort()).toEqual(planned);
  expect(linesOf(await sync.plan(variables, { prune }))).toEqual([]);
  return planned;
}

beforeEach(() => sync.apply(estate));

test('nothing is deleted without it, or with it when everything is declared', async () => {
  expect((await sync.plan(nothingIn('Acme'))).changed).toBe(false);
  expect(await pruned(estate)).toEqual([]);
});

test('it empties the declared organization and leaves the others', async () => {
  await sync.apply(smallEstate('Other'));
  expect(await pruned(nothingIn('Acme'))).toEqual([
    'delete credential Acme login',
    'delete inventory Acme servers',
    'delete job_template Acme deploy',
    'delete project Acme playbooks',
    'delete team Acme ops',
    'delete user Acme-ann',
    'delete workflow_job_template Acme rollout',
  ]);
  expect((await sync.plan(smallEstate('Other'))).changed).toBe(false);
});

test('it reaches only the lists that are given', async () => {
  const { controller_organizations } = estate;
  expect(await pruned({ controller_organizations, controller_schedules: [], controller_teams: null })).toEqual([
    'delete schedule Nightly',
  ]);
});

test('without a declared organization it does nothing, and says so', async () => {
  const { changed, warnings } = await sync.plan(
    { controller_teams: [{ name: 'Acme ops', organization: 'Acme' }], controller_hosts: [] },
    { prune },
  );
  expect([changed, ...warnings]).toEqual([false, expect.stringContaining('Nothing is pruned')]);
});

test('it keeps what the files refer to, and what they rename', async () => {
  const controller_teams = [{ name: 'Acme ops', new_name: 'Operations', organization: 'Acme' }];
  const variables = {
    ...estate,
    controller_teams,
    controller_roles: null,
    controller_credentials: [],
    controller_hosts: [],
  };
  expect(await pruned(variables)).toEqual(['delete host db1', 'update team Acme ops name']);
});

test('a group goes without its hosts and children', async () => {
  const child = { name: 'child', inventory };
  await sync.apply({ controller_groups: [child, { name: 'web', inventory, children: ['child'] }] });
  expect(await pruned({ ...estate, controller_groups: [child] })).toEqual(['delete group web']);
});

test('it deletes nodes of a workflow that lists its nodes, and of no other', async () => {
  const [{ simplified_workflow_nodes: nodes, ...workflow }] = estate.controller_workflows;
  expect(await pruned({ ...estate, controller_workflows: [workflow] })).toEqual([]);
  const controller_workflows = [{ ...workflow, simplified_workflow_nodes: nodes.slice(1) }];
  expect(await pruned({ ...estate, controller_workflows })).toEqual(['delete workflow_job_template_node ask']);
});

test('it revokes grants, but none elsewhere and none that an item implies', async () => {
  const user = 'Acme-ann';
  await sync.apply({ controller_roles: [{ user, role: 'use', inventories: [inventory, 'Demo Inventory'] }] });
  const variables = {
    ...estate,
    controller_user_accounts: [{ user, organization: 'Acme' }],
    controller_roles: [{ team: 'Acme ops', job_template: 'Acme deploy', role: 'read' }],
  };
  expect(await pruned(variables)).toEqual([
    'disassociate team Acme ops roles execute on job_template Acme deploy',
    'disassociate user Acme-ann roles use on inventory Acme servers',
  ]);
});

test('it spares the logged-in user, superusers, and users who have roles elsewhere or nowhere', async () => {
  const password = 'some-Passw0rd';
  await sync.apply({
    controller_user_accounts: [
      { user: 'shared', password, organization: 'Acme' },
      { user: 'me', password, organization: 'Acme', auditor: true },
      { user: 'root', password, organization: 'Acme', superuser: true },
      { user: 'loner', password },
    ],
    controller_roles: [
      { user: 'me', organization: 'Acme', role: 'admin' },
      { user: 'shared', organization: 'Default', role: 'member' },
    ],
  });
  const me = syncOn({ ...sync.sandbox, username: 'me', password });
  const lines = linesOf(
    await me.plan({ controller_organizations: [{ name: 'Acme' }], controller_user_accounts: [] }, { prune }),
  );
  expect(lines).toEqual(['delete user Acme-ann']);
});

test('it spares built-in objects', async () => {
  const lists = ['credential_types', 'execution_environments', 'instance_groups', 'labels', 'instances'];
  const more = Object.fromEntries(lists.map((list) => [`controller_${list}`, []]));
  const lines = await pruned({ ...nothingIn('Default'), ...more });
  expect(lines.filter((line) => !line.includes(' Demo '))).toEqual([]);
  expect(await sync.names('credentials/')).toContain('Ansible Galaxy');
});

test('it spares the hosts and groups that a source made, and the inventory that holds them', async () => {
  const source = {
    name: 'Git',
    inventory,
    source: 'scm',
    source_project: 'Acme playbooks',
    source_path: 'hosts',
    source_vars: { sandbox_hosts: { found: ['x', 'y'] } },
    wait: true,
  };
  const count = async () =>
    (await sync.api('inventories/2/hosts/')).count + (await sync.api('inventories/2/groups/')).count;
  await sync.apply({ controller_inventory_sources: [source, { ...source, name: 'Idle', wait: null }] });
  const imported = (await count()) - 4;
  expect(imported).toBeGreaterThan(0);
  const variables = {
    controller_organizations: [{ name: 'Acme' }],
    controller_inventory_sources: [],
    controller_inventories: [],
    controller_hosts: [],
    controller_groups: [],
  };
  expect(await pruned(variables)).toEqual([
    'delete group web',
    'delete host db1',
    'delete host web1',
    'delete host web2',
    'delete inventory_source Idle',
  ]);
  expect((await sync.plan(variables, { prune })).warnings).toHaveLength(2);
  expect(await count()).toBe(imported);
});
