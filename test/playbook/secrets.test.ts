import { usePlaybooks } from './harness.ts';

const { write, run, pass } = usePlaybooks();

test('-v does not log the URLs of a no_log task or of its lookups', async () => {
  const { all } = await pass(
    `
    - team: {name: "{{ item }}", organization: Default}
      loop: "{{ query('controller_api', 'teams', query_params={'name': 'hush-filter'}) + ['hush-team'] }}"
      no_log: true
    - inventory: {name: open-name, organization: Default}`,
    '-v',
  );
  expect(all).not.toContain('hush');
  expect(all).toContain('hidden by no_log');
  expect(all).toMatch(/POST \S+\/inventories\//);
});

test('a password in environment is hidden before any module has used it', async () => {
  const { all } = await run(`
    - shell: echo "<$CONTROLLER_PASSWORD>"; exit 1
      environment: {CONTROLLER_PASSWORD: hush-hush}`);
  expect(all).toContain('"stdout": "<********>"');
  expect(all).not.toContain('hush');
});

test('a secret of several lines is hidden in stdout_lines too', async () => {
  write({ key: 'hush-one\nhush-two\n' });
  const { all, said } = await pass(
    `
    - shell: echo before; echo "$KEY"
      environment: {KEY: !file key}
      register: out
    - debug: {msg: "{{ out.stdout_lines }}"}`,
    '-v',
  );
  expect(said).toEqual([['before', '********', '********']]);
  expect(all).not.toContain('hush');
});

test('an item does not show the password of a task that has a bad option', async () => {
  const { all, code } = await run(`
    - user: {username: al, password: "{{ item.0 }}", controller_password: "{{ item.1 }}", is_superuser: "{{ item.2 }}"}
      loop: [[hush-one, hush-two, maybe]]`);
  expect(code).toBe(2);
  expect(all).toContain("(item=['********', '********', 'maybe'])");
});

test('an item hides a password beside key and value, and one in a list', async () => {
  const { all } = await pass(`
    - debug: {msg: hi}
      loop: [{key: colour, value: red, password: hush-one, token: [hush-two]}]`);
  expect(all).toContain("{'key': 'colour', 'value': 'red', 'password': '********', 'token': ['********']}");
});

test('a name or an item cannot pass for a line of results', async () => {
  const { stdout } = await pass(`
    - name: "a\\nchanged: [x]\\n"
      debug: {msg: hi}
      loop: ["b\\nchanged: [y]"]`);
  expect(stdout).toContain('TASK [a\\nchanged: [x]]');
  expect(stdout).not.toMatch(/^changed/m);
});
