import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from '../../src/index.ts';
import { useCli } from '../support/cli.ts';

const cli = useCli();
const team = (name: string, more = '') => `controller_teams:\n  - name: ${name}\n    organization: Default\n${more}`;
const errorsOf = ({ stderr }) =>
  stderr
    .replaceAll(`${cli().dir}/`, '')
    .split('\n')
    .flatMap((line) => /^Error: (.*)/.exec(line)?.[1] ?? []);

describe('plan', () => {
  test('shows each field and a count, and writes nothing', async () => {
    cli().write('teams.yml', team('Ops', '    description: On call\n'));
    const { code, stdout } = await cli().run('plan teams.yml');
    expect(stdout).toMatch(
      /^\+ team "Ops" in Default\n {4}\+ id: \(known after apply\)\n[\s\S]*description: "On call"/,
    );
    expect(stdout).toMatch(/Plan: 1 to create, 0 to update, 0 to delete\.\n.*ok=1 +changed=1 .*failed=0/);
    expect([code, cli().writes()]).toEqual([0, []]);
  });

  test('tells programs of drift', async () => {
    cli().write('teams.yml', team('Ops'));
    const before = await cli().run('plan teams.yml --detailed-exitcode --json');
    expect(before).toMatchObject({
      code: 3,
      json: { changed: true, counts: { changed: 1 }, changes: [{ action: 'create', name: 'Ops' }] },
    });
    await cli().run('apply teams.yml --yes');
    expect((await cli().run('plan teams.yml --detailed-exitcode')).code).toBe(0);
  });

  test('joins the lists of a tree, with templates, lookups, references and -e', async () => {
    cli().write('config/a.yml', `stage: test\n${team('"{{ stage }}-a"')}`);
    cli().write('config/deep/b.json', '{"controller_teams": "{{ more_teams }}"}');
    cli().write(
      'config/group_vars/all',
      "more_teams:\n  - {name: \"{{ lookup('env', 'WHO') }}\", organization: !env ORG}\n",
    );
    cli().write('config/site.yml', '- hosts: localhost\n');
    cli().write('config/README.md', 'Not: [yaml');
    symlinkSync(join(cli().dir, 'config'), join(cli().dir, 'config/deep/loop'));
    const { json, stderr } = await cli().run('plan config config/a.yml -e stage=live --json', {
      env: { WHO: 'b', ORG: 'Default' },
    });
    expect(json.changes.map(({ name }) => name)).toEqual(['live-a', 'b']);
    expect(stderr).toContain('site.yml: is not a map of variables');
  });

  test('takes the connection from the variables, below the flags', async () => {
    cli().write(
      'c.yml',
      `aap_hostname: ${cli().sandbox.url}\ntower_username: admin\ncontroller_password: "{{ pw }}"\n${team('Ops')}`,
    );
    const env = { CONTROLLER_HOST: undefined, CONTROLLER_USERNAME: undefined, CONTROLLER_PASSWORD: undefined };
    expect((await cli().run('plan c.yml -e pw=password', { env })).code).toBe(0);
    expect((await cli().run('plan c.yml -e pw=mistaken --password password', { env })).code).toBe(0);
    expect(errorsOf(await cli().run('plan c.yml -e pw=mistaken', { env }))).toEqual([expect.stringContaining('401')]);
  });

  test('names a list that it does not apply', async () => {
    cli().write('c.yml', 'controller_job_templates:\n  - name: x\n');
    const result = await cli().run('plan c.yml');
    expect([result.code, ...errorsOf(result)]).toEqual([
      1,
      expect.stringContaining('no list to apply'),
      expect.stringContaining('Did you mean "controller_templates"?'),
    ]);
  });
});

describe('before any write', () => {
  test('every mistake is reported with its file and line, and none that only follows from another', async () => {
    cli().write('a.yml', team('Ops', '    description: Differs\n'));
    cli().write(
      'b.yml',
      `controller_teams:
  - name: Ops
    organization: Default
controller_user_accounts:
  - user: ann
  - user: bob
    password: !env NOT_SET
controller_projects:
  - name: Git
    organization: Default
    scm_typo: git
controller_templates:
  - name: Run
    project: Git
    playbook: hello_world.yml
    inventory: Demo Inventry
    credentials:
      - Demo Credential
      - Missing
controller_schedules:
  - {name: Nightly, unified_job_template: Run, rrule: "DTSTART:20400101T030000Z RRULE:FREQ=DAILY;INTERVAL=1"}
controller_roles:
  - {user: ann, role: execute, job_template: Run}
`,
    );
    const result = await cli().run('apply a.yml b.yml --yes');
    expect(errorsOf(result)).toEqual([
      'b.yml:2: controller_teams[0]: the team "Ops" is declared twice: also at a.yml:2.',
      'b.yml:5: controller_user_accounts[0].password: is needed to create the user "ann".',
      'b.yml:7: controller_user_accounts[1].password: the environment variable NOT_SET is not set.',
      'b.yml:11: controller_projects[0].scm_typo: unknown option. Did you mean "scm_type"?',
      'b.yml:16: controller_templates[0].inventory: The inventory "Demo Inventry" was not found. Did you mean "Demo Inventory"?',
      'b.yml:19: controller_templates[0].credentials[1]: The credential "Missing" was not found.',
    ]);
    expect([result.code, cli().writes()]).toEqual([1, []]);
  });

  test.each([
    ['an undefined variable', team('"{{ nobody }}"'), /^c.yml:2: controller_teams\[0\]: .*nobody/],
    ['a list that is none', 'controller_teams:\n  name: Ops\n', /^c.yml:1: controller_teams: must be a list/],
    ['an item that is no map', 'controller_teams:\n  - Ops\n', /^c.yml:2: controller_teams\[0\]: must be a map/],
    [
      'one object under two spellings',
      `${team('Ops')}  - {name: Ops, organization: {name: Default}, description: Differs}\n`,
      /^c.yml:4: .* declared twice: also at c.yml:2/,
    ],
    [
      'a reference to what is deleted',
      'controller_hosts: [{name: a, inventory: Demo Inventory}]\ncontroller_inventories: [{name: Demo Inventory, organization: Default, state: absent}]',
      /^c.yml:1: controller_hosts\[0\]: refers to the inventory "Demo Inventory", which c.yml:2 deletes/,
    ],
    [
      'a role that is granted and revoked',
      'controller_roles:\n  - {user: admin, role: use, project: Demo Project}\n  - {users: [admin], role: use, project: Demo Project, state: absent}',
      /^c.yml:3: .* that c.yml:2 grants/,
    ],
    [
      'a node that runs nothing known',
      'controller_workflows:\n  - name: Flow\n    simplified_workflow_nodes:\n      - identifier: a\n        unified_job_template: Nothing',
      /^c.yml:5: controller_workflows\[0\].simplified_workflow_nodes\[0\].unified_job_template: .*"Nothing" was not found/,
    ],
    [
      'a host that is in another inventory',
      'controller_inventories: [{name: Lab, organization: Default}]\ncontroller_groups:\n  - {name: g, inventory: Lab, hosts: [localhost]}',
      /^c.yml:3: controller_groups\[0\].hosts\[0\]: .*"localhost" was not found/,
    ],
  ])('%s is named', async (_, text, message) => {
    cli().write('c.yml', text);
    expect(errorsOf(await cli().run('plan c.yml'))).toEqual([expect.stringMatching(message)]);
  });
});

