import { modules } from '../../modules/index.ts';
import { Vault } from '../../src/base/vault.ts';
import { loadConfig } from '../../src/sdk/load.ts';
import { useCli } from '../support/cli.ts';
import { runnerOn } from '../support/harness.ts';

const cli = useCli();

/** Validates two folders that hold one item each. */
async function twice(list: string, first: string, second: string): Promise<string[]> {
  cli().write('a/x.yml', `controller_${list}:\n  - {${first}}\n`);
  cli().write('b/x.yml', `word: Ops\ntower_${list}:\n  - {${second}}\n`);
  return (await cli().run('validate a b --json')).json.problems.map(({ message }) => message);
}

const [TEAM, TEMPLATE] = ['name: Ops, organization: Acme', 'name: T, organization: Acme'];
const SOURCE = 'name: S, inventory: Main';
const login = (key: string) => `name: C, organization: Acme, credential_type: Machine, inputs: {password: ${key}}`;

test.each([
  ['key order and templates', 'teams', TEAM, 'organization: {name: Acme}, name: "{{ word }}", state: present'],
  ['aliases', 'user_accounts', 'user: a, superuser: yes', 'username: a, is_superuser: "true"'],
  ['variables as text', 'hosts', `${SOURCE}, variables: {a: 1, b: 2}`, `${SOURCE}, variables: '{"b": 2, "a": 1}'`],
  ['the order of a set', 'templates', `${TEMPLATE}, credentials: [a, b]`, `${TEMPLATE}, credentials: [b, {name: a}]`],
  ['a whole key', 'templates', `${TEMPLATE}, project: P`, `${TEMPLATE}, project: {name: P, organization: Acme}`],
  ['one file by two paths', 'credentials', login('!file key'), login('!file ../a/key')],
  [
    'the form of nodes',
    'workflows',
    `${TEMPLATE}, simplified_workflow_nodes: [{identifier: a, limit: [x, y]}]`,
    `${TEMPLATE}, schema: [{identifier: a, limit: "x,y", all_parents_must_converge: false, related: {}}]`,
  ],
])('declarations that differ only in %s are one', async (_, list, first, second) => {
  expect(await twice(list, first, second)).toEqual([]);
});

test.each([
  ['a value', 'teams', TEAM, `${TEAM}, description: x`],
  ['the state', 'teams', TEAM, `${TEAM}, state: enforced`],
  ['an empty value', 'templates', TEMPLATE, `${TEMPLATE}, credentials: []`],
  ['a guard', 'teams', TEAM, `${TEAM}, prevent_destroy: true`],
  ['an ordered list', 'templates', `${TEMPLATE}, instance_groups: [a, b]`, `${TEMPLATE}, instance_groups: [b, a]`],
  ['an organization', 'templates', `${TEMPLATE}, project: P`, `${TEMPLATE}, project: {name: P, organization: B}`],
  ['a variable of the environment', 'credentials', login('!env A'), login('!env B')],
  ["each folder's own file", 'credentials', login('!file key'), login('!file key')],
  ['a sync', 'inventory_sources', SOURCE, `${SOURCE}, wait: true`],
])('declarations that differ in %s are a mistake', async (_, list, first, second) => {
  expect(await twice(list, first, second)).toEqual([expect.stringContaining('is declared twice')]);
});

test('the object is made once, and every launch runs', async () => {
  const text = `controller_teams: [{name: Ops, organization: Default}]
controller_launch_jobs: [{name: Demo Job Template}]`;
  const paths = ['a.yml', 'b.yml', 'c.yml'].map((name) => cli().write(name, text));
  expect((await cli().run(['apply', ...paths, '--yes', '--json'])).json.objects).toMatchObject({ create: 1, run: 3 });

  const runner = runnerOn(cli().sandbox, {}, { modules });
  const { entries } = await loadConfig(runner, paths, { vault: new Vault([], runner.secrets) }, (below) => below);
  const teams = entries.filter(({ kind }) => kind === 'team');
  expect(teams.map((entry) => [entry, ...entry.repeats].map(({ location }) => location.file))).toEqual([paths]);
});
