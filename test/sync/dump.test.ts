import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from '../../src/index.ts';
import { type Cli, startCli, useCli } from '../support/cli.ts';
import { EVERY_TYPE, fill, SECRET } from '../support/every-type.ts';
import { runnerOn } from '../support/harness.ts';

/** What the first release wrote. Users keep such files, so every later one must read it: never regenerate it. */
const STORED = readFileSync(new URL('../support/every-type.yml', import.meta.url), 'utf8');

const current = useCli();

async function given(tasks, cli: Cli = current()) {
  const runner = runnerOn(cli.sandbox);
  await fill(runner, tasks).finally(() => runner.close());
}

async function dumpOf(cli: Cli = current(), ...flags: string[]) {
  const { code, stdout, stderr } = await cli.run(['dump', ...flags]);
  expect({ code, stderr: stderr.replace(/^Warning: A dump leaves out .*\n/gm, '') }).toEqual({ code: 0, stderr: '' });
  return stdout;
}

const variablesIn = (yaml: string) => [...yaml.matchAll(/!env (\w+)/g)].map(([, name]) => name);
const secretsFor = (yaml: string) =>
  Object.fromEntries(variablesIn(yaml).map((name) => [name, `https://user:another@secret.invalid/${name}`]));

async function expectEmptyPlan(yaml: string, cli: Cli = current()) {
  const { code, stdout, stderr } = await cli.run(['plan', cli.write('dump.yml', yaml), '--detailed-exitcode']);
  expect(stdout + stderr).toMatch(/changed=0 .*failed=0/);
  expect(code).toBe(0);
}

async function rebuilt(yaml: string) {
  const other = await startCli();
  try {
    const { stdout, stderr } = await other.run(['apply', '--yes', other.write('a.yml', yaml)], {
      env: secretsFor(yaml),
    });
    expect(stdout + stderr).toMatch(/failed=0/);
    await expectEmptyPlan(yaml, other);
    return await dumpOf(other);
  } finally {
    await other.close();
  }
}

describe('a server with every type of resource', () => {
  beforeEach(() => given(EVERY_TYPE));

  test('has an empty plan of its dump, with no variable set, and holds no secret in it', async () => {
    const yaml = await dumpOf();
    expect(yaml).not.toContain(SECRET);
    expect(yaml).not.toContain('$encrypted$');
    expect(new Set(variablesIn(yaml)).size).toBe(variablesIn(yaml).length);
    await expectEmptyPlan(yaml);
  });

  test('is rebuilt by its dump, whatever ids the objects get', async () => {
    const yaml = await dumpOf();
    expect(await rebuilt(yaml)).toBe(yaml);
  });

  test('matches a dump that the first release wrote', () => expectEmptyPlan(STORED));

  test('keeps an unmasked secret when a variable beside it changes', async () => {
    const cli = current();
    const edited = cli.write('dump.yml', (await dumpOf()).replace('rack: 1', 'rack: 2'));
    expect((await cli.run(['apply', '--yes', edited])).stdout).toContain('changed=1 ');
    const { json } = await cli.run('get hosts -f variables__contains=rack --json');
    expect(JSON.parse(json[0].variables)).toEqual({ ansible_password: `${SECRET}-host`, rack: 2 });
  });

  test('gives one organization with the users and credential types that it needs', async () => {
    const yaml = await dumpOf(current(), '--organization', 'Dump North');
    expect(yaml).toMatch(/username: dump-ann[\s\S]*name: Dump API[\s\S]*name: Nightly/);
    expect(yaml).not.toMatch(
      /Demo|username: (dump\.ann|admin)|controller_settings|- name: Dump South|role: project_admin/,
    );
    await expectEmptyPlan(yaml);
  });
});

test('a dump that the first release wrote still builds its server', async () => {
  expect(await rebuilt(STORED)).toContain('name: Rollout');
});

test('names the secret that a new object needs, before any write', async () => {
  const cli = current();
  const { HOST_DUMP_NORTH_PRODUCTION_WEB1_ANSIBLE_PASSWORD: _, ...env } = secretsFor(STORED);
  const { code, stdout, stderr } = await cli.run(['apply', '--yes', cli.write('a.yml', STORED)], { env });
  expect(code).not.toBe(0);
  expect(stdout + stderr).toContain('HOST_DUMP_NORTH_PRODUCTION_WEB1_ANSIBLE_PASSWORD is not set');
  expect(cli.writes().filter((line) => !line.startsWith('OPTIONS'))).toEqual([]);
});

test('leaves out defaults and what is built in', async () => {
  await given([
    ['settings', { settings: { MAX_FORKS: 1 } }],
    ['settings', { settings: { MAX_FORKS: 200 } }],
  ]);
  expect(await dumpOf()).not.toMatch(
    /Cleanup|Control Plane|controlplane|_credential_types|_settings|enabled|local_path/,
  );
});

