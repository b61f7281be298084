import { usePlaybooks } from './harness.ts';

const { write, run, pass } = usePlaybooks();

test('loop takes a list that a template has spelt out, and does not expand its members', async () => {
  const { said } = await pass(`
    - debug: {msg: "{{ item }}"}
      vars: {names: [a, !unsafe "{{ b }}"]}
      loop: "[{% for name in names %}'{{ name }}',{% endfor %}]"`);
  expect(said).toEqual(['a', '{{ b }}']);
});

test('k=v with a template after an unquoted space asks for quotes', async () => {
  const { all } = await run('- debug: msg=Hello {{ "you" }}');
  expect(all).toContain('quotes around any value that has spaces');
});

test('a no-break space in the indentation is named', async () => {
  const { stderr } = await run('- debug:\n  \u00a0 msg: hi\n');
  expect(stderr).toMatch(/site.yml:2: .* no-break space/);
});

test('timeout ends a command that ignores SIGTERM', async () => {
  const { said } = await pass(`
    - shell: trap '' TERM; echo $$ > pid; sleep 30
      timeout: 1
      ignore_errors: true
    - shell: kill -0 $(cat pid)
      register: alive
      failed_when: false
    - debug: {msg: "{{ alive.rc == 0 }}"}`);
  expect(said).toEqual([false]);
});

test('a template without quotes is reported before anything runs', async () => {
  const { code, stdout, stderr } = await run(`
    - debug: {msg: first}
    - set_fact:
        a: {{ b }}`);
  expect([code, stdout]).toEqual([1, '']);
  expect(stderr).toContain('site.yml:3: a value that begins with "{{" must be in quotes.');
});

test.each(['wipe', 'not wipe', 'true and wipe'])('the text "no" in "%s" gets a warning', async (when) => {
  const { stderr } = await pass(`
    - set_fact: {wipe: "{{ 'no' }}"}
    - debug: {msg: hi}
      when: ${when}`);
  expect(stderr).toContain('"wipe" is the text "no", which counts as true. Add "| bool".');
});

test('a play knows the names of its roles', async () => {
  write({ 'roles/web/tasks/main.yml': '- debug: {msg: "{{ ansible_role_names + ansible_play_role_names }}"}' });
  const { said } = await pass('- {hosts: localhost, roles: [web]}');
  expect(said).toEqual([['web', 'web']]);
});
