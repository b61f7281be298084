import { modules } from '../../modules/index.ts';
import { slowly } from '../support/clock.ts';
import { type Harness, openHarness } from '../support/harness.ts';

let h: Harness;
afterEach(() => h.close());

const teams = Array.from({ length: 12 }, (_, n) => ({ name: `T${n}`, organization: 'Default', description: 'ours' }));

async function withTeams(style) {
  h = await openHarness(style);
  for (const team of teams) await h.api('teams/', 'POST', { ...team, organization: 1 });
}

async function runAll(module, tasks) {
  let changed = 0;
  for (const args of tasks) changed += Number((await h.run(module, args)).changed);
  return changed;
}

test('a lone task asks only for what it names', async () => {
  await withTeams({});
  expect(await h.requestsOf(() => h.run('team', { ...teams[0], description: 'new' }))).toEqual([
    expect.stringMatching(/^GET organizations\/\?.*name=Default/),
    expect.stringMatching(/^GET teams\/\?.*name=T0/),
    expect.stringMatching(/^PATCH teams\/\d+\/$/),
  ]);
});

test('a run reads a list once instead of an object at a time', async () => {
  await withTeams({ batch: true });
  for (const team of teams) h.runner.expect(modules.team, team);
  expect(await h.requestsOf(async () => expect(await runAll('team', teams)).toBe(0))).toHaveLength(2);
});

test('a run that names few of many objects does not read them all', async () => {
  h = await openHarness({ batch: true });
  for (let n = 0; n < 150; n++) await h.api('teams/', 'POST', { name: `T${n}`, organization: 1, description: 'ours' });
  const requests = await h.requestsOf(() => runAll('team', teams.slice(0, 3)));
  expect(requests.filter((line) => !line.includes('name='))).toEqual(['GET teams/?page_size=40']);
});

test("hosts and group members come from the inventory's script, unless a description is managed", async () => {
  h = await openHarness({ batch: true });
  const hosts = teams.map(({ name }) => ({ name, inventory: 1, variables: { remote_tower_id: 7 } }));
  const group = { name: 'g', inventory: 1, hosts: ['T1', 'T2'] };
  await runAll('host', hosts);
  await h.run('group', group);
  h.runner.invalidate();
  const requests = await h.requestsOf(async () =>
    expect((await runAll('host', hosts)) + (await runAll('group', [group]))).toBe(0),
  );
  expect(requests.filter((line) => line.includes('/script/'))).toHaveLength(2);
  expect(requests.length).toBeLessThanOrEqual(6);
  await h.api(`hosts/${(await h.api('hosts/?name=T3')).results[0].id}/`, 'PATCH', { description: 'theirs' });
  expect(
    await runAll(
      'host',
      hosts.map((host) => ({ ...host, description: '' })),
    ),
  ).toBe(1);
});

test('a host that a check run has changed keeps the fields that the script lacks', async () => {
  h = await openHarness({ batch: true });
  const hosts = ['a', 'b', 'c'].map((name) => ({ name, inventory: 1 }));
  await runAll(
    'host',
    hosts.map((host) => ({ ...host, description: 'kept' })),
  );
  h.runner.invalidate();
  for (const host of hosts) await h.run('host', { ...host, enabled: false }, { check: true });
  expect(await h.run('host', { ...hosts[2], description: 'kept' }, { check: true })).toMatchObject({ changed: false });
});

test('a list that was worth reading is read again at once, but not after each deletion', async () => {
  await withTeams({ batch: true });
  await runAll('team', teams);
  h.runner.invalidate();
  const ofTeams = async (work) => (await h.requestsOf(work)).filter((line) => line.startsWith('GET teams'));
  expect(await ofTeams(() => runAll('team', teams))).toEqual([expect.not.stringContaining('name=')]);
  const deleting = await ofTeams(() =>
    runAll(
      'team',
      teams.map((team) => ({ ...team, state: 'absent' })),
    ),
  );
  expect(deleting.filter((line) => !line.includes('name='))).toHaveLength(1);
});

test('a list that takes longer to read than reads are kept is read only once', async () => {
  h = await openHarness({ batch: true });
  const many = Array.from({ length: 210 }, (_, n) => ({ name: `T${n}`, organization: 'Default' }));
  for (const team of many) await h.api('teams/', 'POST', { ...team, organization: 1 });
  const cost = (path: string) => (path.includes('teams/?') && !path.includes('name=') ? 6000 : 100);
  const requests = await h.requestsOf(() => slowly(h.sandbox, cost, () => runAll('team', many)));
  expect(requests.filter((line) => line.includes('id__gt'))).toHaveLength(1);
});

