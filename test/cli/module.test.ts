import { modules } from '../../modules/index.ts';
import { useCli } from '../support/cli.ts';

const cli = useCli();
const OPS = 'team --name Ops --organization Default';

test('a task changes once, then not, and --diff shows the one field', async () => {
  expect((await cli().run(OPS)).stdout).toMatch(/^\+ team "Ops" in Default\nchanged: team "Ops" \(id \d+\)\n$/);
  expect(await cli().run(OPS)).toMatchObject({ code: 0, stdout: expect.stringMatching(/^ok: team "Ops"/), stderr: '' });
  const { stdout } = await cli().run(`${OPS} --description x --diff`);
  expect(stdout.split('\n').slice(0, -2)).toEqual(['~ team "Ops" in Default', '    + description: "x"']);
});

test('a lone task needs no token', async () => {
  await cli().run(OPS);
  const paths = cli().sandbox.requests.map(({ path }) => path);
  expect(paths.length).toBeLessThanOrEqual(6);
  expect(paths.join()).not.toContain('tokens');
});

test.each(['--check', '-C', '--check=yes', '--check true', '-DC'])('%s writes nothing', async (flag) => {
  expect((await cli().run(`${OPS} ${flag}`)).stdout).toContain('changed: team "Ops" (check mode: nothing was written)');
  expect(cli().writes()).toEqual([]);
});

test('--json prints the result and nothing else', async () => {
  const { json } = await cli().run(`${OPS} --json -v`);
  expect(json).toMatchObject({ changed: true, name: 'Ops', id: expect.any(Number), changes: [{ action: 'create' }] });
});

test.each([
  ['an unknown flag', `${OPS} --descripton x`, 1, 'Did you mean "--description"?'],
  ['an unknown command', 'teem', 1, 'Did you mean "team"?'],
  ['a missing option', 'team --name Ops', 1, '--organization: is required.'],
  ['a wrong type', 'organization --name A --max-hosts many', 1, '--max-hosts: must be a whole number, not "many".'],
  ['a missing reference', 'team --name Ops --organization Defalt', 2, 'Did you mean "Default"?'],
  ['a wrong password', `${OPS} --password not-this-one`, 2, 'username or password is wrong'],
  ['an unreadable config file', `${OPS} --config-file none.cfg`, 1, 'none.cfg: cannot be read'],
])('%s is one clear message, also as JSON', async (_, args, code, message) => {
  const plain = await cli().run(args);
  expect(plain).toMatchObject({ code, stdout: '', stderr: expect.stringMatching(/^Error: [^\n]*\n$/) });
  expect(plain.stderr).toContain(message);
  expect((await cli().run(`${args} --json`)).json).toMatchObject({
    failed: true,
    msg: expect.stringContaining(message),
  });
});

test.each(['wrong', 'failed', 'server', 'HTTP', 'annie', '127.0.0.1'])(
  'a refused login does not give away the password "%s" by masking it',
  async (password) => {
    const user = `user --username bob --password ${password}`;
    for (const command of [OPS, user, 'get teams', 'dump']) {
      const { code, stderr } = await cli().run(`--username annie --password ${password} ${command}`);
      expect(code).toBe(2);
      expect(stderr).toMatch(/failed with HTTP 401. The username or password is wrong.*, or the server takes only/);
      expect(stderr).not.toContain('***');
    }
  },
);

test('token prints the new token once, and has it under both names in JSON', async () => {
  expect((await cli().run('token')).stdout.match(/^ +token: \w+$/gm)).toHaveLength(1);
  const { json } = await cli().run('token --json');
  expect(Object.keys(json.ansible_facts)).toEqual(['controller_token', 'tower_token']);
});

test('a server that is down has an exit code of its own', async () => {
  await cli().sandbox.close();
  expect(await cli().run(OPS)).toMatchObject({ code: 4, stderr: expect.stringContaining(cli().sandbox.url) });
});

const project = (url: string) =>
  `project --name P --organization Default --scm-type git --scm-url http://git.invalid/${url}`;

test('a failure lists what was done before it', async () => {
  expect(await cli().run(project('no-such'))).toMatchObject({
    code: 2,
    stdout: 'Done before it stopped:\n+ project "P" in Default\n',
    stderr: expect.stringContaining('failed'),
  });
});

test('an interrupt ends a wait, reports what was done and leaves no token', async () => {
  const stop = new AbortController();
  let polls = 0;
  const onOutput = (text: string) => text.includes('project_updates/') && ++polls > 3 && stop.abort();
  const { code, json } = await cli().run(`${project('never-ends')} --json -v`, { signal: stop.signal, onOutput });
  expect([code, json]).toMatchObject([130, { failed: true, changed: true, msg: 'Interrupted.' }]);
  expect((await cli().run('get tokens --json')).json).toEqual([]);
});

test('--sandbox says that it is simulated, and reaches no other server', async () => {
  const { code, stderr } = await cli().run(`${OPS} --sandbox --host ${cli().sandbox.url}`);
  expect([code, stderr]).toEqual([0, expect.stringContaining('simulated')]);
  expect(cli().sandbox.requests).toEqual([]);
});

test("a module's own --username and --password are not the login's", async () => {
  const env = { CONTROLLER_USERNAME: undefined, CONTROLLER_PASSWORD: undefined };
  const user = 'user --username bob --password 0123-of-bob --diff';
  const { stdout } = await cli().run(`--username admin --password password ${user}`, { env });
  expect(stdout).toContain('changed: user "bob"');
  expect(stdout).not.toContain('0123-of-bob');
  expect((await cli().run('get me --username bob --password 0123-of-bob')).stdout).toContain('bob');
});

test('colour is for a terminal, unless NO_COLOR is set', async () => {
  expect((await cli().run(`${OPS} -CD`, { tty: true })).stdout).toContain('\u001b[32m+ team');
  expect((await cli().run(`${OPS} -CD`, { tty: true, env: { NO_COLOR: '1' } })).stdout).not.toContain('\u001b');
});

test('a name cannot drive the terminal', async () => {
  const name = 'a\u001b[2J\u009bb';
  const args = ['team', '--name', name, '--organization', 'Default'];
  for (const line of [args, [...args, '--json'], ['get', 'teams'], ['get', 'teams', '-o', 'yaml']]) {
    expect((await cli().run(line)).stdout).not.toMatch(/[^\P{Cc}\n]/u);
  }
  expect((await cli().run([...args, '--json'])).json.name).toBe(name);
});

test('every module is in the overview, and has help with each of its options', async () => {
  const overview = (await cli().run('--help')).stdout;
  for (const [name, { params }] of Object.entries(modules)) {
    expect(overview).toContain(`\n  ${name} `);
    const { stdout } = await cli().run(`${name} --help`);
    for (const option of Object.keys(params)) expect(stdout).toContain(`--${option.replaceAll('_', '-')} `);
  }
  expect((await cli().run('help job-template')).stdout).toMatch(
    /Examples:\n {2}# .*\n {2}towerkit job_template --name/,
  );
});
