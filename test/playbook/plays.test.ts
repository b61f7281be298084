import { usePlaybooks } from './harness.ts';

const { cli, write, run, pass } = usePlaybooks();

test('a module answers to each of its names and forms', async () => {
  const { stdout } = await pass(`
    - awx.awx.organization: {name: A}
    - ansible.controller.organization: name=A
    - ansible.tower.tower_organization: {name: A}
    - action: tower_organization name=A
    - local_action: {module: organization, name: A}
    - {action: "{{ 'awx.awx' }}.organization", args: {name: A}}
    - user: {username: ann, password: first-secret}
  `);
  expect(stdout).toMatch(/ok=7 +changed=2 /);
});

test('variables take the order of precedence that Ansible has', async () => {
  const names = [...'abcdefghijkl'];
  const from = (first: string, value: string) =>
    JSON.stringify(Object.fromEntries(names.slice(names.indexOf(first)).map((name) => [name, value])));
  write({
    hosts: '[live]\nctl ansible_connection=local',
    'roles/r/defaults/main.yml': from('a', 'default'),
    'group_vars/all.yml': from('b', 'all'),
    'group_vars/live/one.yml': from('c', 'group'),
    'host_vars/ctl': from('d', 'host'),
    'file.yml': from('f', 'file'),
    'roles/r/vars/main.yml': from('g', 'role'),
    'included.yml': from('i', 'included'),
    'roles/r/tasks/main.yml': `- {debug: {msg: "{{ [${names}] | join(' ') }}"}, vars: ${from('h', 'task')}}`,
  });
  const { said } = await pass(
    `
    - hosts: live
      vars: ${from('e', 'play')}
      vars_files: [file.yml]
      pre_tasks: [{set_fact: ${from('j', 'fact')}}, {include_vars: included.yml}]
      roles: [{role: r, k: param, l: param}]
  `,
    '-i hosts -e l=extra',
  );
  expect(said).toEqual(['default all group host play file role task included fact param extra']);
});

test.each([
  ['', ['plain', 'a', 'ab', 'always']],
  ['--tags b', ['ab', 'always']],
  ['-t b,rare', ['ab', 'always', 'never']],
  ['--tags untagged', ['plain', 'always']],
  ['--tags tagged --skip-tags b', ['a', 'always']],
  ['--skip-tags always', ['plain', 'a', 'ab']],
])('tags %j select %j', async (flags, expected) => {
  const { said } = await pass(
    `
    - debug: {msg: plain}
    - tags: a
      block: [{debug: {msg: a}}, {debug: {msg: ab}, tags: [b]}]
    - {debug: {msg: always}, tags: always}
    - {debug: {msg: never}, tags: [never, rare]}
  `,
    flags,
  );
  expect(said).toEqual(expected);
});

test('an imported playbook takes vars and when, and has its own folder', async () => {
  write({
    'sub/play.yml': '- {hosts: localhost, tasks: [{debug: {msg: "{{ who }} in {{ playbook_dir | basename }}"}}]}',
  });
  const { said } = await pass(`
    - {import_playbook: sub/play.yml, vars: {who: ann}}
    - {import_playbook: sub/play.yml, when: false}
  `);
  expect(said).toEqual(['ann in sub']);
});

test('roles run once after their dependencies, and their handlers after the section', async () => {
  write({
    'ansible.cfg': '[defaults]\nroles_path = ./shelf ; ours\n',
    'shelf/base/tasks/main.yml': '- {debug: {msg: base}, changed_when: true, notify: tidy}',
    'shelf/base/defaults/main.yml': 'size: 3',
    'shelf/base/handlers/main.yml': '- {name: tidy, debug: {msg: tidy}}',
    'shelf/app/meta/main.yml': 'dependencies: [base]',
    'shelf/app/tasks/main.yml': '- debug: {msg: "app {{ size }}"}',
  });
  const { said } = await pass('- {hosts: localhost, roles: [base, app, app], post_tasks: [{debug: {msg: post}}]}');
  expect(said).toEqual(['base', 'app 3', 'tidy', 'post']);
});

test("a role's argument_specs are enforced", async () => {
  write({
    'roles/r/meta/argument_specs.yml': 'argument_specs: {main: {options: {size: {type: int, required: true}}}}',
  });
  await pass('- {hosts: localhost, roles: [r]}', '-e size=3');
  expect((await run('- {hosts: localhost, roles: [r]}', '-e size=big')).stdout).toContain(
    'size: must be a whole number',
  );
});