test('a deletion under a missing parent costs one request', async () => {
  h = await openHarness();
  const task = { name: 'T', organization: 'Gone', state: 'absent' };
  expect(await h.requestsOf(() => h.run('team', task))).toHaveLength(1);
});

test('members that were attached before the reads were dropped are still known', async () => {
  h = await openHarness({ batch: true });
  for (const name of ['a', 'b', 'c']) await h.run('instance_group', { name });
  const organization = (...instance_groups) => ({ name: 'Default', instance_groups });
  let writes = 0;
  await h.run('organization', organization('a', 'b', 'c'), { approve: () => ++writes === 3 && h.runner.invalidate() });
  expect(await runAll('organization', [organization('a', 'b', 'c')])).toBe(0);
  await h.run('organization', organization('c'));
  expect((await h.api('organizations/1/instance_groups/')).results.map(({ name }) => name)).toEqual(['c']);
});

test('members are not taken from a row that was read before the reads were dropped', async () => {
  h = await openHarness({ batch: true });
  const node = (identifier, more) => h.run('workflow_job_template_node', { workflow: 'W', identifier, ...more });
  await h.run('workflow_job_template', { name: 'W' });
  await node('b', { unified_job_template: 'Demo Job Template' });
  await node('a', { approval_node: { name: 'Go?' }, success_nodes: ['b'] });
  h.runner.invalidate();
  await node('a', { success_nodes: [] });
  // Writing the approval drops the reads in the middle of the task.
  const { id } = await node('a', { approval_node: { name: 'Go?', timeout: 5 }, success_nodes: ['b'] });
  expect((await h.api(`workflow_job_template_nodes/${id}/`)).success_nodes).toHaveLength(1);
});

test.each([true, false])('a copy keeps the members that its original had (check: %s)', async (check) => {
  h = await openHarness({ batch: true });
  const template = async (name, more) => (await h.run('job_template', { name, ...more }, { check })).changed;
  for (const name of ['A', 'B']) await h.run('label', { name, organization: 'Default' });
  await h.run('job_template', { name: 'Demo Job Template', labels: ['A'] });
  await template('Demo Job Template', { labels: ['A', 'B'] });
  await template('Copy', { copy_from: 'Demo Job Template' });
  await template('Demo Job Template', { labels: [] });
  expect(await template('Copy', { labels: ['A', 'B'] })).toBe(false);
});

test.each([
  ['role', { user: 'admin', role: 'use', inventory: 1 }],
  ['group', { name: 'g', inventory: 1, hosts: ['localhost'], preserve_existing_hosts: true }],
  ['bulk_host_create', { inventory: 1, hosts: [{ name: 'a' }, { name: 'b' }] }],
])('a lone %s task that adds to a list does not read the rest of it', async (module, args) => {
  h = await openHarness();
  await h.run('group', { name: 'g', inventory: 1 });
  const requests = await h.requestsOf(async () => expect([await runAll(module, [args, args])]).toEqual([1]));
  expect(requests.filter((line) => line.startsWith('GET') && !/(name|\bid|id__in)=/.test(line))).toEqual([]);
});

describe("another client's change is seen", () => {
  const meddle = async () =>
    h.api(`teams/${(await h.api('teams/?name=T5')).results[0].id}/`, 'PATCH', { description: 'theirs' });
  const project = { name: 'P', organization: 'Default', scm_type: 'git', scm_url: 'https://git.invalid/p' };

  test.each([
    ['by the next lone task', {}, async () => {}],
    ['once the reads are too old', { batch: true, maxAge: 0 }, async () => {}],
    ['after a sync', { batch: true }, () => h.run('project', project)],
    ['after a deletion', { batch: true }, () => h.run('host', { name: 'localhost', inventory: 1, state: 'absent' })],
    ['after the run says so', { batch: true }, async () => h.runner.invalidate()],
  ])('%s', async (_, style, between) => {
    await withTeams(style);
    await runAll('team', teams);
    await meddle();
    await between();
    expect(await runAll('team', teams)).toBe(1);
  });
});

test('the first page of a long list is read once', async () => {
  h = await openHarness({ batch: true });
  const many = Array.from({ length: 210 }, (_, n) => ({ name: `Many${n}`, organization: 'Default' }));
  for (const { name } of many) await h.api('teams/', 'POST', { name, organization: 1 });
  for (const args of many) h.runner.expect(modules.team, args);
  expect((await h.requestsOf(() => runAll('team', many))).filter((line) => line.includes('teams/'))).toEqual([
    'GET teams/?page_size=200&order_by=id',
    'GET teams/?page_size=200&id__gt=200&order_by=id',
  ]);
});
