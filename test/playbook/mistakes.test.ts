import { usePlaybooks } from './harness.ts';

const { cli, write, run, pass } = usePlaybooks();
const lines = (text: string) =>
  text
    .replace(/^Error: /gm, '')
    .replaceAll(`${cli().dir}/`, '')
    .trim()
    .split('\n');

test('every mistake is reported at once, with its line and a suggestion, and nothing is written', async () => {
  write({ 'more.yml': '- debug: {msg: "{{ 1 | defualt }}"}', 'roles/r/tasks/main.yml': '\n\n- tower_teem: {name: x}' });
  const { code, stderr } = await run(`
    - hosts: localhost
      gather_fact: false
      roles: [r]
      tasks:
        - organization: {name: First}
        - awx.awx.teem: {name: x}
        - team:
            name: x
            organization: Default
            descripton: y
          registr: z
        - debug: {msg: "{{ lookup('evn', 'X') }}"}
          when: x is defnied
        - import_tasks: more.yml
        - team: {name: x}
          organization: Default
        - {debug: {}, with_itmes: []}
  `);
  expect(code).toBe(1);
  expect(lines(stderr)).toEqual([
    'site.yml:2: unknown keyword "gather_fact". Did you mean "gather_facts"?',
    'site.yml:6: unknown or unsupported module "awx.awx.teem". Did you mean "awx.awx.team"?',
    'site.yml:10: descripton: unknown option. Did you mean "description"?',
    'site.yml:11: unknown keyword "registr". Did you mean "register"?',
    'site.yml:12: unknown or unsupported lookup "evn". Did you mean "env"?',
    expect.stringMatching(/^site.yml:13: .*"defnied".*"defined"/),
    'site.yml:15: organization: is required.',
    'site.yml:16: unknown keyword "organization". To make it an option, indent it under team.',
    'site.yml:17: unknown or unsupported lookup "itmes". Did you mean "items"?',
    'roles/r/tasks/main.yml:2: unknown or unsupported module "tower_teem". Did you mean "tower_team"?',
    expect.stringMatching(/^more.yml:1: .*"defualt".*"default"/),
  ]);
  expect(cli().sandbox.requests).toEqual([]);
});

test.each([
  ['', /is empty/],
  ['hosts: localhost', /must be a list of plays or of tasks.*For a variable file, use towerkit plan/],
  ['- tasks: []', /needs "hosts"/],
  ['- {hosts: localhost, tasks: {debug: {}}}', /must be a list of tasks/],
  ['- {hosts: localhost, roles: [nope]}', /role "nope" was not found/],
  ['- {hosts: localhost, vars_files: [nope.yml]}', /Could not find "nope.yml"/],
  ['- {hosts: localhost, strategy: debug}', /strategy: must be one of/],
  ['- {hosts: localhost, module_defaults: {group/awx.awx.controler: {}}}', /Did you mean "group\/awx.awx.controller"/],
  ['- just text', /a task must be a map/],
  ['- name: nothing', /names no module/],
  ['- {debug: {}, fail: {}}', /has debug and fail/],
  ['- ansible.builtin.user: {name: x}', /unsupported module "ansible.builtin.user"/],
  ['- include: x.yml', /Use include_tasks or import_tasks/],
  ['- import_tasks: site.yml', /imports itself/],
  ['- {import_tasks: x.yml, loop: [1]}', /cannot have "loop"/],
  ['- {include_tasks: x.yml, check_mode: true}', /under its "apply"/],
  ['- team: [name: x]', /not a list/],
  ['- team: name=two words', /quotes around/],
  ['- {debug: {}, register: a-b}', /not a variable name/],
  ['- {debug: {}, loop: [], with_items: []}', /both with_items and loop/],
  ['- {debug: {}, notify: nobody}', /no handler "nobody"/],
  ['- {debug: {}, ignore_errors: perhaps}', /must be true or false/],
  ['- file: {path: x, setype: y}', /setype: this option is not supported/],
  ['- meta: refresh_inventory', /must be one of/],
  ['- {command: id, connection: local, delegate_to: web1}', /aimed at web1/],
  ['- {command: id, become: true, become_user: nobody-here}', /become is not supported/],
])('%j is refused before the run', async (text, message) => {
  const { code, stdout, stderr } = await run(text);
  expect([code, stdout]).toEqual([1, '']);
  expect(stderr).toMatch(message);
  expect(stderr).toContain('site.yml');
});

test('under ignore_errors or a rescue a mistake is a warning, and the task fails when it runs', async () => {
  const { stderr, said } = await pass(`
    - {team: {nmae: x}, ignore_errors: true, register: first}
    - block: [{yum: {name: x}}]
      rescue: [{debug: {msg: "{{ [first.failed, ansible_failed_result.msg] }}"}}]
  `);
  expect(stderr).toMatch(/Warning: .*site.yml:1: nmae: unknown option/);
  expect(said).toEqual([[true, 'unknown or unsupported module "yum".']]);
});

test('an included file is checked whole when it is included', async () => {
  write({ 'later.yml': '- organization: {name: Inner}\n- teem: {}' });
  const { code, stdout } = await run('- organization: {name: Outer}\n- include_tasks: later.yml');
  expect(code).toBe(2);
  expect(stdout).toMatch(/later.yml:2: unknown or unsupported module/);
  expect(cli().writes()).toHaveLength(1);
});

test('a required option may come from defaults, args or a variable', async () => {
  await pass(`
    - hosts: localhost
      vars: {rest: {organization: Default}}
      tasks:
        - {team: {name: a}, args: "{{ rest }}"}
        - {team: "{{ rest | combine({'name': 'b'}) }}"}
        - {team: {name: c}, module_defaults: {awx.awx.team: {organization: Default}}}
  `);
  expect(cli().writes()).toHaveLength(3);
});

test('a failure at run time names the line of the option', async () => {
  const { code, stdout } = await run('- team:\n    name: x\n    organization: "{{ nowhere }}"');
  expect(code).toBe(2);
  expect(stdout).toMatch(/nowhere.*\n {4}at site.yml:3\n/);
});

test('includes without end stop at the limit', async () => {
  const { code, stdout } = await run('- include_tasks: site.yml');
  expect(code).toBe(2);
  expect(stdout).toContain('limit of 200 levels');
});

test('imports that multiply stop at the limit', async () => {
  for (let level = 0; level < 30; level++) write({ [`${level}.yml`]: `- import_tasks: ${level + 1}.yml\n`.repeat(2) });
  write({ '30.yml': '[]' });
  const { code, stderr } = await run('- import_tasks: 0.yml');
  expect([code, lines(stderr)]).toEqual([1, ['site.yml: it imports files over the limit of 10000 times.']]);
});
