import { reference } from '../../src/index.ts';
import { walkOf } from './estates.ts';
import { linesOf, smallEstate, syncOn, useSync } from './harness.ts';
import { expectAppliesToKeepToPlans } from './meddling.ts';

const sync = useSync();

/** Applies `variables` while another client does `edit` after the plan. Gives the failure. */
function refusalOf(variables, edit: () => Promise<unknown>, options = {}) {
  const confirm = async () => Boolean([await edit()]);
  return sync.apply(variables, { ...options, confirm }).then(
    (done) => Promise.reject(new Error(`The apply went through: ${linesOf(done)}`)),
    (error) => error,
  );
}

const teams = (...items) => ({ controller_teams: items.map((item) => ({ organization: 'Default', ...item })) });

test('an edit to the very field that the plan changes fails that item, and is kept', async () => {
  await sync.apply(teams({ name: 'Ops', description: 'old' }, { name: 'Dev', description: 'old' }));
  const { id } = await sync.one('teams', 'Ops');
  const wanted = teams({ name: 'Ops', description: 'new' }, { name: 'Dev', description: 'new' });
  const error = await refusalOf(wanted, () => sync.api(`teams/${id}/`, 'PATCH', { description: 'theirs' }));
  expect(error.message).toContain('description of the team "Ops" has been edited. The edit was kept');
  expect(linesOf(error.result)).toEqual(['update team Dev description']);
  expect((await sync.one('teams', 'Ops')).description).toBe('theirs');
});

test('an edit to a field that the files do not manage is no obstacle, and neither is the wanted value', async () => {
  const host = (more) => ({ controller_hosts: [{ name: 'a', inventory: 'Demo Inventory', ...more }] });
  await sync.apply(host({ variables: { x: 1, y: 1 } }));
  const confirm = async () => Boolean(await sync.apply(host({ description: 'theirs', variables: { x: 2, y: 1 } })));
  expect(linesOf(await sync.apply(host({ variables: { x: 2, y: 2 } }), { confirm }))).toEqual([
    'update host a variables.y',
  ]);
  expect((await sync.one('hosts', 'a')).description).toBe('theirs');
});

test('a reference that was pointed at a namesake in another organization counts as edited', async () => {
  const inventories = ['Default', 'A', 'B'].map((organization) => ({ name: 'Lab', organization }));
  const workflow = (organization) => ({
    controller_workflows: [{ name: 'W', organization: 'Default', inventory: { name: 'Lab', organization } }],
  });
  await sync.apply({
    controller_organizations: [{ name: 'A' }, { name: 'B' }],
    controller_inventories: inventories,
    ...workflow('Default'),
  });
  const error = await refusalOf(workflow('A'), () => sync.apply(workflow('B')));
  expect(error.message).toContain('inventory of the workflow job template "W" has been edited');
});

test('a setting that was edited after the plan is kept', async () => {
  const forks = (value) => ({ controller_settings: [{ name: 'MAX_FORKS', value }] });
  const error = await refusalOf(forks(10), () => sync.apply(forks(20)));
  expect(error.message).toContain('MAX_FORKS');
  expect((await sync.api('settings/all/')).MAX_FORKS).toBe(20);
});

test('a user who was made superuser after the plan is not pruned', async () => {
  await sync.apply(smallEstate());
  const [{ id }] = (await sync.api('users/?username=Acme-ann')).results;
  const without = { controller_organizations: [{ name: 'Acme' }], controller_user_accounts: [] };
  expect(linesOf(await sync.plan(without, { prune: true }))).toEqual(['delete user Acme-ann']);
  const error = await refusalOf(without, () => sync.api(`users/${id}/`, 'PATCH', { is_superuser: true }), {
    prune: true,
  });
  expect(error.message).toContain('is_superuser of the user "Acme-ann" has been edited. It was not deleted');
  expect(await sync.names('users/')).toContain('Acme-ann');
});

