import { modules } from '../../modules/index.ts';
import { renderChanges } from '../../src/diff/render.ts';
import { startFaultyProxy } from '../support/faulty-proxy.ts';
import { type Harness, openHarness, runnerOn } from '../support/harness.ts';

let h: Harness;
const DEMO = { project: 'Demo Project', playbook: 'hello_world.yml', inventory: 'Demo Inventory' };
const COMMAND = { inventory: 'Demo Inventory', credential: 'Demo Credential', module_name: 'command' };
const failure = (task: Promise<unknown>) =>
  task.then(
    () => Promise.reject(new Error('It succeeded.')),
    (error) => error,
  );
const jobCount = async () => (await h.api('unified_jobs/')).count;

beforeAll(async () => {
  h = await openHarness({ batch: true });
  await h.run('job_template', { name: 'Fixed', ...DEMO, limit: 'web', credentials: ['Demo Credential'] });
  const asks = { ask_limit: true, ask_tags: true, ask_verbosity: true, ask_diff_mode: true, ask_timeout: true };
  await h.run('job_template', {
    name: 'Open',
    ...DEMO,
    ...asks,
    limit: 'web',
    verbosity: 2,
    diff_mode: true,
    allow_simultaneous: true,
  });
});
afterAll(() => h.close());

describe('launching', () => {
  test('gives the pending job, which a later wait takes as it is', async () => {
    const job = await h.run('job_launch', { job_template: 'Fixed' });
    expect(job).toMatchObject({ changed: true, status: 'pending', type: 'job' });
    const ended = await h.run('job_wait', { job_id: job });
    expect(ended).toMatchObject({ changed: false, id: job.id, status: 'successful', elapsed: expect.any(Number) });
  });

  test('sends false and 0, and leaves the limit alone when it is empty', async () => {
    const args = { name: 'Open', verbosity: 0, diff_mode: false, limit: '', tags: ['a', 'b'], job_timeout: 9 };
    const { id } = await h.run('job_launch', args);
    expect(await h.api(`jobs/${id}/`)).toMatchObject({
      verbosity: 0,
      diff_mode: false,
      limit: 'web',
      job_tags: 'a,b',
      timeout: 9,
    });
  });

  test('refuses every answer that the server would ignore, and launches nothing', async () => {
    const before = await jobCount();
    const args = { name: 'Fixed', limit: 'db', forks: 3, tags: 'a', extra_vars: { x: 1 }, scm_branch: 'dev' };
    const { message, result } = await failure(h.run('job_launch', args));
    for (const needed of ['ask_limit', 'ask_forks', 'ask_tags', 'extra_vars (x)', 'allow_override'])
      expect(message).toContain(needed);
    expect(result).toMatchObject({ changed: false, errors: { length: 5 } });
    expect(await jobCount()).toBe(before);
  });

  test("needs no prompt for the template's own values", async () => {
    const own = { limit: 'web', inventory: 'Demo Inventory', credential: 'Demo Credential', verbosity: 0 };
    expect(await h.run('job_launch', { name: 'Fixed', ...own })).not.toHaveProperty('warnings');
  });

  test('a survey admits only its own variables, and no password shows', async () => {
    const spec = [{ variable: 'pin', question_name: 'Pin', type: 'password', required: true }];
    await h.run('job_template', { name: 'Asks', ...DEMO, survey_enabled: true, survey_spec: { spec } });
    await expect(h.run('job_launch', { name: 'Asks', extra_vars: { pin: 'a', other: 1 } })).rejects.toThrow(
      'extra_vars (other)',
    );
    const args = {
      name: 'Asks',
      extra_vars: { pin: 'hunter22' },
      credential_passwords: { 'vault_password.dev': 'sesame' },
    };
    for (const check of [true, false]) {
      const result = await h.run('job_launch', args, { check });
      expect(JSON.stringify(result)).not.toMatch(/hunter22|sesame/);
      expect(renderChanges(result.changes).slice(0, 2)).toEqual([
        '> job "Asks" in Default',
        '    + extra_vars.pin: "********"',
      ]);
    }
  });

  test('a stated organization binds the name', async () => {
    await h.run('organization', { name: 'Other' });
    await expect(h.run('job_launch', { name: 'Fixed', organization: 'Other' })).rejects.toThrow(
      '"Fixed" was not found',
    );
  });

  test('offers the job, the template and the inventory to outputs', async () => {
    const outputs = { a: ['SELF', 'playbook'], b: ['SOURCE', 'name'], c: ['TARGET', 'name'] } as const;
    const result = await h.run('job_launch', { name: 'Fixed' }, { outputs });
    expect(result.outputs).toEqual({ a: 'hello_world.yml', b: 'Fixed', c: 'Demo Inventory' });
  });

  test('is not repeated when its reply is lost', async () => {
    const proxy = await startFaultyProxy(h.sandbox.url, { refuse: 0, lose: 0.3 });
    const runner = runnerOn({ ...h.sandbox, url: proxy.url }, {}, { basicRequests: Infinity });
    const before = await jobCount();
    const messages: string[] = [];
    for (let count = 0; count < 8; count++)
      await runner.run(modules.job_launch, { name: 'Open' }).catch(({ message }) => messages.push(message));
    await runner.close();
    await proxy.close();
    expect(messages.length).toBeGreaterThan(0);
    for (const message of messages) expect(message).toContain('was not repeated');
    expect(await jobCount()).toBe(before + 8);
  });

  test('a check run plans a launch and all that follows from it, and writes nothing', async () => {
    await h.run('workflow_job_template', { name: 'Planned', ask_limit_on_launch: true }, { check: true });
    const plan = (name, args) => h.run(name, args, { check: true });
    const requests = await h.requestsOf(async () => {
      const { id } = await plan('workflow_launch', { name: 'Planned', limit: 'web' });
      expect(await plan('workflow_approval', { workflow_job_id: id, name: 'Go?' })).toMatchObject({ changed: true });
      expect(await plan('workflow_node_wait', { workflow_job_id: id, name: 'A' })).toMatchObject({ changed: false });
      expect(await plan('job_wait', { job_id: id })).toMatchObject({ changed: false, status: 'pending' });
      expect(await plan('ad_hoc_command_cancel', { command_id: id })).toMatchObject({ changed: true });
      expect(await plan('project_update', { name: 'Demo Project' })).toMatchObject({ changed: true });
    });
    expect(requests.filter((line) => !line.startsWith('GET'))).toEqual([]);
  });
});

