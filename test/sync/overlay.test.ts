import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { modules } from '../../modules/index.ts';
import { Vault } from '../../src/base/vault.ts';
import { connect, validate } from '../../src/index.ts';
import { checkOptions } from '../../src/params/index.ts';
import { loadConfig } from '../../src/sdk/load.ts';
import { useCli } from '../support/cli.ts';
import { runnerOn } from '../support/harness.ts';
import { linesOf, smallEstate } from './harness.ts';

const cli = useCli();
const list = (name: string, ...items: string[]) =>
  `controller_${name}:\n${items.map((one) => `  - {${one}}\n`).join('')}`;
const short = (text: string) => text.replaceAll(`${cli().dir}/`, '');

/** The decoded options of each entry that these texts give. The first is the base. */
async function optionsOf(...texts: string[]) {
  const [base, ...overlays] = texts.map((text, index) => cli().write(`${index}.yml`, text));
  const runner = runnerOn(cli().sandbox, {}, { modules });
  const reading = { vault: new Vault([], runner.secrets) };
  const { entries, problems } = await loadConfig(runner, [base], reading, (below) => below, { overlays });
  expect(problems).toEqual([]);
  return entries.map(({ module, args }) => checkOptions(module.params, args).args);
}

async function run(command: string, base: string, overlay: string) {
  cli().write('base.yml', base);
  cli().write('live.yml', overlay);
  const result = await cli().run(`${command} base.yml --overlay live.yml --json`);
  return { ...result.json, code: result.code, errors: result.json.failed ? short(result.json.msg).split('\n') : [] };
}

const HOST = 'name: web, inventory: Main';
const LOGIN = 'name: C, credential_type: Machine';

