// Many teams' roles are read with shared requests. These are the differences that those could hide.
import { startScriptedProxy } from '../support/scripted-proxy.ts';
import { linesOf, syncOn, useSync } from '../sync/harness.ts';

const world = useSync();
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const organization = 'Acme';

/** Each team may use an inventory of its own, and the first three may also update a common one. */
const declared = {
  controller_organizations: [{ name: organization }],
  controller_teams: times(12, (index) => ({ name: `team${index}`, organization })),
  controller_inventories: times(13, (index) => ({ name: `site${index}`, organization })),
  controller_roles: [
    ...times(12, (index) => ({ teams: [`team${index}`], role: 'use', inventories: [`site${index}`] })),
    { teams: ['team0', 'team1', 'team2'], role: 'update', inventories: ['site12'] },
  ],
};

async function setRole(team, inventory, role, body = {}) {
  const { id } = (await world.one('inventories', inventory)).summary_fields.object_roles[`${role}_role`];
  await world.api(`teams/${(await world.one('teams', team)).id}/roles/`, 'POST', { id, ...body });
}
const revoke = (team, inventory, role) => setRole(team, inventory, role, { disassociate: true });

async function assign(team, inventory, definition) {
  await world.api('role_team_assignments/', 'POST', {
    team: (await world.one('teams', team)).id,
    object_id: String((await world.one('inventories', inventory)).id),
    role_definition: (await world.one('role_definitions', definition)).id,
  });
}

const granted = async (plan = world.plan) => linesOf(await plan(declared)).map((line) => /team\d+/.exec(line)[0]);

beforeEach(() => world.apply(declared));

test('twelve teams take a few requests', async () => {
  const start = world.sandbox.requests.length;
  expect(await granted()).toEqual([]);
  expect(world.sandbox.requests.slice(start).filter(({ path }) => /role/.test(path))).toHaveLength(4);
});

test('a revoked role is seen, also where another team still has it', async () => {
  await revoke('team5', 'site5', 'use');
  await revoke('team0', 'site12', 'update');
  expect(await granted()).toEqual(['team5', 'team0']);
});

test('roles that two teams have swapped are seen', async () => {
  await Promise.all([revoke('team5', 'site5', 'use'), revoke('team6', 'site6', 'use')]);
  await Promise.all([setRole('team5', 'site6', 'use'), setRole('team6', 'site5', 'use')]);
  expect(await granted()).toEqual(['team5', 'team6']);
});

test('another role on the same object does not count', async () => {
  await revoke('team5', 'site5', 'use');
  await setRole('team5', 'site5', 'read');
  expect(await granted()).toEqual(['team5']);
});

test('an assignment that was made directly does not count, also where another team has the role', async () => {
  await Promise.all([revoke('team5', 'site5', 'use'), revoke('team0', 'site12', 'update')]);
  await Promise.all([assign('team5', 'site5', 'Inventory Use'), assign('team0', 'site12', 'Inventory Update')]);
  await setRole('team6', 'site5', 'use');
  expect(await granted()).toEqual(['team5', 'team0']);
});

test('a role whose assignment is gone is still revoked', async () => {
  const { results } = await world.api('role_team_assignments/?team__name=team5');
  await world.api(`role_team_assignments/${results[0].id}/`, 'DELETE');
  const absent = declared.controller_roles.map((item) => ({ ...item, state: 'absent' }));
  expect((await world.plan({ ...declared, controller_roles: absent })).changes).toHaveLength(15);
});

test.each(['role_team_assignments', 'parents__in'])("without %s each team's own list is read", async (part) => {
  await revoke('team5', 'site5', 'use');
  const missing = { status: 404, headers: { 'content-type': 'application/json' }, body: '{"detail": "Not found."}' };
  const proxy = await startScriptedProxy(world.sandbox.url, ({ line }) => (line.includes(part) ? missing : undefined));
  const teams = await granted(syncOn({ ...world.sandbox, url: proxy.url }).plan).finally(() => proxy.close());
  expect(teams).toEqual(['team5']);
});

test("a grant that loses the race to make its role's definition is sent again", async () => {
  await revoke('team5', 'site5', 'use');
  const body = '{"detail": "duplicate key value. Key (name)=(Inventory Read Compat) already exists."}';
  const refusals = [{ status: 400, headers: { 'content-type': 'application/json' }, body }];
  const script = ({ line }) => (/^POST teams\/\d+\/roles/.test(line) ? refusals.pop() : undefined);
  const proxy = await startScriptedProxy(world.sandbox.url, script);
  await syncOn({ ...world.sandbox, url: proxy.url })
    .apply(declared)
    .finally(() => proxy.close());
  expect([refusals, await granted()]).toEqual([[], []]);
});