test('an object that took the name of the one to delete is not deleted', async () => {
  await sync.apply(teams({ name: 'Ops' }));
  const { id } = await sync.one('teams', 'Ops');
  const swap = async () => {
    await sync.api(`teams/${id}/`, 'PATCH', { name: 'Old ops' });
    await sync.apply(teams({ name: 'Ops' }));
  };
  expect((await refusalOf(teams({ name: 'Ops', state: 'absent' }), swap)).message).toContain(
    'did not delete the team "Ops"',
  );
  expect(await sync.names('teams/')).toEqual(['Old ops', 'Ops']);
});

test('the node of a workflow that someone else has created first is not deleted', async () => {
  const workflow = (identifier, more = {}) => {
    const workflow_nodes = [{ identifier, unified_job_template: 'Demo Job Template' }];
    return { controller_workflows: [{ name: 'W', organization: 'Default', workflow_nodes, ...more }] };
  };
  const error = await refusalOf(workflow('mine', { destroy_current_nodes: true }), () =>
    sync.apply(workflow('theirs')),
  );
  expect(error.message).toContain('did not delete the workflow job template node "theirs"');
  expect(await sync.names('workflow_job_template_nodes/')).toEqual(['theirs']);
});

describe('with a rename in the plan', () => {
  const inventory = 'Demo Inventory';
  const group = (...hosts) => ({ controller_groups: [{ name: 'web', inventory, hosts }] });
  const renaming = { controller_hosts: [{ name: 'db', new_name: 'store', inventory }] };
  beforeEach(() =>
    sync.apply({
      controller_hosts: ['a', 'b', 'db', 'old-db'].map((name) => ({ name, inventory })),
      ...group('a', 'b', 'db'),
    }),
  );

  test('a member whose name ends in the old name is not removed', async () => {
    const error = await refusalOf({ ...renaming, ...group('a', 'store') }, () =>
      sync.apply(group('a', 'b', 'db', 'old-db')),
    );
    expect(error.message).toContain('did not disassociate hosts "old-db"');
    expect(await sync.names(`groups/${(await sync.one('groups', 'web')).id}/hosts/`)).toContain('old-db');
  });

  test('the renamed member itself is removed, under either name', async () => {
    await sync.apply({ ...renaming, ...group('a', 'b') });
    expect(await sync.names(`groups/${(await sync.one('groups', 'web')).id}/hosts/`)).toEqual(['a', 'b']);
  });
});

test('a resolver is asked once, so the apply writes the value that was planned', async () => {
  let asked = 0;
  const own = syncOn(sync.sandbox, { resolvers: { counter: () => `value ${++asked}` } });
  await own.apply(teams({ name: 'Ops', description: reference('counter') }));
  expect([asked, (await sync.one('teams', 'Ops')).description]).toEqual([1, 'value 1']);
});

test.each([1, 2, 3])(
  'whatever another client edits, every write was in the plan, from the value shown (seed %d)',
  async (seed) => {
    const refusals = await expectAppliesToKeepToPlans(sync, walkOf('walk', seed, 20), 'walk', seed);
    expect(refusals.some((message) => message.includes('has been edited'))).toBe(true);
  },
);

test('an account that someone else has created first keeps its password', async () => {
  const user = (password) => ({ controller_user_accounts: [{ username: 'ann', password }] });
  const error = await refusalOf(user('mine-Passw0rd'), () => sync.apply(user('their-Passw0rd')));
  expect(error.message).toMatch(/password of the user "ann".* has been edited/);
  const ann = syncOn({ ...sync.sandbox, username: 'ann', password: 'their-Passw0rd' });
  expect(await ann.names('me/')).toEqual(['ann']);
});

test('a host whose description was edited is not deleted, also among many', async () => {
  const hosts = (more = {}) => ({
    controller_hosts: ['a', 'b', 'c'].map((name) => ({ name, inventory: 'Demo Inventory', ...more })),
  });
  await sync.apply(hosts());
  const { id } = await sync.one('hosts', 'b');
  const edit = () => sync.api(`hosts/${id}/`, 'PATCH', { description: 'keep' });
  expect((await refusalOf(hosts({ state: 'absent' }), edit)).message).toContain('description of the host "b"');
  expect(await sync.names('hosts/')).toEqual(['b', 'localhost']);
});
