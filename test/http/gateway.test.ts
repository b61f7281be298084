import { all, clientOf, json, LOGIN, serve } from './harness.ts';

const ROOTS = { gateway: '/api/gateway/v1/', controller: '/api/controller/v2/' };
const COPIED = ['name', 'description', 'organization', 'username', 'email'];
const ROLES = {
  70: { name: 'Member', summary_fields: { resource_type: 'team', resource_id: 2 } },
  71: { name: 'Use', summary_fields: { resource_type: 'project', resource_id: 9 } },
};

/** A gateway whose ids are the controller's plus 100, and whose changes reach the controller two requests late. */
async function platform(options = {}) {
  const gateway = { organizations: [], teams: [], users: [], applications: [], tokens: [], role_user_assignments: [] };
  gateway.role_definitions = ['Organization Member', 'Team Member'].map((name, index) => ({ id: 50 + index, name }));
  const controller = { organizations: [], teams: [], users: [] };
  const state = { gateway, controller, lag: 2, lose: false, writes: [], before: undefined };
  let [lastId, due] = [100, 0];

  function copy() {
    for (const endpoint of Object.keys(controller)) {
      controller[endpoint] = gateway[endpoint].map((item) => {
        const [id, fields] = [item.id - 100, Object.entries(item).filter(([field]) => COPIED.includes(field))];
        const old = controller[endpoint].find((other) => other.id === id);
        const organization = item.organization && { organization: item.organization - 100 };
        return { ...old, ...Object.fromEntries(fields), ...organization, id, summary_fields: item.summary_fields };
      });
    }
  }

  function answer(side, method, [endpoint, id, sub], query, body) {
    const refusal = [
      403,
      { msg: 'Cannot directly modify user membership. Direct shared resource management disabled' },
    ];
    if (endpoint === 'roles' && !sub) return [200, ROLES[id]];
    if (sub) return [id, body.id].map(Number).includes(71) ? [204] : refusal;
    const items = state[side][endpoint];
    const item = items.find((candidate) => candidate.id === Number(id));
    if (id && !item) return [404, { detail: 'Not found.' }];
    if (method === 'GET' && id) return [200, item];
    if (method === 'GET') {
      const filters = [...query].filter(([key]) => !['page_size', 'order_by'].includes(key));
      const read = (one, key) => (key === 'resource__ansible_id' ? one.summary_fields.resource.ansible_id : one[key]);
      const results = items.filter((one) => filters.every(([key, value]) => String(read(one, key)) === value));
      return [200, { count: results.length, next: null, results }];
    }
    if (side === 'controller' && (method !== 'PATCH' || COPIED.some((field) => field in body))) return refusal;
    due = state.lag;
    if (method === 'PATCH') return [200, Object.assign(item, body)];
    if (method === 'DELETE') return [204, void items.splice(items.indexOf(item), 1)];
    const token = endpoint === 'tokens' && { token: 'from-gateway' };
    items.push({ ...body, ...token, id: ++lastId, summary_fields: { resource: { ansible_id: `uuid-${lastId}` } } });
    return [201, items.at(-1)];
  }

  const index = { apis: { gateway: '/api/gateway/', controller: '/api/controller/' } };
  const handle = ({ method, url, body }, response) => {
    if (due-- <= 0) copy();
    const side = url.pathname.startsWith(ROOTS.gateway) ? 'gateway' : 'controller';
    const path = url.pathname.slice(ROOTS[side].length, -1);
    state.before?.(method, path);
    if (method !== 'GET') state.writes.push([side, method, path, body]);
    const [status, reply] = answer(side, method, path.split('/'), url.searchParams, body);
    json(response, state.lose && method !== 'GET' ? 504 : status, reply);
  };
  const client = clientOf((await serve(handle, { index })).url, options);
  const post = async (path, body, more) => (await client.request('POST', path, { body, ...more })).body;
  return { client, state, post };
}

/** Organization 1, team 2 and user 3. */
async function populated() {
  const made = await platform();
  await made.post('organizations', { name: 'Acme' });
  await made.post('teams', { name: 'Ops', organization: 1 });
  await made.post('users', { username: 'bob' });
  made.state.writes.length = 0;
  return made;
}

test("the run's token is made and revoked at the gateway", async () => {
  const { client, state } = await platform(LOGIN);
  await client.page('teams');
  await client.close();
  expect(state.writes.map((write) => write.slice(0, 3).join(' '))).toEqual([
    'gateway POST tokens',
    'gateway DELETE tokens/101',
  ]);
});

