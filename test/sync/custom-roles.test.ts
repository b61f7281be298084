import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { load } from 'js-yaml';
import { modules } from '../../modules/index.ts';
import { dump } from '../../src/estate/dump/index.ts';
import { runnerOn } from '../support/harness.ts';
import { startScriptedProxy } from '../support/scripted-proxy.ts';
import { assignmentsOn, customRoles } from './custom-roles.ts';
import { linesOf, openSync, syncOn, useSync } from './harness.ts';

const sync = useSync();
const FILES = customRoles('A');
const prune = { prune: true };
const looker = { name: 'Looker', content_type: 'awx.inventory', permissions: ['awx.view_inventory'] };
const ELSEWHERE = { controller_inventories: [{ name: 'A-servers', organization: 'Default' }] };

const held = () => assignmentsOn(sync, 'A-');
const forUsers = (...items) => ({ controller_role_user_assignments: items });
const bob = (role_definition: string, object?: unknown, more = {}) => ({
  user: 'A-bob',
  role_definition,
  object,
  ...more,
});
const titlesOf = ({ changes }) => changes.map(({ action, title }) => `${action} ${title}`);

async function dumpOf(server = sync.sandbox, organization?: string) {
  const runner = runnerOn(server, {}, { modules });
  const { yaml, warnings } = await dump(runner, { organization }).finally(() => runner.close());
  return { yaml, warnings, lists: load(yaml.replace(/!env \w+/g, 'https://hook.invalid').replaceAll('!unsafe ', '')) };
}

/** Applies a prune, and checks that it leaves nothing for the next. */
async function pruned(files, on: Pick<typeof sync, 'apply' | 'plan'> = sync) {
  const report = await on.apply(files, prune);
  expect(linesOf(await on.plan(files, prune))).toEqual([]);
  return report;
}

test('one apply makes the assignments together with all that they name', async () => {
  const { changes } = await sync.apply(FILES);
  expect(await held()).toEqual([
    'A-ann: Inventory Adhoc Compat on A-servers',
    'A-ann: Inventory Read Compat on A-servers',
    'A-ann: Inventory Use on A-servers',
    'A-ann: NotificationTemplate Admin on A hook',
    'A-bob: A runner on A-servers',
    'A-bob: A runner on A-spare',
    'A-bob: Organization Inventory Admin on A',
    'A-ops: Inventory Update on A-servers',
  ]);
  const made = changes.filter(({ type }) => type.endsWith('_assignment'));
  expect(made.map(({ organization }) => organization)).toEqual(Array(5).fill('A'));
  expect(made.at(-1).title).toBe(
    'role_team_assignment "Inventory Update" on inventory "A-servers" in A for team "A-ops" in A',
  );
  expect(linesOf(await sync.plan(FILES, prune))).toEqual([]);
});

test('an older role and its mirror may both be declared', async () => {
  const files = { ...FILES, ...forUsers({ user: 'A-ann', role_definition: 'Inventory Use', object: 'A-servers' }) };
  await sync.apply(files);
  expect(linesOf(await sync.plan(files, prune))).toEqual([]);
});

