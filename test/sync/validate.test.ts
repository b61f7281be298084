import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { formatProblem } from '../../src/base/errors.ts';
import { connect, env, validate } from '../../src/index.ts';
import { useCli } from '../support/cli.ts';
import { encrypt } from '../support/vault.ts';
import { smallEstate } from './harness.ts';

const cli = useCli();
const inline = (text: string) => `!vault |\n${encrypt(text, 'opener').replace(/^/gm, '        ')}`;

async function check(files: Record<string, string>, command = 'validate config') {
  for (const [name, text] of Object.entries(files)) cli().write(name, text);
  const result = await cli().run(command);
  expect(cli().sandbox.requests).toEqual([]);
  const lines = result.stderr.replaceAll(`${cli().dir}/`, '').split('\n');
  const told = (prefix: string) =>
    lines.filter((line) => line.startsWith(prefix)).map((line) => line.slice(prefix.length));
  return { code: result.code, stdout: result.stdout, errors: told('Error: '), warnings: told('Warning: ') };
}

const mistakesIn = async (variables) => (await validate(variables)).problems.map(formatProblem);

test('files that are right pass, whatever the settings are', async () => {
  const files = { '.tower_cli.cfg': '[[[', 'config/a.json': JSON.stringify(smallEstate()) };
  expect(await check(files)).toMatchObject({ code: 0, errors: [], warnings: [] });
  expect(await check({}, `validate ${resolve('test/support/every-type.yml')}`)).toMatchObject({ code: 0, errors: [] });
});

test('all mistakes are told at once, each with its file, line and option', async () => {
  const { code, stdout, errors } = await check({
    'config/a.yml': `controller_teams:
  - name: Ops
    organization: Acme
controller_projects:
  - name: Old
    organization: Acme
    state: absent
  - name: "{{ 'a' | uper }}"
    description: "{{ 1 + }}"
    scm_typo: git
    timeout: soon
controller_inventorys:
  - name: Main
`,
    'config/b.yml': `controller_teams:
  - {name: Ops, organization: {name: Acme}, description: Differs}
  - organization: Acme
    description: Has no name
controller_templates:
  - name: Deploy
    project: Old
    inventory: {name: Main, organisation: Acme}
    survey:
      spec:
        - {variable: a, type: text}
        - {variable: b, question_name: B, required: true, type: txt}
controller_workflows:
  - name: Flow
    destroy_current_nodes: true
    simplified_workflow_nodes:
      - identifier: a
        success_nodes: [b, gone]
      - identifier: b
        failure_nodes: [a]
      - identifier: c
        sucess_nodes: [a]
      - identifier: c
controller_schedules:
  - name: Nightly
    rrule: DTSTART:20400101T030000Z RRULE:FREQ=DAILY
controller_roles:
  - {team: Ops, inventory: Main, role: execute}
  - {team: Ops, project: P, role: use}
  - {teams: [Ops], projects: [P], role: use, state: absent}
`,
  });
  expect([code, stdout]).toEqual([1, 'Checked 11 items: 18 mistakes.\n']);
  expect(errors.map((line) => line.split(': ', 2).join(' '))).toEqual([
    'config/a.yml:8 controller_projects[1].name',
    'config/a.yml:9 controller_projects[1].description',
    'config/a.yml:10 controller_projects[1].scm_typo',
    'config/a.yml:11 controller_projects[1].timeout',
    'config/a.yml:13 controller_inventorys',
    'config/b.yml:2 controller_teams[0]',
    'config/b.yml:3 controller_teams[1].name',
    'config/b.yml:7 controller_templates[0].project',
    'config/b.yml:8 controller_templates[0].inventory.organisation',
    'config/b.yml:11 controller_templates[0].survey.spec[0]',
    'config/b.yml:12 controller_templates[0].survey.spec[1].type',
    'config/b.yml:17 controller_workflows[0].simplified_workflow_nodes[0]',
    'config/b.yml:18 controller_workflows[0].simplified_workflow_nodes[0].success_nodes[1]',
    'config/b.yml:22 controller_workflows[0].simplified_workflow_nodes[2].sucess_nodes',
    'config/b.yml:23 controller_workflows[0].simplified_workflow_nodes[3].identifier',
    'config/b.yml:26 controller_schedules[0].rrule',
    'config/b.yml:28 controller_roles[0].role',
    'config/b.yml:30 controller_roles[2]',
  ]);
});

test('an undefined variable is a mistake until -e gives it', async () => {
  const files = { 'config/a.yml': 'controller_projects:\n  - name: "{{ a }}"\n    description: "{{ b }}"' };
  expect((await check(files)).errors).toEqual([
    'config/a.yml:2: controller_projects[0].name: "a" is undefined.',
    'config/a.yml:3: controller_projects[0].description: "b" is undefined.',
  ]);
  expect((await check({}, 'validate config -e a=1 -e b=2')).code).toBe(0);
});

