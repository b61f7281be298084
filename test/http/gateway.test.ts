import { Secrets } from '../../src/base/secrets.ts';
import { Client } from '../../src/http/index.ts';
import { platformOf, populated, VERSIONS } from '../support/platform.ts';
import { startScriptedProxy, UNCLEAR } from '../support/scripted-proxy.ts';

const opened = [];
afterEach(async () => {
  for (const one of opened.splice(0).reverse()) await one.close();
});

function clientOn({ url: host, username, password }) {
  const client = new Client({ host, username, password, secrets: new Secrets(), retryDelay: 1 });
  opened.push(client);
  const post = async (path, body, more = {}) => (await client.request('POST', path, { body, ...more })).body;
  return { client, post };
}

const writesOf = ({ requests }, from = 0) =>
  requests
    .slice(from)
    .filter(({ method, path }) => method !== 'GET' && !path.includes('/tokens/'))
    .map(({ method, path }) => `${method} ${path.replace(/^\/api\/(\w+)\/v\d\/(.*)\/$/, '$1:$2')}`);

test("the run's token is made and revoked at the gateway", async () => {
  const { sandbox } = await platformOf();
  const { client } = clientOn(sandbox);
  await client.page('projects');
  await client.close();
  const tokens = sandbox.requests.filter(({ path }) => path.startsWith('/api/gateway/v1/tokens/'));
  expect(tokens.map(({ status }) => status)).toEqual([201, 204]);
});

describe.each(VERSIONS)('AAP %s', (version) => {
  test("a create is split between the two, and answers with the controller's object once that is there", async () => {
    const { sandbox } = await platformOf(version);
    sandbox.platform.pushDelay = 2;
    const { post } = clientOn(sandbox);
    expect(await post('organizations', { name: 'Acme', max_hosts: 5 })).toMatchObject({ id: 2, max_hosts: 5 });
    expect(await post('organizations/2/teams', { name: 'Ops' })).toMatchObject({ id: 1, organization: 2 });
    expect(writesOf(sandbox)).toEqual([
      'POST gateway:organizations',
      'PATCH controller:organizations/2',
      'POST gateway:teams',
    ]);
  });

  test('an update and a delete return once the controller shows them', async () => {
    const { sandbox, api } = await populated(version);
    const [{ client }, from] = [clientOn(sandbox), sandbox.requests.length];
    sandbox.platform.pushDelay = 3;
    await client.request('PATCH', '/api/controller/v2/teams/1/', { body: { name: 'Dev' } });
    expect((await api('controller:teams/1')).name).toBe('Dev');
    await client.request('PATCH', 'organizations/2', { body: { max_hosts: 0 } });
    await client.request('DELETE', 'users/2');
    expect((await api('controller:users/2')).status).toBe(404);
    expect(writesOf(sandbox, from)).toEqual([
      'PATCH gateway:teams/1001',
      'PATCH controller:organizations/2',
      'DELETE gateway:users/1002',
    ]);
  });

  test('a user created in an organization becomes its member at the gateway', async () => {
    const { sandbox, assigned } = await populated(version);
    const { client, post } = clientOn(sandbox);
    expect(await post('organizations/2/users', { username: 'eve', password: 'x' })).toMatchObject({ id: 3 });
    expect(await assigned()).toEqual(['eve: Organization Member Acme']);
    expect(await client.all('organizations/2/users')).toMatchObject([{ id: 3, username: 'eve' }]);
    await post('organizations/2/users', { id: 3, disassociate: true });
    expect([await assigned(), await client.all('users/3/roles')]).toEqual([[], []]);
  });

  test.each(['users', 'roles'])('a membership that is written under %s ends up at the gateway', async (side) => {
    const { sandbox, one, assigned } = await populated(version);
    const role = (await one('controller:teams')).summary_fields.object_roles.member_role.id;
    const [path, id] = side === 'users' ? ['users/2/roles', role] : [`roles/${role}/users`, 2];
    await clientOn(sandbox).post(path, { id });
    expect(await assigned()).toEqual(['bob: Team Member Ops']);
    await clientOn(sandbox).post(path, { id, disassociate: true });
    expect(await assigned()).toEqual([]);
  });
});

test('other roles stay with the controller', async () => {
  const { sandbox, one } = await populated('2.5');
  const from = sandbox.requests.length;
  await clientOn(sandbox).post('users/2/roles', {
    id: (await one('controller:projects')).summary_fields.object_roles.use_role.id,
  });
  expect(writesOf(sandbox, from)).toEqual(['POST controller:users/2/roles']);
});

test("applications live at the gateway and show the controller's organization", async () => {
  const { sandbox, one, acme } = await populated();
  const { client, post } = clientOn(sandbox);
  const fields = { organization: 2, client_type: 'public', authorization_grant_type: 'password' };
  const made = [
    await post('applications', { name: 'A', ...fields }),
    await post('applications', { name: 'B', ...fields }),
  ];
  expect([made[0].organization, (await one('gateway:applications')).organization]).toEqual([2, acme.id]);
  expect(await client.all('applications', { organization: 2, page_size: 1, order_by: 'name' })).toEqual(made);
  for (const { url } of made) await client.request('DELETE', url);
  expect(await one('gateway:applications')).toBeUndefined();
});

test('a list of several pages has each object once, also one that the controller lacks', async () => {
  const { sandbox, api } = await populated();
  await api('POST gateway:users', { username: 'carl' });
  sandbox.platform.pushDelay = Infinity;
  await api('POST gateway:users', { username: 'dora' });
  for (const order_by of ['id', 'username']) {
    const users = await clientOn(sandbox).client.all('users', { page_size: 1, order_by });
    expect(users.map(({ username }) => username)).toEqual(['admin', 'bob', 'carl', 'dora']);
  }
});

test('a write whose reply was lost is looked up at the gateway', async () => {
  const { sandbox } = await platformOf();
  const proxy = await startScriptedProxy(sandbox.url, async ({ line, pass }) => {
    if (!/^(POST|PATCH) .*gateway.*organizations/.test(line)) return undefined;
    await pass();
    return UNCLEAR['a 504'];
  });
  opened.push(proxy);
  const { client, post } = clientOn({ ...sandbox, url: proxy.url });
  const recover = async () => undefined;
  expect(await post('organizations', { name: 'Acme' }, { recover })).toMatchObject({ id: 2 });
  const body = { description: 'new', max_hosts: 3 };
  expect((await client.request('PATCH', 'organizations/2', { body, recover })).body).toMatchObject(body);
  expect(writesOf(sandbox)).toHaveLength(3);
});

test('deleting what someone has just deleted at the gateway is success', async () => {
  const { sandbox, api, ops } = await populated('2.5');
  sandbox.platform.pushDelay = 8;
  await api(`DELETE gateway:teams/${ops.id}`);
  expect((await clientOn(sandbox).client.request('DELETE', 'teams/1')).status).toBe(204);
  expect((await api('controller:teams')).count).toBe(0);
});