describe('with the files applied', () => {
  beforeEach(() => sync.apply(FILES));

  test('a system-wide assignment is the flag of its user', async () => {
    expect(titlesOf(await sync.apply(forUsers(bob('System Auditor'))))).toEqual([
      'create role_user_assignment "System Auditor" on the whole system for user "A-bob"',
    ]);
    expect(linesOf(await sync.plan(forUsers(bob('System Auditor'))))).toEqual([]);
    expect((await dumpOf()).yaml).toMatch(/^(?!.*System Auditor).*is_system_auditor: true/s);
    expect(linesOf(await sync.plan(FILES, prune))).toEqual([]);
    await sync.apply(forUsers(bob('System Auditor', undefined, { state: 'absent' })));
    expect((await dumpOf()).yaml).not.toContain('is_system_auditor');
  });

  test('a system auditor is deleted together with the assignment', async () => {
    await sync.apply(forUsers(bob('System Auditor')));
    const users = { controller_user_accounts: [{ user: 'A-bob' }] };
    await sync.apply({ ...users, ...forUsers(bob('System Auditor')), controller_state: 'absent' });
    expect(await sync.names('users/')).toEqual(['A-ann', 'admin']);
  });

  test('a namesake is told apart by its organization', async () => {
    await sync.apply(ELSEWHERE);
    await expect(sync.plan(forUsers(bob('A runner', 'A-servers')))).rejects.toThrow('matches 2 objects');
    const other = bob('A runner', 'A-servers', { organization: 'Default' });
    expect((await sync.plan(forUsers(other))).changes).toMatchObject([{ organization: 'Default' }]);
    const absent = bob('A runner', 'A-spare', { organization: 'Default', state: 'absent' });
    expect(linesOf(await sync.plan(forUsers(absent)))).toEqual([]);
    expect((await sync.plan(forUsers({ ...absent, object: 'A-spare++A' }))).changes).toHaveLength(1);
  });

  test.each([
    [forUsers(bob('A runner')), 'is required for the role "A runner"'],
    [forUsers(bob('System Auditor', 'A')), 'object: cannot be given'],
    [forUsers(bob('A runner', 'A-server')), 'Did you mean "A-servers"?'],
    [forUsers(bob('A runner', { name: 'A', type: 'organizations' })), 'must be one of the inventories'],
    [forUsers(bob('A runner', 'A-spare'), bob('A runner', 'A-spare', { state: 'absent' })), 'revokes a role of'],
    [
      {
        ...forUsers(bob('Inventory Use', 'A-spare')),
        controller_roles: [{ user: 'A-bob', role: 'use', inventory: 'A-spare', state: 'absent' }],
      },
      'revokes a role of',
    ],
    [{ controller_role_definitions: [{ ...looker, permissions: ['awx.veiw_inventory'] }] }, '"awx.view_inventory"?'],
    [{ controller_role_definitions: [{ ...looker, content_type: 'awx.host' }] }, 'content_type: must be one of'],
    [{ controller_role_definitions: [{ name: 'Looker' }] }, 'permissions is required'],
  ])('a plan refuses %j', async (files, message) => {
    await expect(sync.plan(files)).rejects.toThrow(message);
  });

  test('state: absent has nothing to do for what is gone, and still revokes the rest', async () => {
    const report = await sync.apply({
      controller_state: 'absent',
      controller_role_definitions: [{ name: 'Gone' }],
      ...forUsers(bob('Gone', 'A-spare'), bob('A runner', 'A-spare', { user: 'gone' }), {
        ...bob('A runner'),
        objects: ['gone', { name: 'A-servers', organization: 'Gone' }, 'A-spare'],
      }),
    });
    expect(titlesOf(report)).toEqual([
      'delete role_user_assignment "A runner" on inventory "A-spare" in A for user "A-bob"',
    ]);
  });

  test('revoking a mirror ends its older role too', async () => {
    await sync.apply(forUsers(bob('Inventory Use', 'A-servers', { user: 'A-ann', state: 'absent' })));
    expect(linesOf(await sync.plan(FILES))).toEqual(['associate user A-ann roles use on inventory A-servers']);
  });

  describe('a dump', () => {
    test('has what the older roles do not express, and rebuilds an empty server', async () => {
      await sync.apply(forUsers(bob('Inventory Read Compat', 'A-spare')));
      const { yaml, lists, warnings } = await dumpOf(sync.sandbox, 'A');
      expect(warnings.join()).not.toMatch(/role/);
      expect(lists.controller_role_definitions.map(({ name }) => name)).toEqual(['A runner', 'Inventory Read Compat']);
      expect(lists.controller_role_user_assignments.map((item) => `${item.user} ${item.role_definition}`)).toEqual([
        'A-ann NotificationTemplate Admin',
        'A-bob Organization Inventory Admin',
        'A-bob A runner',
        'A-bob Inventory Read Compat',
      ]);
      expect(linesOf(await sync.plan(lists, prune))).toEqual([]);
      const other = await openSync();
      try {
        await other.apply(lists);
        expect((await dumpOf(other.sandbox, 'A')).yaml).toBe(yaml);
        expect(await assignmentsOn(other, 'A-')).toEqual(await held());
      } finally {
        await other.sandbox.close();
      }
    });

    test('of an organization has only its assignments, with their users and definitions', async () => {
      await sync.apply(customRoles('B'));
      const { yaml, lists } = await dumpOf(sync.sandbox, 'A');
      expect(yaml).not.toMatch(/B[- ]/);
      expect(lists.controller_user_accounts.map(({ username }) => username)).toEqual(['A-ann', 'A-bob']);
      expect(lists.controller_role_definitions).toMatchObject([{ name: 'A runner' }]);
    });

    test('reads each list once', async () => {
      const start = sync.sandbox.requests.length;
      await dumpOf();
      expect(sync.sandbox.requests.slice(start).filter(({ path }) => path.includes('/role_'))).toHaveLength(3);
    });
  });

  describe('prune', () => {
    test('removes what no list declares, whoever holds it, and nothing outside', async () => {
      const before = await held();
      await sync.apply({
        controller_user_accounts: [{ user: 'outsider', password: 'x-Passw0rd' }],
        controller_roles: [{ users: ['outsider', 'A-bob'], role: 'admin', inventory: 'A-spare' }],
        ...forUsers(
          bob('A runner', 'A-spare', { user: 'outsider' }),
          bob('A runner', 'Demo Inventory', { user: 'outsider' }),
        ),
      });
      expect(linesOf(await pruned(FILES)).sort()).toEqual([
        'delete role_user_assignment A runner for outsider',
        'disassociate user A-bob roles admin on inventory A-spare',
        'disassociate user outsider roles admin on inventory A-spare',
      ]);
      expect(await held()).toEqual(before);
      expect(await assignmentsOn(sync, 'outsider')).toEqual(['outsider: A runner on Demo Inventory']);
    });

    test('leaves the assignments of a list that is not given, or that is blank', async () => {
      const { controller_role_team_assignments: _, ...files } = FILES;
      expect(linesOf(await sync.plan(files, prune))).toEqual([]);
      expect(linesOf(await sync.plan({ ...FILES, controller_roles: null }, prune))).toEqual([]);
    });

    test('keeps an older role whose mirror is declared, and what assignments refer to', async () => {
      const before = await held();
      const mirrors = ['Use', 'Read Compat', 'Adhoc Compat'].map((name) =>
        bob(`Inventory ${name}`, 'A-servers', { user: 'A-ann' }),
      );
      const empty = Object.fromEntries(Object.keys(FILES).map((list) => [list, []]));
      const { controller_organizations, controller_role_team_assignments } = FILES;
      const users = forUsers(...FILES.controller_role_user_assignments, ...mirrors);
      const report = await pruned({ ...empty, controller_organizations, controller_role_team_assignments, ...users });
      expect([linesOf(report), await held()]).toEqual([[], before]);
    });

    test('deletes an unused definition and shows its assignments, unless one is outside', async () => {
      const files = {
        ...FILES,
        controller_role_definitions: [],
        ...forUsers(...FILES.controller_role_user_assignments.slice(1)),
      };
      await sync.apply(forUsers(bob('A runner', 'Demo Inventory')));
      expect((await sync.plan(files, prune)).changes.map(({ type }) => type)).toEqual(
        Array(2).fill('role_user_assignment'),
      );
      await sync.apply(forUsers(bob('A runner', 'Demo Inventory', { state: 'absent' })));
      const titles = ['servers', 'spare'].map((name) => `"A runner" on inventory "A-${name}" in A for user "A-bob"`);
      expect((await pruned(files)).changes).toMatchObject([{ name: 'A runner', along: [{ type: 'grant', titles }] }]);
    });

    test("under an organization's admin spares the login's own, and every definition", async () => {
      const login = { username: 'A-bob', password: 'x-Passw0rd' };
      await sync.apply({
        controller_roles: [{ user: 'A-bob', role: 'admin', organization: 'A' }],
        controller_role_definitions: [looker],
        controller_teams: [{ name: 'Strangers', organization: 'Default' }],
        controller_role_team_assignments: [{ team: 'Strangers', role_definition: 'A runner', object: 'A-spare' }],
      });
      const report = await pruned({ ...FILES, ...forUsers() }, syncOn({ ...sync.sandbox, ...login }));
      expect(linesOf(report).sort()).toEqual([
        'delete role_team_assignment A runner for Strangers',
        'delete role_user_assignment NotificationTemplate Admin for A-ann',
      ]);
      expect(report.warnings.join()).toContain('"Looker" is not pruned');
    });
  });
});