test('a file with a YAML error hides no mistake of the others, and causes none', async () => {
  const { errors } = await check({
    'config/a.yml': 'stage: [',
    'config/b.yml': 'controller_projects:\n  - {name: "{{ stage }}", colour: red}',
  });
  expect(errors).toEqual([
    expect.stringMatching(/^config\/a.yml:\d: not valid YAML/),
    expect.stringContaining('colour'),
  ]);
});

test('secrets and lookups stand for unknown values, and nothing is run or written', async () => {
  const result = await check({
    'config/a.yml': `
token: ${inline('s3cret-value')}
controller_password: "{{ token }}"
controller_hosts: "{{ query('awx.awx.controller_api', 'hosts') }}"
controller_organizations:
  - {name: !env A, max_hosts: !env B, description: !file nowhere}
  - {name: "{{ lookup('env', 'C') }}", max_hosts: "{{ token | length if token == 'x' else nothing }}"}
  - {name: "{{ lookup('env', 'D') }}", description: "{{ lookup('pipe', 'touch ran') }}{{ lookup('password', 'made') }}"}
  - {name: "{{ lookup('password', 'made') }}", default_environment: !lookup [execution_environments, {name: E}]}
  - {name: "{{ lookup('controller_api', 'me', errors='ignore').username }}"}
controller_schedules:
  - {name: S, rrule: "{{ token }}", job_tags: [a, "{{ token }}"]}
controller_templates:
  - name: T
    survey: {spec: [{variable: v, question_name: Q, type: multiplechoice, required: !env R, choices: "{{ token }}", default: x}]}
`,
  });
  expect(result).toMatchObject({ code: 0, errors: [], warnings: [] });
  expect(['ran', 'made'].filter((name) => existsSync(join(cli().dir, name)))).toEqual([]);
});

test('what stands beside an unknown value is still checked', async () => {
  const { errors } = await check({
    'config/a.yml': `
people:
  - user: ann
    emial: ann@example.org
    password: ${inline('s3cret-value')}
controller_user_accounts: "{{ people }}"
controller_projects: [{name: "{{ lookup('env', 'X') | uper }}"}]
`,
  });
  expect(errors).toEqual([expect.stringContaining('emial: unknown option'), expect.stringContaining('"uper"')]);
});

test('a vault file is skipped without its password, and checked with it', async () => {
  const files = {
    'config/vault.yml': encrypt('hosts: s3cret-value', 'opener'),
    'config/a.yml': 'controller_organizations: [{name: "{{ other }}", max_hosts: "{{ hosts }}"}]',
    right: 'opener',
    wrong: 'closer',
  };
  const skipped = expect.stringContaining('vault.yml: is a vault, and is skipped');
  expect(await check(files)).toMatchObject({ code: 0, warnings: [skipped] });
  expect(await check({}, 'validate config/a.yml -e @config/vault.yml')).toMatchObject({ code: 0, warnings: [skipped] });
  const { errors } = await check({}, 'validate config --vault-password-file right');
  expect(errors).toEqual([expect.stringContaining('"other" is undefined'), expect.stringContaining('not "********"')]);
  expect((await check({}, 'validate config --vault-password-file wrong')).errors).toEqual([
    'config/vault.yml: the vault password is wrong.',
  ]);
});

test.each([
  [
    'an edit of an existing object',
    { controller_templates: [{ name: 'T' }], controller_projects: [{ name: 'P', scm_type: 'git' }] },
  ],
  [
    'namesakes',
    { controller_projects: [{ name: 'T', organization: 'A' }, { name: 'T', organization: 'B' }, { name: 'T' }] },
  ],
  [
    'an edge to a stored node',
    { controller_workflows: [{ name: 'W', simplified_workflow_nodes: [{ identifier: 'a', success_nodes: ['b'] }] }] },
  ],
  ['a list of another tool', { controller_teams: [], controller_gadgets: [{ name: 'G' }] }],
  [
    'a namesake of what is deleted',
    {
      controller_inventories: [{ name: 'I', organization: 'A', state: 'absent' }],
      controller_projects: [{ name: 'P', organization: 'B' }],
      controller_templates: [
        { name: 'T', project: 'P', inventory: 'I' },
        { name: 'U', inventory: 'I' },
      ],
    },
  ],
  [
    'a host that moves',
    {
      controller_hosts: [{ name: 'h', inventory: 'I', state: 'absent' }],
      controller_groups: [{ name: 'g', inventory: 'J', hosts: ['h'] }],
    },
  ],
])('%s could be right on some server', async (_, variables) => {
  expect(await mistakesIn(variables)).toEqual([]);
});

test('--json and the SDK give the same findings', async () => {
  const file = cli().write('a.yml', 'controller_projects:\n  - nam: Ops');
  const { json, code } = await cli().run(['validate', file, '--json']);
  const tower = await connect({ env: cli().env });
  expect([code, json.failed, json.valid]).toEqual([1, true, false]);
  expect(json.problems[0]).toMatchObject({ path: ['controller_projects', 0, 'nam'], location: { file, line: 2 } });
  expect(json).toMatchObject(await validate('a.yml', { cwd: cli().dir }));
  expect(json).toMatchObject(await tower.validate(file));
  expect(await mistakesIn({ controller_projects: [{ name: env('UNSET') }] })).toEqual([]);
  expect(await mistakesIn({})).toEqual([expect.stringContaining('no list')]);
  await expect(validate(file, { extra_var: {} })).rejects.toThrow('Did you mean "extra_vars"?');
  await tower.close();
  expect(cli().sandbox.requests).toEqual([]);
});

