import { useCli } from '../support/cli.ts';
import { startScriptedProxy } from '../support/scripted-proxy.ts';
import { SAMPLES, smallEstate } from './harness.ts';

const cli = useCli();
const run = (command: string, variables) =>
  cli().run([...command.split(' '), cli().write('in.json', JSON.stringify(variables))]);

describe('after an apply that failed', () => {
  test('a half-made workflow with state: exists is not said to be finished by a second run', async () => {
    const { stdout } = await run('apply --yes', {
      controller_workflows: [
        {
          name: 'Flow',
          organization: 'Default',
          state: 'exists',
          simplified_workflow_nodes: [
            { identifier: 'a', unified_job_template: 'Demo Project', success_nodes: ['b'] },
            { identifier: 'b', approval_node: { name: 'x'.repeat(600) } },
          ],
        },
      ],
    });
    expect(stdout).toContain('It may be half made, and state: exists would leave it so.');
    expect(stdout).not.toContain('Running it again does what is left.');
  });

  test('any other item is', async () => {
    const { stdout } = await run('apply --yes', {
      controller_teams: [{ name: 'x'.repeat(600), organization: 'Default' }],
    });
    expect(stdout).toContain('Running it again does what is left.');
  });

  test.each([
    [['Ops', 'x'.repeat(600)], true],
    [['x'.repeat(600)], false],
  ])('a saved plan is said to be out of date only if part of it was applied (%#)', async (names, stale) => {
    await run('plan --out plan.json', { controller_teams: names.map((name) => ({ name, organization: 'Default' })) });
    const { stdout } = await cli().run('apply --plan plan.json');
    expect(stdout.includes('Save a new plan first')).toBe(stale);
    const { stderr } = await cli().run('apply --plan plan.json');
    expect(stderr.includes('The saved plan is out of date')).toBe(stale);
  });
});

describe('what a dump or an export leaves out gets a warning', () => {
  beforeEach(async () => {
    await run('apply --yes', {
      ...smallEstate(),
      controller_applications: [
        { name: 'Portal', organization: 'Acme', authorization_grant_type: 'password', client_type: 'confidential' },
      ],
      controller_settings: { settings: { MAX_FORKS: 7 } },
      controller_instance_groups: [{ name: 'Edge' }],
      controller_projects: [{ name: 'Acme playbooks', organization: 'Acme', scm_type: 'git', scm_url: SAMPLES }],
    });
    await cli().run('token --scope read --description Mine');
    await cli().run('role_definition --name Looker --content-type awx.inventory --permissions awx.view_inventory');
  });

  test('a dump', async () => {
    const { stderr } = await cli().run('dump');
    expect(stderr).toContain('A dump leaves out the client ids and secrets that the server made for "Portal".');
    expect(stderr).toContain('A dump leaves out the tokens of "admin".');
    expect(stderr).not.toMatch(/MAX_FORKS|Edge/);
  });

  test('an export', async () => {
    const { stderr } = await cli().run('export --all');
    expect(stderr).toContain('An export leaves out the settings MAX_FORKS.');
    expect(stderr).toContain('An export leaves out the instance groups "Edge".');
    expect(stderr).toContain('An export leaves out the role definitions "Looker".');
  });
});

test('a dump of a fresh server has nothing to warn of', async () => {
  expect((await cli().run('dump')).stderr).toBe('');
});

test("a plan does not wait for someone else's sync, and says what it could not check", async () => {
  const stuck = await startScriptedProxy(cli().sandbox.url, async ({ line, pass }) => {
    if (!line.startsWith('GET projects/')) return undefined;
    const page = JSON.parse((await pass()).body);
    for (const row of page.results ?? []) {
      row.status = 'running';
      row.summary_fields.current_update = { id: 99, status: 'running' };
    }
    return { status: 200, headers: { 'content-type': 'application/json' }, body: JSON.stringify(page) };
  });
  const file = cli().write(
    'in.yml',
    'controller_projects: [{name: Demo Project, organization: Default, scm_type: git}]',
  );
  const { stdout, stderr } = await cli()
    .run(['plan', file], { env: { CONTROLLER_HOST: stuck.url } })
    .finally(stuck.close);
  expect(stderr).toContain('The project update 99 has not ended');
  expect(stdout).toContain('No changes in what was checked. Not checked: 1 running job.');
});