describe('apply', () => {
  beforeEach(() => cli().write('teams.yml', team('Ops')));

  test.each([
    ['without a terminal', '', { stdin: 'yes\n' }, 1, 0],
    ['when the answer is no', '', { tty: true, stdin: 'n\n' }, 1, 0],
    ['when the answer is yes', '', { tty: true, stdin: 'y\n' }, 0, 1],
    ['with --yes', '--yes', {}, 0, 1],
    ['with --check', '--yes --check', {}, 0, 0],
  ])('shows the plan, and %s writes accordingly', async (_, flags, options, code, writes) => {
    const result = await cli().run(`apply teams.yml ${flags}`, options);
    expect(result.stdout).toContain('team "Ops"');
    expect([result.code, cli().writes().length]).toEqual([code, writes]);
  });

  test('reports what was done, skipped and failed', async () => {
    cli().write(
      'more.yml',
      `controller_projects: [{name: Git, organization: Default, scm_type: git, scm_url: "https://git.invalid/x", scm_branch: no-such}]
controller_templates: [{name: Run, project: Git, playbook: hello_world.yml, inventory: Demo Inventory}]`,
    );
    const { code, stdout, stderr } = await cli().run('apply . --yes');
    expect(stdout).toMatch(
      /Done:\n\+ team "Ops"[\s\S]*Skipped:\n.*more.yml:2: job_template "Run"[\s\S]*Failed:\n.*more.yml:1: project "Git"/,
    );
    expect(stdout).toMatch(/changed=1 .*failed=1 +skipped=1/);
    expect(stderr).toMatch(/\[\d\/3\] created: team "Ops" in Default/);
    expect(code).toBe(2);
  });

  test('ends with a report and its own code when interrupted', async () => {
    const stop = new AbortController();
    const onOutput = (text: string) => text.includes('Plan:') && stop.abort();
    const { code, stdout } = await cli().run('apply teams.yml --yes', { signal: stop.signal, onOutput });
    expect([code, cli().writes()]).toEqual([130, []]);
    expect(stdout).toMatch(/Nothing was done[\s\S]*skipped=1/);
  });

  test('shows no secret', async () => {
    cli().write(
      'c.yml',
      'controller_credentials: [{name: C, organization: Default, credential_type: Machine, inputs: {password: hunter2-x}}]',
    );
    const runs = [await cli().run('apply c.yml --yes -v'), await cli().run('apply c.yml --yes --json')];
    expect(runs.map(({ code }) => code)).toEqual([0, 0]);
    expect(JSON.stringify(runs)).not.toContain('hunter2');
  });
});

test('the SDK plans and applies paths or variables', async () => {
  cli().write('teams.yml', team('"{{ who }}"'));
  const tower = await connect({ env: cli().env, cwd: cli().dir });
  try {
    expect((await tower.plan('teams.yml', { extra_vars: { who: 'Ops' } })).changes).toMatchObject([{ name: 'Ops' }]);
    const variables = { controller_teams: [{ name: '{{ literal }}', organization: 'Default' }] };
    await tower.apply(variables, { confirm: () => false });
    expect(cli().writes()).toEqual([]);
    expect((await tower.apply(variables)).changes).toMatchObject([{ action: 'create', name: '{{ literal }}' }]);
    expect((await tower.apply(variables)).changed).toBe(false);
    await expect(tower.apply(variables, { check: true } as object)).rejects.toThrow('check: unknown option');
  } finally {
    await tower.close();
  }
});

test.each([
  ['controller_projects', 0],
  ['gateway_authenticators', 0],
  ['eda_projects', 0],
  ['packages', 1],
])('beside a playbook whose variables hold the list %s, a prune deletes %i', async (list, deletions) => {
  await cli().run('team --name Stray --organization Default');
  cli().write('config/a.yml', 'controller_organizations: [{name: Default}]\ncontroller_teams: []\n');
  cli().write('config/site.yml', `- {hosts: localhost, vars: {${list}: [{name: A}]}, tasks: []}\n`);
  expect((await cli().run('plan config --prune --json')).json.changes).toHaveLength(deletions);
});