describe('run --syntax-check', () => {
  const ROLES = 'infra.controller_configuration';
  const run = (play: string, files = {}) =>
    check({ ...files, 'site.yml': `- hosts: localhost\n${play}` }, 'run site.yml --syntax-check');

  test('checks the lists of the play, its files and its groups', async () => {
    const { code, errors } = await run(
      `  vars: {controller_templates: [{name: "{{ nope }}"}], controller_label: [{name: L}]}
  vars_files: [a.yml]
  tasks:
    - include_vars: "{{ playbook_dir }}/b.yml"
    - include_role: {name: ${ROLES}.dispatch}`,
      {
        'a.yml': 'controller_projects: [{name: P, timeout: x, description: "{{ 1 | uper }}"}]',
        'b.yml': 'controller_hosts: [{name: h}]',
        'group_vars/all.yml': 'controller_organizations: [{name: O, max_hosts: x}]',
      },
    );
    expect(code).toBe(1);
    expect(errors.map((line) => line.split(': ')[1]).sort()).toEqual([
      'controller_hosts[0].inventory',
      'controller_label',
      'controller_organizations[0].max_hosts',
      'controller_projects[0].description',
      'controller_projects[0].timeout',
      'controller_templates[0].name',
    ]);
  });

  test('checks only the list of the role that is called, and the tree that is read', async () => {
    const vars = '  vars: {controller_hosts: [{}], filetree_controller_projects: projects.d}\n';
    expect((await run(`${vars}  tasks: []`)).code).toBe(0);
    const { errors } = await run(`${vars}  roles: [${ROLES}.filetree_read, ${ROLES}.projects]`, {
      'projects.d/a.yml': 'controller_projects: [{name: T, timeout: x}]',
    });
    expect(errors).toEqual([expect.stringContaining('projects.d/a.yml:1: controller_projects[0].timeout: must be')]);
  });

  test.each([
    'pre_tasks: [{set_fact: {late: x}}]',
    'pre_tasks: [{command: touch ran, register: late}]',
    'pre_tasks: [{include_vars: written-later.yml}]',
    'pre_tasks: [{include_tasks: more.yml}]',
    'vars_prompt: [{name: late}]',
    'vars_files: [vault.yml]',
  ])('takes a variable for unknown after %s', async (line) => {
    const play = `  vars: {controller_projects: [{name: "{{ late.x }}", description: "{{ ansible_env.USER }}", timeout: x}]}
  roles: [${ROLES}.projects]
  ${line}`;
    const { errors } = await run(play, { 'vault.yml': encrypt('late: x', 'opener') });
    expect(errors).toEqual([expect.stringContaining('site.yml:2: controller_projects[0].timeout: must be')]);
    expect(existsSync(join(cli().dir, 'ran'))).toBe(false);
  });
});

test('an item without an organization is valid with --organization, as it is for a plan', async () => {
  const files = { 'config/a.yml': 'controller_teams: [{name: Ops}]' };
  expect((await check(files)).errors).toEqual([expect.stringContaining('organization: is required')]);
  expect(await check({}, 'validate config --organization Acme')).toMatchObject({ code: 0, errors: [] });
  const controller_teams = [{ name: 'Ops' }, { name: 'Ops', organization: 'Acme', description: 'Differs' }];
  expect((await validate({ controller_teams }, { organization: 'Other' })).valid).toBe(true);
  expect((await validate({ controller_teams }, { organization: 'Acme' })).valid).toBe(false);
});

test.each([
  ['an option', 'controller_organizations:\n  - name: {{ x }}\n'],
  ['a map of variables', 'controller_hosts:\n  - {name: h, inventory: Demo Inventory, variables: {a: {{ x }}}}\n'],
  ['a variable that an item uses', 'controller_organizations: [{name: "{{ y }}"}]\ny: {{ x }}\n\n# End\n'],
  ['the start of a longer value', 'controller_organizations:\n  - name: {{ x }}-live\n'],
])('a template without quotes in %s gets the same hint from every command', async (_, text) => {
  for (const command of ['validate', 'plan', 'apply --yes', 'pull']) {
    const { code, errors } = await check({ 'a.yml': text }, `${command} a.yml -e x=1`);
    expect(code).toBe(1);
    expect(errors).toEqual(['a.yml:2: a value that begins with "{{" must be in quotes.']);
  }
});

test('a playbook that is given as a variable file gets a hint', async () => {
  const { errors } = await check(
    { 'site.yml': '- hosts: localhost\n  vars: {aap_teams: []}\n  tasks: []\n' },
    'plan site.yml',
  );
  expect(errors).toEqual([expect.stringContaining('To run a playbook, use towerkit run.')]);
});
