import { platformOf, populated, VERSIONS } from '../support/platform.ts';

const rolesOf = async (api, id) => (await api(`controller:users/${id}/roles`)).results.map(({ name }) => name);

test('the index lists the services, and one token is good for all', async () => {
  const { sandbox, api } = await platformOf();
  const get = (path, headers = {}) => fetch(`${sandbox.url}/api/${path}`, { headers });
  expect((await (await get('')).json()).apis).toMatchObject({
    gateway: '/api/gateway/',
    controller: '/api/controller/',
  });
  const authorization = `Bearer ${(await api('POST gateway:tokens')).token}`;
  for (const root of ['gateway/v1', 'controller/v2'])
    expect((await (await get(`${root}/me/`, { authorization })).json()).results).toMatchObject([{ username: 'admin' }]);
  expect([(await api('controller:tokens')).status, (await get('v2/me/')).status]).toEqual([404, 404]);
});

test('a shared object has another id and the same ansible_id at the controller', async () => {
  const { api, one, acme } = await populated();
  const copy = () => one(`controller:organizations?resource__ansible_id=${acme.summary_fields.resource.ansible_id}`);
  expect([acme.id, await copy()]).toMatchObject([1002, { id: 2, url: '/api/controller/v2/organizations/2/' }]);
  await api(`DELETE gateway:organizations/${acme.id}`);
  expect([await copy(), await one('controller:teams')]).toEqual([undefined, undefined]);
});

test('a push can be late, or lost until the next sync', async () => {
  const { sandbox, api, one } = await platformOf();
  sandbox.platform.pushDelay = 1;
  await api('POST gateway:users', { username: 'late' });
  const seen = async (name) => Boolean(await one(`controller:users?username=${name}`));
  expect([await seen('late'), await seen('late')]).toEqual([false, true]);
  sandbox.platform.pushDelay = Infinity;
  const { id } = await api('POST gateway:users', { username: 'lost' });
  sandbox.platform.pushDelay = 0;
  await api(`PATCH gateway:users/${id}`, { first_name: 'Lo' });
  expect(await seen('lost')).toBe(false);
  sandbox.platform.sync();
  expect(await seen('lost')).toBe(true);
});

test.each([
  ['2.5', [403, 403, 403, 400, 403, 200], ['bob', 'admin']],
  ['2.6', [201, 200, 204, 201, 204, 200], ['bob', 'admin', 'eve']],
] as const)('on %s the controller answers writes to shared objects with %j', async (version, statuses, users) => {
  const { api, one } = await populated(version);
  const team = await one('controller:teams');
  const { id: role_definition } = await one('controller:role_definitions?name=Team Admin');
  const replies = [
    await api('POST controller:users', { username: 'eve', password: 'x' }),
    await api('PATCH controller:organizations/2', { description: 'new' }),
    await api('POST controller:users/2/roles', { id: team.summary_fields.object_roles.member_role.id }),
    await api('POST controller:role_user_assignments', { role_definition, user: 2, object_id: team.id }),
    await api(`DELETE controller:teams/${team.id}`),
    await api('PATCH controller:organizations/2', { name: 'Acme', max_hosts: 3 }),
  ];
  expect(replies.map(({ status }) => status)).toEqual(statuses);
  expect((await api('gateway:users')).results.map(({ username }) => username).sort()).toEqual([...users].sort());
});

test('on 2.6 a membership that the controller takes is passed up', async () => {
  const { api, assigned } = await populated('2.6');
  await api('POST controller:teams/1/users', { id: 2 });
  expect(await assigned()).toEqual(['bob: Team Member Ops']);
  await api('POST controller:teams/1/users', { id: 2, disassociate: true });
  expect(await assigned()).toEqual([]);
});

test.each(VERSIONS)('on %s a membership and its end reach the controller by the next call', async (version) => {
  const { api, assign, bob, ops } = await populated(version);
  const [made, atOnce] = [await assign('Team Member', bob, ops), version === '2.6'];
  expect(await rolesOf(api, 2)).toEqual(atOnce ? ['Member'] : []);
  expect((await api('controller:teams', undefined, 'bob:secret')).count).toBe(1);
  await api(`DELETE gateway:role_user_assignments/${made.id}`);
  expect(await rolesOf(api, 2)).toEqual(atOnce ? [] : ['Member']);
  expect((await api('controller:teams', undefined, 'bob:secret')).count).toBe(0);
});

test.each([
  ['2.5', [false, true, true]],
  ['2.6', [true, true, false]],
] as const)('on %s is_superuser reads %j after a grant, a login and a revocation', async (version, expected) => {
  const { api, bob } = await populated(version);
  const seen = [];
  const look = async () => seen.push((await api('controller:users/2')).is_superuser);
  await api(`PATCH gateway:users/${bob.id}`, { is_superuser: true });
  await look();
  await api('controller:me', undefined, 'bob:secret');
  await look();
  await api(`PATCH gateway:users/${bob.id}`, { is_superuser: false });
  await api('controller:me', undefined, 'bob:secret');
  await look();
  expect(seen).toEqual(expected);
});

test('a user without a password cannot log in', async () => {
  const { api } = await platformOf();
  expect(await api('POST gateway:users', { username: 'sso' })).toMatchObject({ password: 'Password Disabled' });
  expect((await api('gateway:me', undefined, 'sso:')).status).toBe(401);
});
