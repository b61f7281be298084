import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { modules } from '../../modules/index.ts';
import { whoCan } from '../../src/estate/questions/who-can.ts';
import { diffOn } from '../../src/sdk/diff.ts';
import { pullOn } from '../../src/sdk/pull.ts';
import { platformOf, populated, VERSIONS } from '../support/platform.ts';
import { linesOf, smallEstate } from './harness.ts';

const MEMBER = { user: 'bob', target_team: 'Ops', role: 'member' };
const ACME = {
  controller_organizations: [{ name: 'Acme' }],
  controller_teams: [{ name: 'Ops', organization: 'Acme' }],
};

describe.each(VERSIONS)('AAP %s', (version) => {
  test('an estate is applied with late pushes, plans clean, and is dumped with its memberships once', async () => {
    const { sandbox, apply, plan, dumped, assigned } = await platformOf(version);
    sandbox.platform.pushDelay = 3;
    await apply(smallEstate());
    expect(await assigned()).toEqual(['Acme-ann: Organization Member Acme']);
    expect(linesOf(await plan(smallEstate(), { prune: true }))).toEqual([]);
    const lists = await dumped();
    expect(lists.controller_roles).toContainEqual({ role: 'member', users: ['Acme-ann'], organizations: ['Acme'] });
    expect([lists.controller_role_user_assignments, lists.gateway_role_user_assignments]).toEqual([
      undefined,
      undefined,
    ]);
  });

  test('a membership that was made at the gateway is seen, pruned and revoked', async () => {
    const { assign, assigned, plan, apply, run, using, bob, ops } = await populated(version);
    await assign('Team Member', bob, ops);
    expect(await run('role', MEMBER)).toMatchObject({ changed: false });
    expect((await using((runner) => whoCan(runner, 'member', 'team', 'Ops'))).users).toMatchObject([
      { username: 'admin' },
      { username: 'bob' },
    ]);
    const files = { ...ACME, controller_user_accounts: [{ user: 'bob' }] };
    expect(linesOf(await plan({ ...files, controller_roles: [MEMBER] }, { prune: true }))).toEqual([]);
    expect(linesOf(await apply({ ...files, controller_roles: [] }, { prune: true }))).toHaveLength(1);
    expect(await assigned()).toEqual([]);
    await assign('Team Member', bob, ops);
    for (const changed of [true, false])
      expect(await run('role', { ...MEMBER, state: 'absent' })).toMatchObject({ changed });
    expect(await assigned()).toEqual([]);
  });

  test("the controller's out-of-date copy of a membership does not count", async () => {
    const { sandbox, api, assign, assigned, run, using, bob, ops } = await populated(version);
    const { id } = await assign('Team Member', bob, ops);
    await api('controller:me', undefined, 'bob:secret');
    sandbox.platform.pushDelay = Infinity;
    await api(`DELETE gateway:role_user_assignments/${id}`);
    expect((await using((runner) => whoCan(runner, 'member', 'team', 'Ops'))).users).toMatchObject([
      { username: 'admin' },
    ]);
    expect(await run('role', MEMBER)).toMatchObject({ changed: true });
    expect(await assigned()).toEqual(['bob: Team Member Ops']);
  });

  test("the controller's assignment module writes memberships to the gateway", async () => {
    const { run, assigned } = await populated(version);
    const args = { user: 'bob', role_definition: 'Team Admin', object: 'Ops' };
    for (const changed of [true, false]) expect(await run('role_user_assignment', args)).toMatchObject({ changed });
    expect(await assigned()).toEqual(['bob: Team Admin Ops']);
    for (const changed of [true, false])
      expect(await run('role_user_assignment', { ...args, state: 'absent' })).toMatchObject({ changed });
    expect(await assigned()).toEqual([]);
  });

  test('is_superuser is given once, and is taken away in both services', async () => {
    const { api, run, bob } = await populated(version);
    for (const is_superuser of [true, false]) {
      for (const changed of [true, false])
        expect(await run('user', { username: 'bob', is_superuser })).toMatchObject({ changed });
      const [me] = (await api('controller:me', undefined, 'bob:secret')).results;
      expect([me.is_superuser, (await api(`gateway:users/${bob.id}`)).is_superuser]).toEqual([
        is_superuser,
        is_superuser,
      ]);
    }
  });

  test('a rerun after a lost push changes nothing, and the rest follows once the controller has caught up', async () => {
    const { sandbox, apply, plan, assigned, warnings } = await platformOf(version);
    sandbox.platform.pushDelay = Infinity;
    const files = { ...ACME, controller_user_accounts: [{ user: 'bob' }], controller_roles: [MEMBER] };
    await apply(files);
    expect(warnings).toContainEqual(expect.stringMatching(/"Acme" is made at the gateway, but has not reached/));
    expect([await assigned(), linesOf(await plan(files, { prune: true }))]).toEqual([['bob: Team Member Ops'], []]);
    const more = { ...files, controller_inventories: [{ name: 'Servers', organization: 'Acme' }] };
    await expect(apply(more)).rejects.toThrow(
      /organization "Acme" is at the gateway, but has not reached the controller/,
    );
    sandbox.platform.sync();
    expect(linesOf(await apply(more))).toEqual(['create inventory Servers']);
  });

  test('after a lost rename or deletion the gateway says what there is', async () => {
    const { sandbox, run, warnings } = await populated(version);
    sandbox.platform.pushDelay = Infinity;
    const tasks = [
      ['team', { name: 'Ops', new_name: 'Dev', organization: 'Acme' }],
      ['user', { username: 'bob', state: 'absent' }],
    ] as const;
    for (const [name, args] of tasks)
      for (const changed of [true, false]) expect(await run(name, args)).toMatchObject({ changed });
    expect(warnings).toContainEqual(expect.stringMatching(/user "bob" counts as deleted/));
  });
});

