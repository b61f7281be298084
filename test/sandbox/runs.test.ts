import { HELLO, useSandbox } from './harness.ts';

const { send, get, post, patch, until, settled, names, project } = useSandbox();

async function template(more = {}) {
  const { id } = (await get('projects/?scm_url__contains=invalid')).results[0] ?? (await project());
  return post('job_templates/', { name: JSON.stringify(more), project: id, ...HELLO, ...more });
}

const launch = async (more?) => post(`job_templates/${(await template(more)).id}/launch/`);

test('output says that it is simulated, and its events add up to it', async () => {
  const { id } = await settled(await launch());
  const text = await get(`jobs/${id}/stdout/?format=ansi`);
  const events = (await get(`jobs/${id}/job_events/?order_by=counter`)).results;
  expect(text).toMatch(/^Simulated by the towerkit sandbox/);
  expect(events.map(({ stdout }) => stdout && `${stdout.replaceAll('\r', '')}\n`).join('')).toBe(text);
  expect(events.at(-1).end_line).toBe(text.split('\n').length - 1);
});

test.each([
  [{ playbook: 'site/deploy.yml' }, 'successful'],
  [{ playbook: 'failover.yml' }, 'successful'],
  [{ playbook: 'must_fail.yml' }, 'failed'],
  [{ limit: 'no-such-host' }, 'failed'],
  [{ playbook: 'sleep.yml', extra_vars: 'sleep_interval: 0.02' }, 'successful'],
  [{ job_tags: 'never-ends', timeout: 1 }, 'failed'],
])('a job with %j ends %s', async (fields, status) => {
  expect(await settled(await launch(fields))).toMatchObject({ status });
});

test('a playbook whose name contains no-such is not in any project', async () => {
  await expect(template({ playbook: 'no-such.yml' })).rejects.toThrow('has no playbook');
});

test('a sync of a URL with no-such fails, and one with never-ends runs until it is cancelled', async () => {
  expect(await project('https://git.invalid/no-such')).toMatchObject({ status: 'failed', scm_revision: '' });
  const endless = await post('projects/', { name: 'x', scm_type: 'git', scm_url: 'https://git.invalid/never-ends' });
  const update = `project_updates/${endless.summary_fields.current_update.id}/`;
  await until(update, ({ status }) => status === 'running');
  expect((await send('DELETE', `projects/${endless.id}/`)).status).toBe(409);
  await post(`${update}cancel/`);
  expect(await get(`projects/${endless.id}/`)).toMatchObject({ status: 'canceled' });
});

test('an inventory source imports its sandbox_hosts, and overwrite removes only its own', async () => {
  const fields = { name: 'Cloud', inventory: 1, source: 'ec2', source_vars: 'sandbox_hosts: {web: [a, b]}' };
  const source = `inventory_sources/${(await post('inventory_sources/', fields)).id}/`;
  await settled(await post(`${source}update/`));
  expect(await names('hosts/?inventory_sources__isnull=false&groups__name=web')).toEqual(['a', 'b']);
  await patch(source, { overwrite: true, source_vars: 'sandbox_hosts: {db: [b]}' });
  await settled(await post(`${source}update/`));
  expect([await names('hosts/'), await names('groups/')]).toEqual([['b', 'localhost'], ['db']]);
});

describe('a workflow', () => {
  /** Nodes whose name starts with `bad` fail, and those starting with `all` need all their parents. */
  async function run(edges) {
    const [good, bad] = [await template(), await template({ playbook: 'fail.yml' })];
    const { id } = await post('workflow_job_templates/', { name: 'Flow' });
    const ids = {};
    for (const [from, kind, to] of edges.map((edge) => edge.split(' '))) {
      for (const identifier of [from, to].filter((name) => !ids[name])) {
        const unified_job_template = (identifier.startsWith('bad') ? bad : good).id;
        const node = { identifier, unified_job_template, all_parents_must_converge: identifier.startsWith('all') };
        ids[identifier] = (await post(`workflow_job_templates/${id}/workflow_nodes/`, node)).id;
      }
      await post(`workflow_job_template_nodes/${ids[from]}/${kind}_nodes/`, { id: ids[to] });
    }
    const job = await settled(await post(`workflow_job_templates/${id}/launch/`));
    const { results } = await get(`workflow_jobs/${job.id}/workflow_nodes/?do_not_run=true`);
    return [job.status, results.map(({ identifier }) => identifier)];
  }

  test.each([
    [['a success b', 'a failure c', 'c always d'], 'successful', ['c', 'd']],
    [['bad success b', 'bad failure c'], 'successful', ['b']],
    [['bad success b'], 'failed', ['b']],
    [['a success any', 'b failure any'], 'successful', []],
    [['a success all', 'b failure all'], 'successful', ['all']],
  ])('with %j ends %s and skips %j', async (edges, status, skipped) => {
    expect(await run(edges)).toEqual([status, skipped]);
  });

  test('fails when an approval times out', async () => {
    const { id } = await post('workflow_job_templates/', { name: 'Flow' });
    const node = await post(`workflow_job_templates/${id}/workflow_nodes/`, {});
    await post(`workflow_job_template_nodes/${node.id}/create_approval_template/`, { name: 'Go?', timeout: 1 });
    expect(await settled(await post(`workflow_job_templates/${id}/launch/`))).toMatchObject({ status: 'failed' });
    expect((await get('workflow_approvals/')).results).toMatchObject([{ status: 'failed', timed_out: true }]);
  });

  test('that contains itself fails instead of running for ever', async () => {
    const { id } = await post('workflow_job_templates/', { name: 'Flow' });
    await post(`workflow_job_templates/${id}/workflow_nodes/`, { unified_job_template: id });
    expect(await settled(await post(`workflow_job_templates/${id}/launch/`))).toMatchObject({ status: 'failed' });
  });
});