test('a failure goes through rescue and always, and handlers run after it only when forced', async () => {
  const text = `
    - hosts: localhost
      gather_facts: false
      handlers: [{name: h, debug: {msg: handler}}]
      tasks:
        - {assert: {that: true}, changed_when: true, notify: h}
        - block: [{fail: {msg: first}}]
          rescue: [{debug: {msg: "{{ ansible_failed_result.msg }}"}}, {fail: {}}]
          always: [{debug: {msg: always}}]
        - debug: {msg: after}
    - {hosts: localhost, tasks: [{debug: {msg: next play}}]}
  `;
  const { code, said, stdout } = await run(text);
  expect([code, said]).toEqual([2, ['first', 'always']]);
  expect(stdout).toMatch(/ok=3 +changed=1 +unreachable=0 +failed=1 +skipped=0 +rescued=1 /);
  expect((await run(text, '--force-handlers')).said).toEqual(['first', 'always', 'handler']);
});

test('loops and skips register the keys and strings that playbooks compare', async () => {
  const { said } = await pass(`
    - {fail: {msg: x}, loop: [1, 2], when: item == 2, register: a, ignore_errors: true}
    - {debug: {}, loop: [], register: b}
    - {debug: {}, loop: "{{ nope }}", when: nope is defined, register: c}
    - debug: {msg: "{{ [a, b, c] }}"}
  `);
  const skip = { changed: false, skipped: true, skip_reason: 'Conditional result was False' };
  const results = [
    { ...skip, false_condition: 'item == 2', item: 1, ansible_loop_var: 'item' },
    { changed: false, failed: true, msg: 'x', item: 2, ansible_loop_var: 'item' },
  ];
  expect(said[0]).toEqual([
    { results, changed: false, failed: true, skipped: false, msg: 'One or more items failed' },
    { results: [], changed: false, skipped: true, skipped_reason: 'No items in the list' },
    { ...skip, false_condition: 'nope is defined' },
  ]);
});

test('until retries, and failed_when and changed_when see the result', async () => {
  const { said } = await pass(`
    - shell: echo x >> ticks; wc -l < ticks; exit 3
      register: tick
      until: tick.stdout | int == 3
      delay: 0
      failed_when: tick.rc != 3
      changed_when: false
    - debug: {msg: "{{ [tick.attempts, tick.failed, tick.changed] }}"}
  `);
  expect(said).toEqual([[3, false, false]]);
});

test('a list of conditions in a variable is checked member by member', async () => {
  expect((await run('- {assert: {that: "{{ rules }}"}, vars: {rules: [1 == 1, 1 == 2]}}')).stdout).toContain(
    '"assertion": "1 == 2"',
  );
  expect((await run('- assert: {that: "{{ [true, false] }}"}')).code).toBe(2);
});

test('set_fact takes templated names, false from k=v, and __proto__ as any other name', async () => {
  const { said } = await pass(`
    - set_fact: {"{{ 'a' ~ 1 }}": x, __proto__: {polluted: 1}}
    - set_fact: done=false
    - debug: {msg: "{{ [a1, done, __proto__.polluted, polluted is defined] }}"}
  `);
  expect(said).toEqual([['x', false, 1, false]]);
});

test('text from a command is never run as a template or an expression', async () => {
  write({ text: "lookup('env', 'HOME')", braces: '{{ 6 * 7 }}' });
  const { said, code, stdout } = await run(`
    - {command: cat braces, register: braces}
    - {debug: {msg: "{{ item }}"}, loop: "{{ braces.stdout_lines }}"}
    - {command: cat text, register: text}
    - debug: {var: "{{ text.stdout }}"}
  `);
  expect([code, said]).toEqual([2, ['{{ 6 * 7 }}']]);
  expect(stdout).toContain('takes the name of a variable');
});

test('vars_prompt asks on a terminal, and otherwise takes -e or the default', async () => {
  const text =
    '- {hosts: localhost, vars_prompt: [{name: who, default: nobody, private: false}], tasks: [{debug: {msg: "{{ who }}"}}]}';
  expect((await pass(text, '', { tty: true, stdin: 'ann\n', env: { NO_COLOR: '1' } })).said).toEqual(['ann']);
  expect((await pass(text)).said).toEqual(['nobody']);
  expect((await pass(text, '-e who=bo')).said).toEqual(['bo']);
});

test('a playbook saved with CRLF and a byte order mark gives the same result', async () => {
  const text = '\ufeff- shell: |\n    echo é\n    echo b\n  register: r\n- debug: {msg: "{{ r.stdout_lines }}"}\n';
  expect((await pass(text.replaceAll('\n', '\r\n'))).said).toEqual([['é', 'b']]);
  expect(cli().sandbox.requests).toEqual([]);
});
