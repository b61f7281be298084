import { cpSync, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { organizationFolder } from '../../src/estate/dump/folders.ts';
import { dump } from '../../src/estate/dump/index.ts';
import { type Cli, startCli, useCli } from '../support/cli.ts';
import { EVERY_TYPE, fill } from '../support/every-type.ts';
import { runnerOn } from '../support/harness.ts';

const cli = useCli();
const SPLIT = 'dump --out config --split-by organization';

async function given(tasks) {
  const runner = runnerOn(cli().sandbox);
  await fill(runner, tasks).finally(() => runner.close());
}

/** The text of each file under the dump's folder. */
function treeOf({ dir }: Cli = cli()): Record<string, string> {
  const top = join(dir, 'config');
  const paths = readdirSync(top, { recursive: true, encoding: 'utf8' }).sort();
  const files = paths.filter((path) => statSync(join(top, path)).isFile());
  return Object.fromEntries(files.map((path) => [path, readFileSync(join(top, path), 'utf8')]));
}

async function split(command = SPLIT, on: Cli = cli()) {
  expect(await on.run(command)).toMatchObject({ code: 0 });
  return treeOf(on);
}

const foldersOf = (tree: object) => [...new Set(Object.keys(tree).map(dirname))].sort();

async function expectClean(...args: string[]) {
  const { code, json } = await cli().run(['plan', ...args, '--exact', '--detailed-exitcode', '--json']);
  expect([code, json.msg, json.changes, json.undeclared]).toEqual([0, undefined, [], []]);
}

test('a dump names each file of an earlier one that it removes', async () => {
  const inFolder = Object.keys(await split()).filter((path) => dirname(path) === 'Default');
  expect(inFolder).toContain('Default/projects.yml');
  const { stderr, json } = await cli().run('dump --out config --json');
  expect(json.removed.toSorted()).toEqual(inFolder.map((path) => join(cli().dir, 'config', path)));
  expect(stderr).toMatch(/Removed \S*config\/Default\/projects.yml/);
});

describe('a server with every type of resource', () => {
  const VIEWER = {
    name: 'Viewer',
    content_type: 'awx.inventory',
    permissions: ['awx.view_inventory', 'awx.change_inventory'],
  };
  const inventories = ['Dump South', 'Dump North'].map((organization) => ({ name: 'Production', organization }));
  beforeEach(() =>
    given([
      ...EVERY_TYPE,
      ['role', { role: 'use', user: 'dump-ann', inventories }],
      ['role_definition', VIEWER],
      ['role_user_assignment', { user: 'dump.ann', role_definition: 'Viewer', objects: inventories }],
    ]),
  );

  test('has folders that plan clean alone and together, and that declare each thing once', async () => {
    const tree = await split();
    expect(foldersOf(tree)).toEqual(['.', 'Default', 'Dump North', 'Dump South']);
    for (const name of foldersOf(tree).slice(1)) await expectClean(`config/${name}`, '--organization', name);
    await expectClean('config');
    const holding = (text: string) => Object.keys(tree).filter((path) => tree[path].includes(text));
    expect(holding('username: dump-ann')).toEqual(['user_accounts.yml']);
    expect(holding('name: Nightly')).toEqual(['Dump North/schedules.yml']);
    expect(holding('input_field_name')).toEqual(['Dump South/credential_input_sources.yml']);
    expect(holding('role_definition: Viewer').map(dirname)).toEqual(['Dump North', 'Dump South']);
    expect(holding('dump-edge')).toContain('roles.yml');
  });

  test('is rebuilt by its folders, and the copy has the same ones', async () => {
    const tree = await split();
    const names = [
      ...Object.values(tree)
        .join()
        .matchAll(/!env (\w+)/g),
    ].map(([, name]) => name);
    const env = Object.fromEntries(names.map((name) => [name, `https://user:another@secret.invalid/${name}`]));
    const other = await startCli();
    try {
      expect(await other.run(['apply', '--yes', join(cli().dir, 'config')], { env })).toMatchObject({ code: 0 });
      expect(await split(SPLIT, other)).toEqual(tree);
      expect((await other.run('dump')).stdout).toBe((await cli().run('dump')).stdout);
    } finally {
      await other.close();
    }
  });

  test('costs no more requests for being split', async () => {
    const { requests } = cli().sandbox;
    const cost = async (command: string) =>
      -requests.length +
      (await cli()
        .run(command)
        .then(() => requests.length));
    expect(await cost(SPLIT)).toBeLessThanOrEqual(await cost('dump'));
  });

  test('with --organization gets only that folder anew, which still plans with the others', async () => {
    const before = await split();
    await given([['team', { name: 'New', organization: 'Dump North' }]]);
    await cli().run([...SPLIT.split(' '), '--organization', 'Dump North']);
    const after = treeOf();
    expect(foldersOf(after)).toEqual(foldersOf(before));
    for (const path of Object.keys(before).filter((one) => dirname(one) !== 'Dump North'))
      expect(after[path]).toBe(before[path]);
    expect(after['Dump North/user_accounts.yml']).toContain('dump-ann');
    await expectClean('config');
    expect(Object.keys(await split())).toEqual(Object.keys(before));
  });
});

describe('folder names', () => {
  const PLAIN = ['Acme Labs', 'Größe', '研究', 'a_b', 'console'];
  const ODD = ['a/b', 'a\\b', '..', '.', '../up', '.git', 'teams.yml', 'x.d', 'end.', '-rf', 'C:', '*?"<>|', '{{ x }}'];
  const TAKEN = ['CON', 'nul', 'Com1', 'LPT²', 'aux.txt', 'group_vars', 'ops', 'Ops', 'OPS', 'é', 'e\u0301', 'ß', 'SS'];
  const LONG = ['𠀀'.repeat(200), `${'𠀀'.repeat(200)}2`, 'two\nlines'];
  const NAMES = [...PLAIN, ...ODD, ...TAKEN, ...LONG, organizationFolder('a/b', [])];

  test('are the names themselves where those are safe, and differ on every file system', () => {
    const folders = NAMES.map((name) => organizationFolder(name, NAMES));
    expect(folders.filter((folder, index) => folder === NAMES[index])).toEqual(PLAIN);
    expect(new Set(folders.map((folder) => folder.normalize('NFD').toUpperCase())).size).toBe(NAMES.length);
    for (const folder of folders) {
      expect(folder).not.toMatch(/[./\\:*?"<>|\n]|^[ -]| $/);
      expect(Buffer.byteLength(folder)).toBeLessThanOrEqual(255);
    }
    // Teams keep their own files in these folders, so a name must not change between releases.
    expect(organizationFolder('a/b', [])).toBe('a_b-c14cddc0');
  });

  test('hold their organizations, and go with them', async () => {
    await split();
    const before = readdirSync(join(cli().dir, 'config'));
    await given(NAMES.map((name) => ['organization', { name }]));
    const expected = ['.', 'Default', ...NAMES.map((name) => organizationFolder(name, NAMES))];
    expect(foldersOf(await split())).toEqual(expected.sort());
    await expectClean('config');
    await given(NAMES.map((name) => ['organization', { name, state: 'absent' }]));
    await split();
    expect(readdirSync(join(cli().dir, 'config'))).toEqual(before);
  });
});

describe('dumping again', () => {
  beforeEach(() =>
    given([
      ['organization', { name: 'Lab' }],
      ['team', { name: 'Ops', organization: 'Lab' }],
    ]),
  );

  test("removes what is stale, also after git changed its line ends, and keeps people's files", async () => {
    const tree = await split();
    cpSync(join(cli().dir, 'config/Lab'), join(cli().dir, 'config/Copy'), { recursive: true });
    await cli().run('dump --organization Lab --out config/own');
    cli().write('config/Lab/teams.yml', `\ufeff${tree['Lab/teams.yml'].replaceAll('\n', '\r\n')}`);
    cli().write('config/Lab/labels.yml', 'controller_labels: []\n');
    cli().write('config/old/hosts.yml', Buffer.from([0xff, 0xfe]));
    await given([['organization', { name: 'Lab', new_name: 'Works' }]]);
    expect(Object.keys(await split()).filter((path) => !['.', 'Default'].includes(dirname(path)))).toEqual([
      'Copy/organizations.yml',
      'Copy/teams.yml',
      'Lab/labels.yml',
      'Works/organizations.yml',
      'Works/teams.yml',
      'old/hosts.yml',
      'own/organizations.yml',
      'own/teams.yml',
    ]);
  });

  test('goes from one layout to the other and back', async () => {
    const plain = await split('dump --out config');
    expect(Object.keys(await split())).not.toContain('teams.yml');
    expect(await split('dump --out config')).toEqual(plain);
  });

  test("never removes other organizations' folders for a dump of one, or for a login that cannot see them", async () => {
    await given([
      ['user', { username: 'lea', password: 'lea-password' }],
      ['role', { role: 'admin', user: 'lea', organization: 'Lab' }],
    ]);
    const tree = await split();
    const env = { CONTROLLER_USERNAME: 'lea', CONTROLLER_PASSWORD: 'lea-password' };
    for (const [command, options, advice] of [
      ['dump --out config --organization Lab', {}, 'add --split-by organization'],
      [SPLIT, { env }, 'This login may just not see its organization'],
    ]) {
      const { code, stderr } = await cli().run(command, options);
      expect([code, stderr]).toEqual([1, expect.stringContaining('Default: belongs to a split dump')]);
      expect(stderr).toContain(advice);
      expect(treeOf()).toEqual(tree);
    }
    expect(await cli().run(`${SPLIT} --organization Lab`, { env })).toMatchObject({ code: 0 });
    expect(foldersOf(treeOf())).toEqual(foldersOf(tree));
  });

  test.each([
    ['Lab/teams.yml', 'teams.yml: was not written by a dump'],
    ['Lab', 'Lab: cannot be made a folder'],
  ])("writes nothing if the user's %s is in the way", async (path, message) => {
    cli().write(`config/${path}`, 'mine');
    expect(await cli().run(SPLIT)).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
    expect(treeOf()).toEqual({ [path]: 'mine' });
  });
});

test('a split without a folder, or by anything else, is refused before any request', async () => {
  expect((await cli().run('dump --split-by organization')).stderr).toContain('Give --out');
  expect((await cli().run('dump --out config --split-by team')).stderr).toMatch(/split.by.*organization/);
  const runner = runnerOn(cli().sandbox);
  const out = join(cli().dir, 'config');
  await expect(dump(runner, { out, split_by: 'team' as never })).rejects.toThrow(/split_by.*organization/);
  await runner.close();
  expect([existsSync(out), cli().sandbox.requests]).toEqual([false, []]);
});
