import { useCli } from '../support/cli.ts';

const cli = useCli();
const VARS = `
  vars:
    controller_organizations: [{name: Acme}]
    controller_teams: [{name: "{{ 'Ops' }}", organization: Acme}]`;
const created = () =>
  cli()
    .writes()
    .map((line) => line.split('/').at(-2));

function run(body: string, flags = '') {
  cli().write('site.yml', `- hosts: localhost\n  gather_facts: false${body}`);
  return cli().run(`run site.yml ${flags}`);
}

test.each([
  'infra.controller_configuration',
  'infra.aap_configuration',
  'redhat_cop.controller_configuration',
  'redhat_cop.tower_configuration',
])('the dispatch role of %s applies every list', async (collection) => {
  const body = `${VARS}\n  roles: [${collection}.dispatch]`;
  expect((await run(body)).stdout).toMatch(/changed=1 .*failed=0/);
  expect((await run(body)).stdout).toMatch(/changed=0 .*failed=0/);
  expect(created()).toEqual(['organizations', 'teams']);
});

test('the role of one list applies only that list', async () => {
  await run(
    `${VARS}\n  collections: [infra.aap_configuration]\n  tasks:\n    - include_role: {name: controller_organizations}`,
  );
  expect(created()).toEqual(['organizations']);
});

test('in a check run, a role sees what an earlier one has planned', async () => {
  const { code, stdout } = await run(
    `${VARS}\n  collections: [infra.controller_configuration]\n  roles: [organizations, teams]`,
    '--check --diff',
  );
  expect([code, created()]).toEqual([0, []]);
  expect(stdout).toContain('+ team "Ops" in Acme');
});

test.each(['--tags organizations', '--skip-tags teams'])('%s chooses among the lists of dispatch', async (flags) => {
  await run(`${VARS}\n  roles: [infra.controller_configuration.dispatch]`, flags);
  expect(created()).toEqual(['organizations']);
});

test('a later task sees what the role made', async () => {
  const team = '{awx.awx.team: {name: Ops, organization: Acme, state: absent}}';
  await run(
    `${VARS}\n  pre_tasks: [${team}, ${team}]\n  roles: [infra.controller_configuration.dispatch]\n  tasks: [${team}]`,
  );
  expect(cli().writes().at(-1)).toMatch(/^DELETE .*teams/);
});

test('filetree_read joins the files of one environment', async () => {
  const write = (path: string, text: string) => cli().write(`orgs/acme/env/${path}`, text);
  write('common/controller_teams.d/a.yml', 'controller_teams: [{name: A, organization: "{{ home }}"}]');
  write('common/controller_teams.d/more/b.yml', 'controller_teams: [{name: B, organization: Default}]');
  for (const stage of ['dev', 'live'])
    write(`${stage}/controller_hosts.d/h.yml`, `controller_hosts: [{name: ${stage}, inventory: Demo Inventory}]`);
  const { stdout } = await run(
    `
  vars: {dir_orgs_vars: orgs, orgs: acme, env: live, home: Default}
  roles: [infra.aap_configuration_extended.filetree_read, infra.aap_configuration.dispatch]`,
    '--diff',
  );
  expect([...stdout.matchAll(/^\+ \w+ "(\w+)"/gm)].map(([, name]) => name)).toEqual(['A', 'B', 'live']);
});

test('a mistake in a list fails the role with its line, before any write', async () => {
  cli().write(
    'vars.yml',
    'controller_organizations:\n  - name: Acme\ncontroller_teams:\n  - name: Ops\n    organization: Acne\n',
  );
  const { code, stdout, stderr } = await run(
    '\n  vars_files: [vars.yml]\n  roles: [infra.controller_configuration.dispatch]',
  );
  expect(stdout + stderr).toContain('vars.yml:5');
  expect([code === 0, created()]).toEqual([false, []]);
});