describe('waiting and cancelling', () => {
  test('a failed job fails the task, with the reason', async () => {
    const { message, result } = await failure(h.run('job_launch', { name: 'Open', limit: 'no-such', wait: true }));
    expect(message).toMatch(/^The job \d+ \("Open"\) ended with status failed: .*limit contains "no-such"/);
    expect(result).toMatchObject({ changed: true, status: 'failed', job_data: { id: result.id } });
  });

  test('a wait that times out pauses between polls and leaves the job running, until it is cancelled', async () => {
    const { id } = await h.run('job_launch', { name: 'Open', limit: 'never-ends' });
    const polls = await h.requestsOf(() =>
      expect(h.run('job_wait', { job_id: id, timeout: 1, interval: 0 })).rejects.toMatchObject({
        message: expect.stringContaining('is still running: the wait timed out'),
        result: { id, status: 'running' },
      }),
    );
    expect(polls.length).toBeLessThan(25);
    expect((await h.run('job_cancel', { job_id: id })).changed).toBe(true);
    await expect(h.run('job_wait', { job_id: id })).rejects.toThrow('ended with status canceled');
    expect((await h.run('job_cancel', { job_id: id })).changed).toBe(false);
    await expect(h.run('job_cancel', { job_id: id, fail_if_not_running: true })).rejects.toThrow('is not running');
  });

  test.each([9999999999, -1])('the unknown id %d is named', async (job_id) => {
    await expect(h.run('job_wait', { job_id })).rejects.toThrow(`There is no job with id ${job_id}.`);
  });

  test('a command is cancelled and has stopped by the end of the task', async () => {
    const { id } = await h.run('ad_hoc_command', { ...COMMAND, module_args: 'sleep 100', extra_vars: { a: 1 } });
    expect(await h.run('ad_hoc_command_cancel', { command_id: id })).toMatchObject({
      changed: true,
      status: 'canceled',
    });
    await expect(h.run('ad_hoc_command_wait', { command_id: id })).rejects.toThrow('canceled');
  });

  test("a refused command gives playbooks the server's response", async () => {
    const { result } = await failure(h.run('ad_hoc_command', { ...COMMAND, module_name: 'nope' }));
    expect(result).toMatchObject({
      changed: false,
      response: { status_code: 400, json: { module_name: [expect.stringContaining('nope')] } },
    });
  });
});

