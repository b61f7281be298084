import { readFileSync } from 'node:fs';
import { startSandbox } from '../../src/sandbox/index.ts';
import { Cli } from '../support/cli.ts';
import { startScriptedProxy } from '../support/scripted-proxy.ts';
import { estateOf, expectLifeCycle, linesOf, SECRETS, sync } from './scenario.ts';

const REPOSITORY = 'https://git.example.org/rulebooks';

const answer = (status: number, body: object) => ({
  status,
  headers: { 'content-type': 'application/json' },
  body: JSON.stringify(body),
});

const open: { close(): Promise<unknown> }[] = [];
afterEach(() => Promise.all(open.splice(0).map((one) => one.close())));

async function platform() {
  const cli = new Cli(await startSandbox({ platform: true }));
  open.push(cli);
  return cli;
}

/** A platform that has the estate, in an organization of its own. */
async function filled() {
  const cli = await platform();
  const estate = { aap_organizations: [{ name: 'Acme' }], ...estateOf(REPOSITORY, 'Acme') };
  await sync(cli, 'apply', estate);
  cli.sandbox.requests.length = 0;
  return { cli, estate, running: estate.eda_rulebook_activations[1] };
}

/** Puts a proxy in front of the sandbox, which answers the requests that `script` has an answer for. */
async function behind(cli: Cli, script) {
  const proxy = await startScriptedProxy(cli.sandbox.url, script);
  open.push(proxy);
  cli.env.CONTROLLER_HOST = proxy.url;
}