test('on 2.5 a right that only the controller still grants is found, whichever way it is to go', async () => {
  for (const is_superuser of [true, false]) {
    const { api, run, bob } = await populated('2.5');
    await api('PATCH controller:users/2', { is_superuser: true });
    expect(await run('user', { username: 'bob', is_superuser })).toMatchObject({ changed: true });
    const rows = [await api(`gateway:users/${bob.id}`), await api('controller:users/2')];
    expect(rows.map((row) => row.is_superuser)).toEqual([is_superuser, is_superuser]);
  }
});

test("on 2.5 a revocation also ends the controller's own membership", async () => {
  const { api, run, assign, assigned, bob, ops } = await populated('2.5');
  await Promise.all([api('POST controller:teams/1/users', { id: 2 }), assign('Team Member', bob, ops)]);
  expect(await run('role', { ...MEMBER, state: 'absent' })).toMatchObject({ changed: true });
  expect([await assigned(), (await api('controller:teams', undefined, 'bob:secret')).count]).toEqual([[], 0]);
});

test("an organization's admin manages its teams' members", async () => {
  const { api, assign, assigned, using, bob, acme } = await populated('2.5');
  await Promise.all([assign('Organization Admin', bob, acme), api('POST gateway:users', { username: 'eve' })]);
  const asBob = (args) =>
    using((runner) => runner.run(modules.role, { ...MEMBER, user: 'eve', ...args }), {
      username: 'bob',
      password: 'secret',
    });
  for (const changed of [true, false]) expect(await asBob({})).toMatchObject({ changed });
  expect(await asBob({ state: 'absent' })).toMatchObject({ changed: true });
  expect(await assigned()).toEqual(['bob: Organization Admin Acme']);
});

test('the requests to the gateway do not grow with the number of users', async () => {
  const { sandbox, api, assign, plan, dumped, ops } = await populated('2.5');
  const users = [];
  const costWith = async (count: number) => {
    while (users.length < count) {
      users.push(`user${users.length}`);
      await assign('Team Member', await api('POST gateway:users', { username: users.at(-1) }), ops);
    }
    const from = sandbox.requests.length;
    const files = {
      ...ACME,
      controller_user_accounts: users.map((user) => ({ user })),
      controller_roles: [{ users, target_team: 'Ops', role: 'member' }],
    };
    expect(linesOf(await plan(files, { prune: true }))).toEqual([]);
    await dumped();
    return sandbox.requests.slice(from).filter(({ path }) => path.startsWith('/api/gateway/')).length;
  };
  const few = await costWith(10);
  expect(await costWith(40)).toBeLessThanOrEqual(few + 4);
});

test('diff and pull show what only the gateway knows', async () => {
  const [before, after] = await Promise.all([populated('2.5'), populated('2.5')]);
  await after.assign('Team Member', after.bob, after.ops);
  after.sandbox.platform.pushDelay = Infinity;
  await after.api(`PATCH gateway:teams/${after.ops.id}`, { description: 'On call' });
  await after.api(`PATCH gateway:users/${after.bob.id}`, { is_superuser: true });
  const found = await before.using((first) => after.using((second) => diffOn(first, second, {})));
  expect(linesOf(found).sort()).toEqual([
    'update team Ops description',
    'update user bob is_superuser',
    'update user bob roles',
  ]);

  const folder = mkdtempSync(join(tmpdir(), 'towerkit-'));
  const file = join(folder, 'acme.yml');
  writeFileSync(file, 'aap_organizations:\n  - name: Acme\naap_teams:\n  - name: Ops\n    organization: Acme\n');
  try {
    await after.using((runner) => pullOn(runner, file, { organization: 'Acme' }));
    expect(readFileSync(file, 'utf8')).toMatch(/description: On call.*role: member.*bob/s);
    expect(linesOf(await after.plan(file, { exact: true, organization: 'Acme' }))).toEqual([]);
  } finally {
    rmSync(folder, { recursive: true });
  }
});