describe('syncs', () => {
  test('only a new revision is a change, unless nobody waits', async () => {
    await h.run('project_update', { project: 'Demo Project' });
    expect(await h.run('project_update', { name: 'Demo Project' })).toMatchObject({
      changed: false,
      status: 'successful',
    });
    expect((await h.run('project_update', { name: 'Demo Project', wait: false })).changed).toBe(true);
  });

  test("a project whose sync fails reports the reason and the project's id", async () => {
    const args = { name: 'Broken', organization: 'Default', scm_type: 'git', scm_url: 'https://git.invalid/no-such' };
    const { message, result } = await failure(h.run('project', args));
    expect(message).toContain('scm_url contains "no-such"');
    expect(await h.api(`projects/${result.id}/`)).toMatchObject({ name: 'Broken', type: result.type });
  });

  test('the hosts that a sync imports are seen by the next task', async () => {
    const source = { name: 'Cloud', inventory: 'Demo Inventory' };
    await h.run('inventory_source', { ...source, source: 'ec2', source_vars: { sandbox_hosts: { web: ['w1'] } } });
    const host = { name: 'w1', inventory: 'Demo Inventory', state: 'absent' };
    expect((await h.run('host', host)).changed).toBe(false);
    await h.run('inventory_source_update', { ...source, organization: 'Default', wait: true });
    expect((await h.run('host', host)).changed).toBe(true);
  });
});

describe('workflows', () => {
  const approval = { name: 'Go?', type: 'workflow_approval' };
  const workflow_nodes = [
    { identifier: 'first', unified_job_template: approval, related: { success_nodes: ['run'] } },
    { identifier: 'run', unified_job_template: { name: 'Open' }, related: { success_nodes: ['second'] } },
    { identifier: 'second', unified_job_template: approval },
  ];
  const start = async () => (await h.run('workflow_launch', { name: 'Flow', wait: false })).id;
  beforeAll(() => h.run('workflow_job_template', { name: 'Flow', allow_simultaneous: true, workflow_nodes }));

  test('approvals of one name are decided in turn, and a decision stands', async () => {
    const args = { workflow_job_id: await start(), name: 'Go?' };
    const [first, second] = [await h.run('workflow_approval', args), await h.run('workflow_approval', args)];
    expect([first.changed, second.changed, first.id === second.id]).toEqual([true, true, false]);
    expect((await h.run('workflow_node_wait', { ...args, name: 'Open' })).job_data).toMatchObject({
      status: 'successful',
    });
    expect((await h.run('workflow_approval', args)).changed).toBe(false);
    await expect(h.run('workflow_approval', { ...args, action: 'deny' })).rejects.toThrow('too late to deny');
  });

  test('a denial fails the workflow, and a wait for a node that can no longer run ends at once', async () => {
    const workflow_job_id = await start();
    await h.run('workflow_approval', { workflow_job_id, name: 'Go?', action: 'deny' });
    await expect(h.run('job_wait', { job_id: workflow_job_id })).rejects.toThrow(/failed: \[first\] .*denied/);
    await expect(h.run('workflow_node_wait', { workflow_job_id, name: 'Open', timeout: 0 })).rejects.toThrow(
      'had no job "Open"',
    );
  });

  test('a launch that times out still gives job_info', async () => {
    const { result } = await failure(h.run('workflow_launch', { name: 'Flow', timeout: 1 }));
    expect(result).toMatchObject({ changed: true, job_info: { id: result.id } });
  });

  test('a bulk launch takes names and ids, and checks the prompts of each job', async () => {
    const [{ id }] = (await h.api('job_templates/?name=Fixed')).results;
    const jobs = [{ unified_job_template: id }, { unified_job_template: 'Open', limit: 'db' }];
    const result = await h.run('bulk_job_launch', { jobs, inventory: 'Demo Inventory', extra_vars: { a: 'b' } });
    expect(result).toMatchObject({ status: 'successful', job_info: { id: result.id, extra_vars: '{"a": "b"}' } });
    expect((await h.run('job_list', { query: { limit__exact: 'db' } })).results).toMatchObject([{ name: 'Open' }]);
    await expect(h.run('bulk_job_launch', { jobs: [{ unified_job_template: id, limit: 'db' }] })).rejects.toThrow(
      'ask_limit',
    );
  });
});

test('job_list gives one page, or all of them', async () => {
  const ids = [];
  for (let count = 0; count < 3; count++) ids.push((await h.run('job_launch', { name: 'Open' })).id);
  const query = { id__in: ids, page_size: 2 };
  expect(await h.run('job_list', { query, page: 2 })).toMatchObject({
    changed: false,
    count: 3,
    results: [{ id: ids[2] }],
  });
  expect(await h.run('job_list', { query, all_pages: true })).toMatchObject({
    count: 3,
    next: null,
    results: ids.map((id) => ({ id })),
  });
});
