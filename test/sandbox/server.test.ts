import { startSandbox } from '../../src/sandbox/index.ts';
import { useSandbox } from './harness.ts';

const { send, get, post, patch, names } = useSandbox();

test('logs each request with its query, and closes while a connection is kept alive', async () => {
  const sandbox = await startSandbox();
  await (await fetch(`${sandbox.url}/api/v2/teams/?name=x`)).text();
  await sandbox.close();
  expect(sandbox.requests).toEqual([{ method: 'GET', path: '/api/v2/teams/?name=x', status: 401 }]);
  await expect(fetch(sandbox.url)).rejects.toThrow();
});

test('names a port that is taken', async () => {
  const first = await startSandbox();
  const port = Number(new URL(first.url).port);
  await expect(startSandbox({ port })).rejects.toThrow(`cannot listen on port ${port}`);
  await first.close();
});

test.each(['activity_stream/', 'teams/1/access_list/', 'hosts/?host_filter=(name=a)', 'hosts/?role_level=admin_role'])(
  'answers 501 to %s',
  async (path) => {
    expect(await send('GET', path)).toEqual({ status: 501, body: { detail: expect.stringContaining('not simulate') } });
  },
);

test('every list in the API root, and every related link of its first row, is served or refused as unsimulated', async () => {
  const broken = [];
  const visit = async (url) => {
    const { status, body } = await send('GET', url.slice('/api/v2/'.length));
    if (![200, 405, 501].includes(status)) broken.push(`${status} ${url}`);
    return body;
  };
  for (const url of Object.values(await get(''))) {
    const list = await visit(url);
    for (const link of Object.values(list.results?.[0]?.related ?? {})) await visit(link);
  }
  expect(broken).toEqual([]);
});

test('values of the wrong type in any field are refused without a fault', async () => {
  const faults = [];
  for (const endpoint of ['job_templates', 'projects', 'credentials', 'schedules', 'hosts', 'instances', 'users']) {
    const [{ id, ...row }] = (await get(`${endpoint}/`)).results;
    for (const field of Object.keys(row).filter((name) => !/^(username|password|is_superuser)$/.test(name))) {
      for (const value of [null, [null], { toString: 1 }]) {
        const { status } = await send('PATCH', `${endpoint}/${id}/`, { [field]: value });
        if (status >= 500) faults.push([endpoint, field, value]);
      }
    }
  }
  expect(faults).toEqual([]);
});

test('__proto__ is just a name and a key', async () => {
  const group = await post('groups/', { name: '__proto__', inventory: 1, variables: '{"__proto__": {"a": 1}}' });
  expect(JSON.stringify(await get('inventories/1/script/'))).toContain('"__proto__":{"vars":{"__proto__":{"a":1}}}');
  expect((await send('GET', `groups/${group.id}/__proto__/`)).status).toBe(404);
  expect((await send('GET', 'groups/?constructor=1')).status).toBe(400);
});

test('a user sees and changes only what their roles allow', async () => {
  const user = await post('users/', { username: 'ann', password: 'pw' });
  const team = await post('teams/', { name: 'Ops', organization: 1 });
  const rename = async () => (await send('PATCH', 'hosts/1/', { description: 'x' }, 'ann:pw')).status;
  expect((await send('GET', 'hosts/', undefined, 'ann:pw')).body.count).toBe(0);
  expect(await rename()).toBe(403);

  const { admin_role } = (await get('inventories/1/')).summary_fields.object_roles;
  expect((await send('POST', `users/${user.id}/roles/`, { id: admin_role.id }, 'ann:pw')).status).toBe(403);
  await post(`teams/${team.id}/users/`, { id: user.id });
  await post(`roles/${admin_role.id}/teams/`, { id: team.id });
  expect((await send('GET', 'hosts/', undefined, 'ann:pw')).body.count).toBe(1);
  expect(await rename()).toBe(200);
});

test('instances and their peers can be managed once IS_K8S is set', async () => {
  await patch('settings/all/', { IS_K8S: true });
  await post('instances/', { hostname: 'hop', node_type: 'hop', listener_port: 27199 });
  const [address] = (await get('receptor_addresses/?address=hop')).results;
  const node = await post('instances/', { hostname: 'node', peers: [address.id] });
  await post('instance_groups/', { name: 'edge', policy_instance_list: ['node'] });
  expect((await get(`instances/${node.id}/peers/`)).results).toMatchObject([{ address: 'hop', port: 27199 }]);
  expect(await names(`instances/${node.id}/instance_groups/`)).toEqual(['edge']);
});