describe('merging gives what one would have written by hand', () => {
  test.each([
    [
      'a key wins',
      'templates',
      'name: T, job_type: check, limit: a, forks: 2',
      'name: T, limit: b',
      ['name: T, job_type: check, limit: b, forks: 2'],
    ],
    [
      'under any spelling',
      'user_accounts',
      'user: a, superuser: true, firstname: A',
      'username: a, is_superuser: false, first_name: B',
      ['user: a, superuser: false, firstname: B'],
    ],
    [
      'maps by key',
      'hosts',
      `${HOST}, variables: {a: 1, db: {h: x, p: 1}, l: [1, 2]}`,
      'name: web, variables: {db: {h: y}, l: [3], n: null}',
      [`${HOST}, variables: {a: 1, db: {h: y, p: 1}, l: [3], n: null}`],
    ],
    [
      'maps as text',
      'hosts',
      `${HOST}, variables: "a: 1"`,
      `name: web, variables: '{"b": 2}'`,
      [`${HOST}, variables: {a: 1, b: 2}`],
    ],
    [
      'a blank map',
      'hosts',
      `${HOST}, variables: {a: 1}`,
      'name: web, variables: null',
      [`${HOST}, variables: {a: 1}`],
    ],
    ['omit', 'hosts', `${HOST}, description: a`, 'name: web, description: "{{ omit }}"', [`${HOST}, description: a`]],
    [
      'secrets',
      'credentials',
      `${LOGIN}, inputs: {username: u, password: !env A }`,
      'name: C, inputs: {password: !env B }',
      [`${LOGIN}, inputs: {username: u, password: !env B }`],
    ],
    [
      'references',
      'templates',
      'name: T, labels: [a, b], inventory: {name: A, organization: X}',
      'name: T, labels: [c], inventory: B',
      ['name: T, labels: [c], inventory: B'],
    ],
    ['no survey', 'templates', 'name: T, survey: {spec: []}', 'name: T, survey_spec: {}', ['name: T, survey: {}']],
    [
      'unset',
      'hosts',
      `${HOST}, enabled: false, variables: {a.b: 1, c: {d: 1, e: 2}}`,
      'name: web, unset: [enabled, variables.a.b, variables.c.d]',
      [`${HOST}, variables: {c: {e: 2}}`],
    ],
    [
      'a whole map',
      'hosts',
      `${HOST}, variables: !file a `,
      'name: web, unset: variables, variables: {b: 2}',
      [`${HOST}, variables: {b: 2}`],
    ],
    [
      'tags',
      'workflows',
      'name: W, limit: !unsafe "", job_tags: !unsafe ""',
      'name: W, scm_branch: !unsafe "", job_tags: ""',
      ['name: W, limit: !unsafe "", scm_branch: !unsafe ""'],
    ],
    [
      'braces',
      'hosts',
      `${HOST}, variables: {a: !unsafe "{  { a", b: "{  { b"}`,
      'name: web, variables: {c: !unsafe "{  { c"}',
      [`${HOST}, variables: {a: !unsafe "{  { a", b: "{  { b", c: !unsafe "{  { c"}`],
    ],
    [
      'the fuller key',
      'hosts',
      'name: web, inventory: {name: Main, organization: A}',
      `${HOST}, enabled: false`,
      ['name: web, inventory: {name: Main, organization: A}, enabled: false'],
    ],
    [
      'a base without organization',
      'templates',
      'name: T, project: P',
      'name: T, organization: A',
      ['name: T, project: P, organization: A'],
    ],
    [
      'a new name',
      'teams',
      'name: Old, new_name: New, organization: A',
      'name: New, description: x',
      ['name: Old, new_name: New, organization: A, description: x'],
    ],
    [
      'another organization',
      'teams',
      'name: T, organization: A',
      'name: T, organization: B',
      ['name: T, organization: A', 'name: T, organization: B'],
    ],
    [
      'another owner',
      'credentials',
      `${LOGIN}, user: ann`,
      `${LOGIN}, organization: A`,
      [`${LOGIN}, user: ann`, `${LOGIN}, organization: A`],
    ],
    [
      "a holder's organization",
      'inventory_sources',
      'name: S, inventory: {name: M, organization: A}',
      'name: S, inventory: M, organization: B',
      ['name: S, inventory: {name: M, organization: A}', 'name: S, inventory: M, organization: B'],
    ],
    [
      'an export',
      'templates',
      'name: T, natural_key: {name: T, organization: {name: A}}, related: {labels: [{name: a}]}',
      'name: T, organization: A, unset: labels, forks: 1',
      ['name: T, organization: {name: A}, forks: 1'],
    ],
    [
      'settings',
      'settings',
      'settings: {A: 1, B: {x: 1}, D: 1}',
      'settings: {B: {y: 2}, C: 3}, unset: settings.D',
      ['settings: {A: 1, B: {x: 1, y: 2}, C: 3}'],
    ],
    [
      'one setting',
      'settings',
      'name: A, value: 1',
      'settings: {A: 2, B: 3}',
      ['settings: {A: 2}', 'settings: {B: 3}'],
    ],
    [
      'a grant',
      'roles',
      'teams: [a, b], project: P, roles: [use, read]',
      'team: a, projects: [P], role: use, state: absent',
      [
        'teams: [b], project: P, role: use',
        'teams: [a], project: P, role: read',
        'teams: [b], project: P, role: read',
        'team: a, projects: [P], role: use, state: absent',
      ],
    ],
    [
      'an assignment',
      'role_user_assignments',
      'user: a, role_definition: R, objects: [x, y]',
      'user: a, role_definition: R, object: x, state: absent',
      ['user: a, role_definition: R, objects: [y]', 'user: a, role_definition: R, object: x, state: absent'],
    ],
    [
      'a grant whose organization is spelt another way',
      'roles',
      'users: [a, b], role: use, projects: [{name: P, organization: Acme}]',
      'user: a, role: use, project: P, lookup_organization: Acme, state: absent',
      [
        'users: [b], role: use, projects: [{name: P, organization: Acme}]',
        'user: a, role: use, project: P, lookup_organization: Acme, state: absent',
      ],
    ],
    ...[
      ['roles', 'user: a, role: use, project: P', 'users: [], role: use, project: P, state: absent'],
      ['roles', 'user: a, role: use, project: P', 'user: a, role: use, projects: [], state: absent'],
      ['roles', 'user: a, role: use, project: P, state: absent', 'users: [], role: use, project: P'],
      ['role_user_assignments', 'user: a, role_definition: R, object: x', 'user: a, role_definition: R, state: absent'],
    ].map(([name, base, overlay]) => [
      `no other grant is touched by {${overlay}}`,
      name,
      base,
      overlay,
      [base, overlay],
    ]),
    ['launches', 'launch_jobs', 'name: T', 'name: T, limit: a', ['name: T', 'name: T, limit: a']],
  ])('%s', async (_, name, base, overlay, expected) => {
    expect(await optionsOf(list(name, base), list(name, overlay))).toEqual(await optionsOf(list(name, ...expected)));
  });

  const simple = (nodes: string) => list('workflows', `name: W, simplified_workflow_nodes: [${nodes}]`);
  const full = (nodes: string) => list('workflows', `name: W, schema: [${nodes}]`);
  const FIRST = 'identifier: a, unified_job_template: T, all_parents_must_converge: true';
  test.each([
    [
      simple(`{${FIRST}, success_nodes: [b], failure_nodes: [c]}`),
      simple('{identifier: a, success_nodes: []}, {identifier: d}'),
      simple(`{${FIRST}, failure_nodes: [c]}, {identifier: d}`),
    ],
    [
      simple(`{${FIRST}, labels: [x], limit: !unsafe ""}`),
      full('{identifier: a, related: {labels: [y]}}'),
      simple(`{${FIRST}, labels: [y], limit: !unsafe ""}`),
    ],
    [
      full(`{${FIRST}, related: {always_nodes: [b], labels: [x]}}`),
      simple('{identifier: a, limit: [p, q], success_nodes: [c], unset: labels}'),
      full(`{${FIRST}, limit: "p,q", related: {always_nodes: [b], success_nodes: [c]}}`),
    ],
    [
      simple('{identifier: a, approval_node: {name: Go, timeout: 1}}'),
      simple('{identifier: a, approval_node: {timeout: 9}}'),
      simple('{identifier: a, approval_node: {name: Go, timeout: 9}}'),
    ],
    [
      simple('{identifier: a, approval_node: {name: Go}}'),
      simple('{identifier: a, unified_job_template: T}'),
      simple('{identifier: a, unified_job_template: T}'),
    ],
    [list('workflows', 'name: W'), full(''), list('workflows', 'name: W')],
  ])('nodes %#', async (base, overlay, expected) => {
    expect(await optionsOf(base, overlay)).toEqual(await optionsOf(expected));
  });

  test('a host among bulk hosts, and every copy of an item', async () => {
    const base = list('bulk_hosts', 'inventory: Main, hosts: [web, db]') + list('hosts', HOST);
    expect(await optionsOf(base, list('hosts', 'name: web, enabled: false'))).toEqual(
      await optionsOf(list('hosts', `${HOST}, enabled: false`, 'name: db, inventory: Main')),
    );
  });

  test('a later overlay wins, also over what an earlier one added', async () => {
    const overlays = [
      list('hosts', `${HOST}, description: a, enabled: false`),
      list('hosts', 'name: web, description: b'),
    ];
    expect(await optionsOf('controller_hosts: []', ...overlays)).toEqual(
      await optionsOf(list('hosts', `${HOST}, description: b, enabled: false`)),
    );
  });
});