test('leaves out what an inventory source made, and keeps it in groups', async () => {
  const inventory = 'Demo Inventory';
  const source_vars = { sandbox_hosts: { cloud: ['found1'] } };
  await given([
    ['inventory_source', { name: 'Cloud', inventory, source: 'ec2', source_vars }],
    ['inventory_source_update', { name: 'Cloud', inventory, wait: true }],
    ['group', { name: 'mixed', inventory, hosts: ['found1', 'localhost'], children: ['cloud'] }],
  ]);
  const yaml = await dumpOf();
  expect(yaml).not.toMatch(/name: (found1|cloud)/);
  expect(yaml).toContain('hosts:\n      - localhost\n    preserve_existing_hosts: true');
  await expectEmptyPlan(yaml);
});

test('keeps awkward text as it is', async () => {
  const texts = [
    'yes',
    '0644',
    '1e3',
    '~',
    '{% if %}',
    '{# c #}',
    'a\n  {{ b }}\n',
    ' x ',
    '\u001b[31m',
    'a\u202eb',
    '!env X',
    '{  { x }}',
  ];
  const variables = Object.fromEntries([
    ...texts.entries(),
    ['__proto__', { x: 1 }],
    ['{{ key }}', null],
    ['empty', []],
  ]);
  await given([['host', { name: '{{ odd }}', inventory: 'Demo Inventory', variables }]]);
  const yaml = await dumpOf();
  await expectEmptyPlan(yaml);
  expect(await rebuilt(yaml)).toBe(yaml);
});

test('holds personal credentials of one name, and a setting that is an id', async () => {
  const personal = (user) => [
    'credential',
    { name: 'Mine', user, credential_type: 'Machine', inputs: { password: user } },
  ];
  await given([
    ['user', { username: 'ann', password: 'first-Passw0rd' }],
    personal('ann'),
    personal('admin'),
    ['execution_environment', { name: 'Ours', image: 'registry.invalid/ours' }],
  ]);
  const { json } = await current().run('get execution_environments Ours --json');
  await given([['settings', { name: 'DEFAULT_EXECUTION_ENVIRONMENT', value: json.id }]]);
  const yaml = await dumpOf();
  expect(yaml).toMatch(/DEFAULT_EXECUTION_ENVIRONMENT: !lookup/);
  await expectEmptyPlan(yaml);
  expect(await rebuilt(yaml)).toBe(yaml);
});

test('holds the instances that were added, with their peers by name', async () => {
  await given([
    ['settings', { settings: { IS_K8S: true } }],
    ['instance', { hostname: 'hop', node_type: 'hop', listener_port: 27199 }],
    ['instance', { hostname: 'edge', capacity_adjustment: 0.5, peers: ['hop'] }],
  ]);
  const yaml = await dumpOf();
  expect(yaml).toMatch(/hostname: edge\n +capacity_adjustment: 0.5\n +peers:\n +- hop/);
  await expectEmptyPlan(yaml);
});

test('makes no more requests for more templates, hosts and users', async () => {
  const requestsWith = async (from: number, to: number) => {
    for (let index = from; index < to; index++) {
      const [name, inventory] = [`n${index}`, 'Demo Inventory'];
      await given([
        ['user', { username: name, password: 'first-Passw0rd' }],
        ['host', { name, inventory }],
        ['group', { name: `g${index}`, inventory, hosts: [name] }],
        ['job_template', { name, inventory, project: 'Demo Project', playbook: 'hello_world.yml' }],
      ]);
    }
    const before = current().sandbox.requests.length;
    await dumpOf();
    return current().sandbox.requests.length - before;
  };
  const few = await requestsWith(0, 1);
  expect(await requestsWith(1, 8)).toBe(few);
  expect(few).toBeLessThanOrEqual(40);
});

describe('--out', () => {
  test('writes a file for each list, and removes only its own that are out of date', async () => {
    const cli = current();
    await given([['team', { name: 'Ops', organization: 'Default' }]]);
    const mine = cli.write('config/labels.yml', 'controller_labels: []\n');
    expect(await dumpOf(cli, '--out', 'config')).toContain('teams.yml');
    await given([['team', { name: 'Ops', organization: 'Default', state: 'absent' }]]);
    expect((await cli.run('dump --out config')).stderr).toMatch(/^Removed \S+teams.yml/);
    expect(readdirSync(join(cli.dir, 'config'))).not.toContain('teams.yml');
    expect(existsSync(mine)).toBe(true);
    expect((await cli.run('plan config --detailed-exitcode')).code).toBe(0);
  });

  test("writes nothing if it would replace the user's own file", async () => {
    const cli = current();
    cli.write('config/projects.yml', 'controller_projects: []\n');
    expect((await cli.run('dump --out config')).stderr).toContain('projects.yml: was not written by a dump');
    expect(readdirSync(join(cli.dir, 'config'))).toEqual(['projects.yml']);
  });
});

test('suggests the organization that was meant', async () => {
  expect((await current().run('dump --organization Defualt')).stderr).toMatch(/"Defualt" was not found.*Default/);
});

test('the SDK gives the same dump', async () => {
  const { url: host, username, password } = current().sandbox;
  const tower = await connect({ host, username, password, config_file: '/dev/null' });
  const dump = await tower.dump().finally(() => tower.close());
  expect(dump).toEqual({ yaml: await dumpOf(), files: [], removed: [], warnings: [] });
});