test("a create is split between the two, and answers with the controller's object", async () => {
  const { state, post } = await platform();
  expect(await post('organizations', { name: 'Acme', max_hosts: 5 })).toMatchObject({
    id: 1,
    name: 'Acme',
    max_hosts: 5,
  });
  expect(await post('organizations/1/teams', { name: 'Ops' })).toMatchObject({ id: 2, organization: 1 });
  expect(state.writes).toEqual([
    ['gateway', 'POST', 'organizations', { name: 'Acme' }],
    ['controller', 'PATCH', 'organizations/1', { max_hosts: 5 }],
    ['gateway', 'POST', 'teams', { name: 'Ops', organization: 101 }],
  ]);
});

test('an update and a delete return once the controller shows them', async () => {
  const { client, state } = await populated();
  const { body } = await client.request('PATCH', `${ROOTS.controller}teams/2/`, { body: { name: 'Dev' } });
  expect(body).toMatchObject({ id: 2, name: 'Dev' });
  await client.request('PATCH', 'organizations/1', { body: { max_hosts: 0 } });
  await client.request('DELETE', 'users/3');
  expect(state.controller.users).toEqual([]);
  expect(state.writes).toEqual([
    ['gateway', 'PATCH', 'teams/102', { name: 'Dev' }],
    ['controller', 'PATCH', 'organizations/1', { max_hosts: 0 }],
    ['gateway', 'DELETE', 'users/103', undefined],
  ]);
});

test('a create whose reply was lost is looked up at the gateway', async () => {
  const { state, post } = await platform();
  state.lose = true;
  expect(await post('organizations', { name: 'Acme' }, { recover: async () => undefined })).toMatchObject({ id: 1 });
  expect(state.gateway.organizations).toHaveLength(1);
});

test('a change that never reaches the controller is named', async () => {
  const { state, post } = await platform();
  state.lag = Infinity;
  await expect(post('organizations', { name: 'Acme' })).rejects.toThrow(
    /not reached the controller.*gateway has accepted/,
  );
});

test('a user created in an organization becomes its member at the gateway', async () => {
  const { state, post } = await populated();
  expect(await post('organizations/1/users', { username: 'eve', password: 'x' })).toMatchObject({ id: 4 });
  expect(state.gateway.users[1]).toMatchObject({ username: 'eve', password: 'x' });
  expect(state.gateway.role_user_assignments).toMatchObject([{ role_definition: 50, user: 104, object_id: 101 }]);
});

test.each([
  ['users/3/roles', 70],
  ['roles/70/users', 3],
])('a membership that the controller refuses at %s goes to the gateway', async (path, id) => {
  const { state, post } = await populated();
  await post(path, { id });
  expect(state.gateway.role_user_assignments).toMatchObject([{ role_definition: 51, user: 103, object_id: 102 }]);
  await post(path, { id, disassociate: true });
  expect(state.gateway.role_user_assignments).toEqual([]);
});

test('other roles stay with the controller', async () => {
  const { state, post } = await populated();
  await post('users/3/roles', { id: 71 });
  expect(state.writes).toEqual([['controller', 'POST', 'users/3/roles', { id: 71 }]]);
});

test("applications live at the gateway and show the controller's organization", async () => {
  const { client, state, post } = await populated();
  const { id, organization } = await post('applications', { name: 'App', organization: 1 });
  expect([organization, state.gateway.applications[0].organization]).toEqual([1, 101]);
  expect(await all(client.list('applications', { organization: 1 }))).toMatchObject([{ id, organization: 1 }]);
  await client.request('DELETE', `${ROOTS.gateway}applications/${id}/`);
  expect(state.gateway.applications).toEqual([]);
});

test('an update whose reply was lost is read back at the gateway', async () => {
  const { client, state } = await populated();
  state.lose = true;
  const options = { body: { description: 'new', max_hosts: 3 }, recover: async () => undefined };
  expect((await client.request('PATCH', 'organizations/1', options)).body).toMatchObject(options.body);
  expect(state.writes).toHaveLength(2);
});

test('deleting what someone has just deleted at the gateway is success', async () => {
  const { client, state } = await populated();
  state.before = (method) => method === 'DELETE' && state.gateway.users.splice(0);
  expect((await client.request('DELETE', 'users/3')).status).toBe(204);
  state.before = undefined;
  state.lag = 4;
  await client.request('DELETE', `${ROOTS.gateway}teams/102`);
  expect((await client.request('DELETE', 'teams/2')).status).toBe(204);
  expect([state.controller.users, state.controller.teams]).toEqual([[], []]);
});