const OPS = 'name: Ops, organization: Default';

test("an overlay's variables win over the files, and -e over all", async () => {
  const base = `a: base\nb: base\nc: base\n${list('teams', `${OPS}, description: "{{ a }} {{ b }} {{ c }}"`)}`;
  const { changes } = await run('plan -e c=flag', base, 'b: live\nc: live\n');
  expect(changes[0].fields).toContainEqual(expect.objectContaining({ after: 'base live flag' }));
  const replaced = await run(
    'plan -e {"controller_teams":[]}',
    base,
    list('teams', 'name: Live, organization: Default'),
  );
  expect(replaced.changes).toEqual([]);
});

test('an overlay deletes an object, a node and a grant', async () => {
  const base = JSON.stringify(smallEstate());
  expect((await run('apply --yes', base, '{}')).code).toBe(0);
  const nodes = '[{identifier: run, state: absent}, {identifier: ask, success_nodes: []}]';
  const overlay =
    list('schedules', 'name: Nightly, state: absent') +
    list('workflows', `name: Acme rollout, simplified_workflow_nodes: ${nodes}`) +
    list('roles', 'team: Acme ops, job_template: Acme deploy, role: execute, state: absent');
  const done = await run('apply --yes', base, overlay);
  expect(linesOf(done).filter((line) => !line.includes('success_nodes'))).toEqual([
    expect.stringMatching(/^delete workflow_job_template_node run/),
    'delete schedule Nightly',
    expect.stringMatching(/^disassociate team Acme ops roles execute/),
  ]);
  expect((await run('plan', base, overlay)).changes).toEqual([]);
});