const edaWrites = (cli: Cli) =>
  cli
    .writes()
    .flatMap((line) => (/^(?!OPTIONS).*\/eda\//.test(line) ? line.replace(/\/api\/eda\/v1\/|\d+\//g, '') : []));

async function failureOf(cli: Cli, command: string, variables: object) {
  const { code, stdout, stderr } = await cli.run([
    ...command.split(' '),
    cli.write('bad.yml', JSON.stringify(variables)),
  ]);
  expect(code).not.toBe(0);
  return stdout + stderr;
}

test('every kind is created, changed, dumped, pulled, restored and pruned behind a gateway', async () =>
  expectLifeCycle(await platform(), REPOSITORY));

test('and on an EDA server alone', async () => {
  const cli = await platform();
  await behind(cli, ({ line }) => (line.includes('/api/eda/') ? undefined : answer(404, {})));
  await expectLifeCycle(cli, REPOSITORY);
  expect((await cli.run('team --name Ops --organization Default')).stderr).toContain('has no controller service');
  expect((await cli.run('organization --name Default --max-hosts 3')).stderr).toContain('has no max_hosts');
});

test('a running activation is disabled, changed and enabled, as its plan shows', async () => {
  const { cli, estate, running } = await filled();
  Object.assign(running, { log_level: 'debug', rulebook: 'hello.yml' });
  const steps = [
    'update tk react is_enabled=false',
    'update tk react rulebook=hello.yml log_level=debug',
    'update tk react is_enabled=true',
  ];
  expect(linesOf(await sync(cli, 'plan', estate))).toEqual(steps);
  expect(edaWrites(cli)).toEqual([]);
  expect(linesOf(await sync(cli, 'apply', estate))).toEqual(steps);
  expect(edaWrites(cli)).toEqual(['POST activations/disable/', 'PATCH activations/', 'POST activations/enable/']);
  expect(linesOf(await sync(cli, 'plan', estate))).toEqual([]);
});

test('an activation whose edit the server refuses is enabled again', async () => {
  const { cli, estate, running } = await filled();
  Object.assign(running, { event_streams: [{ event_stream: 'tk alerts', source_name: 'none' }] });
  expect(await failureOf(cli, 'apply --yes', estate)).toContain('no source none');
  expect(edaWrites(cli)).toEqual(['POST activations/disable/', 'PATCH activations/', 'POST activations/enable/']);
});

test('a server that cannot edit activations is told so before anything stops', async () => {
  const { cli, estate, running } = await filled();
  await behind(cli, ({ line }) => (/^OPTIONS .*activations/.test(line) ? answer(200, { actions: {} }) : undefined));
  Object.assign(running, { log_level: 'debug' });
  expect(await failureOf(cli, 'apply --yes', estate)).toContain('differs in log_level, but this server cannot edit');
  expect(edaWrites(cli)).toEqual([]);
});

test('the states enabled and disabled, and restart, need only a name', async () => {
  const { cli } = await filled();
  const changed = async (...args: string[]) =>
    (await cli.run(['eda_rulebook_activation', '--name', 'tk react', '--json', ...args])).json.changed;
  expect(await changed('--state', 'disabled')).toBe(true);
  expect(await changed('--state', 'disabled')).toBe(false);
  expect(await changed('--state', 'enabled')).toBe(true);
  expect(await changed('--restart')).toBe(true);
  expect(edaWrites(cli)).toEqual(['disable', 'enable', 'restart'].map((verb) => `POST activations/${verb}/`));
});

test('a missing rulebook fails the plan, unless the same plan syncs its project', async () => {
  const { cli, estate, running } = await filled();
  running.rulebook = 'alerts';
  expect(await failureOf(cli, 'plan', estate)).toContain('"alerts" is not in the project "tk rules"');
  Object.assign(estate.eda_projects[0], { sync: true });
  expect(linesOf(await sync(cli, 'plan', estate))).toContain('run tk rules');
});

test('a sync plans no edit of an activation that names its source by index', async () => {
  const { cli, estate } = await filled();
  Object.assign(estate.eda_projects[0], { sync: true });
  expect(linesOf(await sync(cli, 'plan', estate))).toEqual(['run tk rules']);
});

test('a failed import fails the task, and the next run tries again', async () => {
  const cli = await platform();
  const eda_projects = [{ name: 'Lost', organization: 'Default', url: 'https://git.invalid/rules' }];
  for (const _ of [1, 2]) expect(await failureOf(cli, 'apply --yes', { eda_projects })).toContain('"Lost" failed');
  expect(edaWrites(cli)).toEqual(['POST projects/', 'POST projects/sync/']);
});

test('an import that completes without reading anything is a warning on every run', async () => {
  const cli = await platform();
  const create = ['eda_project', '--name', 'Lost', '--organization', 'Default', '--url', REPOSITORY];
  for (const _ of [1, 2])
    expect((await cli.run([...create, '--scm-branch', 'no-such'])).stderr).toContain('read no rulebook');
  expect((await cli.run([...create, '--scm-branch', 'main'])).stderr).toBe('');
});

test('a replaced token is given to its activation again', async () => {
  const { cli, estate } = await filled();
  Object.assign(estate.eda_controller_tokens[0], { description: 'New' });
  expect(linesOf(await sync(cli, 'apply', estate))).toEqual([
    'delete tk jobs',
    'create tk jobs',
    'update tk react too awx_token=tk jobs',
  ]);
  cli.sandbox.requests.length = 0;
  const eda_controller_tokens = [{ name: 'tk jobs', description: 'Newer' }];
  expect(await failureOf(cli, 'apply --yes', { eda_controller_tokens })).toContain('token: is needed');
  expect(edaWrites(cli)).toEqual([]);
});

test.each([
  ['eda_credentials', 'tk login'],
  ['eda_event_streams', 'tk alerts'],
  ['eda_decision_environments', 'tk image'],
])('a plan refuses to delete one of the %s that an activation uses', async (list, name) => {
  const { cli } = await filled();
  expect(await failureOf(cli, 'plan', { [list]: [{ name, state: 'absent' }] })).toMatch(
    /activation "tk react( too)?" uses it/,
  );
});

test('what an activation gives up is pruned by the same apply', async () => {
  const { cli, estate, running } = await filled();
  const { eda_credentials, eda_event_streams, ...rest } = estate;
  const { eda_credentials: _, event_streams: __, ...plain } = running as Record<string, unknown>;
  const eda_rulebook_activations = [estate.eda_rulebook_activations[0], { ...plain, state: 'enforced' }];
  const less = {
    ...rest,
    eda_rulebook_activations,
    eda_credentials: eda_credentials.slice(0, 1),
    eda_event_streams: [],
  };
  const deleted = linesOf(await sync(cli, 'apply --prune', less)).filter((line) => line.startsWith('delete'));
  expect(deleted.sort()).toEqual(['delete TK LOGIN', 'delete tk alerts', 'delete tk login']);
});

test('an enforced credential empties the inputs that it leaves out, and keeps secrets and defaults', async () => {
  const { cli } = await filled();
  const eda_credentials = ['tk login', 'TK LOGIN'].map((name) => ({ name, state: 'enforced' }));
  expect(linesOf(await sync(cli, 'apply', { eda_credentials }))).toEqual(['update tk login inputs.user=undefined']);
  expect(linesOf(await sync(cli, 'plan', { eda_credentials }))).toEqual([]);
  const { json } = await cli.run(['eda_credential_info', '--name', 'tk login', '--json']);
  expect(json.credentials).toMatchObject([{ inputs: { user: '', word: expect.stringMatching(/./) } }]);
});

test('a dump applies to a fresh platform, where ids differ, and diff then finds nothing', async () => {
  const [{ cli }, fresh] = await Promise.all([filled(), platform()]);
  await sync(fresh, 'apply', { aap_organizations: [{ name: 'Earlier' }] });
  await sync(fresh, 'apply', { aap_organizations: [{ name: 'Earlier', state: 'absent' }] });
  const { stdout: dump } = await cli.run('dump');
  const applied = await fresh.run(['apply', '--yes', fresh.write('dump.yml', dump)], { env: SECRETS });
  expect(applied.code && applied.stderr).toBe(0);
  expect((await fresh.run('dump')).stdout).toBe(dump);
  expect((await cli.run(['plan', '--exact', '--json', cli.write('dump.yml', dump)])).json.changes).toEqual([]);

  const [from, to] = [cli, fresh].map(({ sandbox: { url, username, password } }, index) =>
    cli.write(`${index}.cfg`, `[general]\nhost=${url}\nusername=${username}\npassword=${password}\n`),
  );
  const differences = async () => linesOf((await cli.run(['diff', '--from', from, '--to', to, '--json'])).json);
  expect(await differences()).toEqual([]);
  await fresh.run(['eda_event_stream', '--name', 'tk alerts', '--headers', 'X-Id', '--forward-events']);
  expect(await differences()).toEqual(['update tk alerts additional_data_headers=X-Id']);
});

test("a dump of one organization has its credentials' own types", async () => {
  const { cli } = await filled();
  expect((await cli.run('dump --organization Acme')).stdout).toMatch(/eda_credential_types:\n {2}- name: tk queue/);
  expect((await cli.run('dump --organization Default')).stdout).not.toContain('eda_');
});

test('pull takes changes and new objects into the files', async () => {
  const { cli } = await filled();
  const file = cli.write('site.yml', (await cli.run('dump')).stdout);
  await cli.run(['eda_rulebook_activation', '--name', 'tk react', '--log-level', 'info', '--state', 'disabled']);
  await cli.run('eda_decision_environment --name Other --organization Acme --image-url other');
  expect(await cli.run(['pull', file])).toMatchObject({ code: 0 });
  expect(readFileSync(file, 'utf8')).toMatch(/name: Other.*log_level: info/s);
  expect((await cli.run(['plan', '--exact', '--json', file])).json.changes).toEqual([]);
});

test('a plain AWX is never asked for EDA', async () => {
  const cli = new Cli(await startSandbox());
  open.push(cli);
  expect((await cli.run('dump')).code).toBe(0);
  await sync(cli, 'plan --exact', { controller_organizations: [{ name: 'Default', state: 'absent' }] });
  expect(cli.sandbox.requests.filter(({ path }) => path.includes('eda'))).toEqual([]);
});

test('a saved plan applies, and its undo file takes back edits, a rename and a replaced stream', async () => {
  const { cli } = await filled();
  const before = (await cli.run('dump')).stdout;
  const event_streams = [{ event_stream: 'tk news', source_index: 0 }];
  const changes = {
    eda_decision_environments: [{ name: 'tk image', new_name: 'tk picture' }],
    eda_credentials: [{ name: 'TK LOGIN', inputs: { http_header_key: 'X-Token' } }],
    eda_projects: [{ name: 'tk rules', scm_branch: 'next' }],
    eda_event_streams: [
      { name: 'tk alerts', state: 'absent' },
      { name: 'tk news', organization: 'Acme', credential: 'TK LOGIN' },
    ],
    eda_rulebook_activations: [{ name: 'tk react', event_streams, eda_credentials: [], extra_vars: { level: 3 } }],
  };
  await sync(cli, 'plan --out plan.json', changes);
  expect(await cli.run('apply --plan plan.json --undo-file undo.yml')).toMatchObject({ code: 0 });
  expect(linesOf(await sync(cli, 'plan', changes))).toEqual([]);
  expect((await cli.run('dump')).stdout).toMatch(/X-Token.*next.*tk news.*tk picture.*level: 3/s);
  expect(await cli.run('apply undo.yml --yes')).toMatchObject({ code: 0 });
  expect((await cli.run('dump')).stdout).toBe(before);
});

test('a name is found behind a full page of names that begin with it', async () => {
  const cli = await platform();
  const names = [...Array.from({ length: 25 }, (_, index) => `Image ${index}`), 'Image'];
  const item = (name: string) => ({ name, organization: 'Default', image_url: 'rules' });
  await sync(cli, 'apply', { eda_decision_environments: names.slice(0, -1).map(item) });
  const create = 'eda_decision_environment --name Image --organization Default --image-url rules --json';
  expect([(await cli.run(create)).json.changed, (await cli.run(create)).json.changed]).toEqual([true, false]);
  await cli.run('eda_decision_environment --name Image --state absent');
  await cli.run('eda_decision_environment --name image --state absent');
  const { json } = await cli.run('eda_decision_environment_info --json');
  expect(json.decision_environments.map(({ name }) => name).sort()).toEqual(names.slice(0, -1).sort());
});

test("a playbook for ansible.eda runs with that collection's names, and again without a change", async () => {
  const cli = await platform();
  const playbook = cli.write(
    'site.yml',
    `
- hosts: localhost
  gather_facts: false
  module_defaults:
    group/ansible.eda.eda: {aap_hostname: "${cli.sandbox.url}", aap_username: admin, aap_password: password}
  tasks:
    - ansible.eda.credential: {name: Git, organization_name: Default, credential_type_name: Source Control, inputs: {username: git}}
    - ansible.eda.project: {name: Rules, organization_name: Default, url: "${REPOSITORY}", credential: Git}
    - ansible.eda.decision_environment: {name: Image, organization_name: Default, image_url: rules}
    - ansible.eda.controller_token: {name: Jobs, token: made-up-token}
    - ansible.eda.rulebook_activation:
        name: React
        organization_name: Default
        project_name: Rules
        rulebook_name: hello.yml
        decision_environment_name: Image
        awx_token_name: Jobs
        extra_vars: "level: 2"
      register: made
    - ansible.eda.rulebook_activation_info: {name: React}
      register: found
    - assert: {that: ["found.activations[0].id == made.id", "(found.activations[0].extra_var | from_yaml).level == 2"]}
`,
  );
  cli.env.CONTROLLER_PASSWORD = 'not-the-password';
  expect((await cli.run(['run', playbook])).stdout).toMatch(/ok=7 +changed=5 .*failed=0/);
  expect((await cli.run(['run', playbook])).stdout).toMatch(/ok=7 +changed=0 .*failed=0/);
});

test("EDA's unsupported lists are not applied, and none of the controller's is suggested for them", async () => {
  const eda_credential_input_sources = [{ source_credential: 'a', target_credential: 'b', input_field_name: 'c' }];
  const report = await sync(await platform(), 'plan', { eda_projects: [], eda_credential_input_sources });
  expect(JSON.stringify(report.skips)).toContain('eda_credential_input_sources');
  expect(JSON.stringify(report)).not.toContain('Did you mean');
});

test("an input that is null takes its field's default, and is no change the next time", async () => {
  const cli = await platform();
  const eda_credentials = [
    { name: 'Images', organization: 'Default', credential_type: 'Container Registry', inputs: { host: null } },
  ];
  expect(linesOf(await sync(cli, 'apply', { eda_credentials }))).toHaveLength(1);
  expect(linesOf(await sync(cli, 'plan', { eda_credentials }))).toEqual([]);
});