test('prune spares a custom definition with which the server mirrors an older role, in both directions', async () => {
  await sync.apply({ controller_role_definitions: [looker] });
  await pruned(FILES);
  expect(await held()).toContain('A-ann: Looker on A-servers');
  await pruned({ ...FILES, controller_roles: [], ...forUsers(bob('Looker', 'A-servers', { user: 'A-ann' })) });
  expect(await assignmentsOn(sync, 'A-ann')).toEqual(['A-ann: Looker on A-servers']);
});

test('a server without custom roles is dumped and pruned, and counts their lists as not applied', async () => {
  const proxy = await startScriptedProxy(sync.sandbox.url, ({ line }) =>
    /^\w+ role_/.test(line)
      ? {
          status: 404,
          headers: { 'x-api-product-name': 'AWX', 'x-api-node': 'awx-1', 'x-api-total-time': '0.01s' },
          body: '<h1>Not Found</h1>',
        }
      : undefined,
  );
  const folder = mkdtempSync(join(tmpdir(), 'towerkit-roles-'));
  try {
    const server = { ...sync.sandbox, url: proxy.url };
    const { yaml, warnings } = await dumpOf(server);
    expect(yaml + warnings).not.toMatch(/role.(definition|user|team)/);
    const empty = { controller_organizations: [{ name: 'Default' }], controller_role_definitions: [], ...forUsers() };
    expect(linesOf(await syncOn(server).plan(empty, prune))).toEqual([]);
    for (const files of [{ controller_role_definitions: [looker] }, forUsers(bob('Looker', 1, { user: 'admin' }))]) {
      writeFileSync(join(folder, 'roles.yml'), JSON.stringify(files));
      const msg = expect.stringContaining('This server has no role definitions');
      expect((await syncOn(server).plan(folder)).skips).toMatchObject([{ location: { line: 1 }, msg }]);
      await expect(syncOn(server).plan(folder, { exact: true })).rejects.toThrow(/roles.yml:1.*no role definitions/);
    }
  } finally {
    rmSync(folder, { recursive: true });
    await proxy.close();
  }
});