describe.each(['validate', 'plan'])('%s names the file and line', (command) => {
  test('at which each key stands', async () => {
    const base = `controller_workflows:
  - name: W
    organization: Default
    allow_simultaneous: maybe
    ask_limit_on_launch: overridden
    simplified_workflow_nodes:
      - identifier: a
        forks: many
      - identifier: b
        forks: 1
`;
    const overlay = `controller_workflows:
  - name: W
    ask_limit_on_launch: true
    descripton: x
    unset: [limt]
    schema:
      - identifier: b
        forks: few
      - identifier: a
        verbosity: 1
`;
    expect((await run(command, base, overlay)).errors.map((line) => line.split(': ', 2).join(' '))).toEqual([
      'base.yml:4 controller_workflows[0].allow_simultaneous',
      'base.yml:8 controller_workflows[0].simplified_workflow_nodes[0].forks',
      'live.yml:4 controller_workflows[0].descripton',
      'live.yml:5 controller_workflows[0].unset[0]',
      'live.yml:8 controller_workflows[0].schema[0].forks',
    ]);
  });

  const INVENTORY = 'name: Demo Inventory, organization: Default';
  test.each([
    [
      list('organizations', 'name: B') + list('teams', OPS, 'name: Ops, organization: B'),
      list('teams', 'name: Ops'),
      'live.yml:2: controller_teams[0]: fits several items: base.yml:4, base.yml:5. Say which it means, by its organization.',
    ],
    [
      list('teams', OPS),
      list('teams', 'name: Ops, description: a', 'name: Ops, description: b'),
      'live.yml:3: controller_teams[1]: this overlay declares the item twice: also at live.yml:2.',
    ],
    [list('teams', OPS), list('teams', 'name: Opps'), 'live.yml:2: controller_teams[0].organization: is required.'],
    [
      list('inventories', `${INVENTORY}, variables: !env V `),
      list('inventories', `${INVENTORY}, variables: {a: 1}`),
      'live.yml:2: controller_inventories[0].variables: cannot be merged, because one side comes from !env. To replace it, add unset: [variables].',
    ],
    [
      list('inventories', `${INVENTORY}, variables: [1]`),
      list('inventories', `${INVENTORY}, unset: [description]`),
      'live.yml:2: controller_inventories[0].unset[0]: there is no "description" to unset.',
    ],
    [
      list('inventories', INVENTORY) + list('hosts', 'name: a, inventory: Demo Inventory'),
      list('inventories', `${INVENTORY}, state: absent`),
      'base.yml:4: controller_hosts[0]*, which live.yml:2 deletes.',
    ],
  ])('of mistake %#', async (base, overlay, message) => {
    const [start, end = ''] = message.split('*');
    const { errors } = await run(command, base, overlay);
    expect(errors.filter((line) => line.startsWith(start) && line.endsWith(end))).toHaveLength(1);
  });
});

test('a missing object is told at the overlay that names it', async () => {
  const base = list('templates', 'name: Demo Job Template, credentials: [Demo Credential], inventory: Demo Inventory');
  expect((await run('plan', base, list('templates', 'name: Demo Job Template, credentials: [Gone]'))).errors).toEqual([
    'live.yml:2: controller_templates[0].credentials[0]: The credential "Gone" was not found.',
  ]);
});

test('validate does not ask an overlay for what an item that it cannot see may have', async () => {
  const base = `controller_teams: "{{ query('awx.awx.controller_api', 'teams') }}"`;
  expect((await run('validate', base, list('teams', 'name: Ops, unset: description'))).errors).toEqual([]);
});

