import { useCli } from '../support/cli.ts';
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