describe('prune', () => {
  const BASE = list('organizations', 'name: Default') + list('teams', OPS);
  const deleted = ({ changes }) => changes.filter(({ action }) => action === 'delete').map(({ name }) => name);
  beforeEach(async () => {
    const more = list('teams', OPS, 'name: Stray, organization: Default', 'name: Theirs, organization: Lab');
    const flow = list('workflows', 'name: W, organization: Default, schema: [{identifier: a}, {identifier: b}]');
    await run('apply --yes', list('organizations', 'name: Lab') + more + flow, '{}');
  });

  test.each([
    ['{}', ['Stray'], undefined],
    ['controller_teams: []', ['Stray'], undefined],
    [list('teams', 'name: Stray, organization: Default'), [], undefined],
    ['', [], 'live.yml: is empty'],
    ['controller_teams:', [], 'live.yml:1: controller_teams: has no value'],
    ['controller_taems: [{name: Stray}]', [], 'is not a list that towerkit applies'],
    [
      'controller_templates: []',
      ['Stray'],
      'live.yml:1: controller_templates: is not pruned, because only an overlay gives it',
    ],
    [list('organizations', 'name: Lab'), ['Stray'], 'nothing in the organization "Lab" is pruned'],
  ])('with the overlay %j', async (overlay, names, why) => {
    const plan = await run('plan --prune', BASE, overlay);
    expect(deleted(plan)).toEqual(names);
    expect(plan.unchecked.length > 0).toBe(Boolean(why));
    for (const { msg } of plan.unchecked) expect(short(msg)).toContain(why);
  });

  test('leaves the nodes of a workflow whose base lists none', async () => {
    const overlay = list('workflows', 'name: W, schema: [{identifier: a}]');
    const base = (more: string) => BASE + list('workflows', `name: W, organization: Default${more}`);
    const plan = await run('plan --prune', base(''), overlay);
    expect([deleted(plan), plan.unchecked.length]).toEqual([['Stray'], 1]);
    expect(deleted(await run('plan --prune', base(', schema: []'), overlay))).toEqual(['Stray', 'b']);
  });

  test('an exact plan takes the base and the overlay together as the whole truth', async () => {
    expect(deleted(await run('plan --exact', BASE, list('organizations', 'name: Lab')))).toContain('Theirs');
  });
});

describe('paths', () => {
  const launch = list('launch_jobs', 'name: Demo Job Template');

  test.each(['config --overlay config/live', 'config --overlay link --overlay config/live/a,b.yml'])(
    'an overlay inside the base is read once: %s',
    async (paths) => {
      cli().write('config/teams.yml', list('teams', OPS));
      cli().write('config/live/a,b.yml', list('teams', 'name: Ops, description: Live') + launch);
      symlinkSync('config/live', join(cli().dir, 'link'));
      expect((await cli().run(`plan ${paths} --json`)).json.objects).toMatchObject({ create: 1, run: 1 });
    },
  );

  test.each([
    ['', 'overlay'],
    ['gone.yml', 'gone.yml: cannot be read'],
    ['config', 'cannot be an overlay, because it holds the base'],
  ])('the overlay %j is refused', async (overlay, message) => {
    cli().write('config/teams.yml', list('teams', OPS));
    const { code, stderr } = await cli().run(['apply', 'config/teams.yml', '--yes', '--overlay', overlay]);
    expect([code, stderr, cli().writes()]).toEqual([1, expect.stringContaining(message), []]);
  });
});

test('a saved plan records its overlays, in a format that a release without them refuses', async () => {
  await run('plan --out plan.json', list('teams', OPS), list('teams', 'name: Ops, description: Live'));
  const saved = JSON.parse(readFileSync(join(cli().dir, 'plan.json'), 'utf8'));
  expect(saved).toMatchObject({ towerkit_plan: 2, paths: ['base.yml'], overlays: ['live.yml'] });
  cli().write('other.yml', list('teams', 'name: Ops, description: Other'));
  expect((await cli().run('apply --plan plan.json --overlay other.yml')).stderr).toContain('out of date');
  expect((await cli().run('apply --plan plan.json')).code).toBe(0);
  expect((await cli().run('dump')).stdout).toContain('description: Live');
});

test('the SDK lays an overlay over variables that are given in code', async () => {
  const { env, dir: cwd } = cli();
  cli().write('live.yml', `word: Live\n${list('teams', 'name: Ops, description: "{{ word }}"')}`);
  const source = { word: 'Base', controller_teams: [{ name: 'Ops', organization: 'Default' }] };
  expect(await validate(source, { overlay: 'live.yml', cwd })).toMatchObject({ valid: true, items: 1 });
  const tower = await connect({ env, cwd });
  await tower.apply(source, { overlay: ['live.yml'] });
  expect((await tower.dump()).yaml).toContain('description: Live');
  expect((await tower.plan(source, { overlay: 'live.yml' })).changed).toBe(false);
  await expect(tower.plan(source, { overlay: source as never })).rejects.toThrow('overlay: must be a path');
  await tower.close();
});

test.each([
  ['# nothing yet\n', 'An overlay is empty'],
  [`teams: [{${OPS}, description: live}]\n`, 'teams: is not applied'],
])('an overlay that has no effect gets a warning: %j', async (overlay, warning) => {
  const { warnings } = await run('plan', list('teams', OPS), overlay);
  expect(warnings).toEqual([expect.stringContaining(warning)]);
});
