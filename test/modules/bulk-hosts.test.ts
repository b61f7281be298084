import { modules } from '../../modules/index.ts';
import { startFaultyProxy } from '../support/faulty-proxy.ts';
import { type Harness, openHarness, runnerOn } from '../support/harness.ts';

let h: Harness;
beforeEach(async () => {
  h = await openHarness();
});
afterEach(() => h.close());

const inventory = 'Demo Inventory';
const hostsOf = (count: number) => Array.from({ length: count }, (_, index) => ({ name: `h${index}` }));
const added = async () => (await h.api('hosts/')).count - 1;
const writesOf = async (work) => (await h.requestsOf(work)).filter((line) => !line.startsWith('GET'));

test('hosts are created and deleted in as few requests as the server allows', async () => {
  let ids: unknown;
  const create = async () => ({ ids } = await h.run('bulk_host_create', { inventory, hosts: hostsOf(260) }));
  expect(await writesOf(create)).toEqual(Array(3).fill('POST bulk/host_create/'));
  expect(await added()).toBe(260);
  expect(await writesOf(() => h.run('bulk_host_delete', { hosts: ids }))).toEqual(
    Array(2).fill('POST bulk/host_delete/'),
  );
  expect(await added()).toBe(0);
});

test('lower limits on the server are met by smaller batches', async () => {
  await h.api('settings/all/', 'PATCH', { BULK_HOST_MAX_CREATE: 10, BULK_HOST_MAX_DELETE: 10 });
  const { ids } = await h.run('bulk_host_create', { inventory, hosts: hostsOf(40) });
  expect(h.sandbox.requests.filter(({ status, path }) => status === 201 && path.includes('bulk'))).toHaveLength(4);
  expect((await h.run('bulk_host_delete', { hosts: ids })).changes).toHaveLength(40);
  expect(await added()).toBe(0);
});

test('a host that is there is left as it is, even a disabled one', async () => {
  await h.run('host', { name: 'h0', inventory, enabled: false, description: 'mine' });
  const hosts = [{ name: 'h0', description: 'theirs' }, { name: 'h1' }];
  expect((await h.run('bulk_host_create', { inventory, hosts })).changes.map(({ name }) => name)).toEqual(['h1']);
  expect((await h.api('hosts/?name=h0')).results[0].description).toBe('mine');
});

test('a port in a name becomes a variable, once', async () => {
  const args = { inventory, hosts: [{ name: 'a:2222', variables: { x: 1 } }, { name: ' b ' }] };
  await h.run('bulk_host_create', args);
  expect(JSON.parse((await h.api('hosts/?name=a')).results[0].variables)).toEqual({ x: 1, ansible_ssh_port: 2222 });
  expect((await h.run('bulk_host_create', args)).changed).toBe(false);
});

test('a name that is listed twice is refused', async () => {
  await expect(h.run('bulk_host_create', { inventory, hosts: [{ name: 'a' }, { name: 'a:22' }] })).rejects.toThrow(
    'hosts[0].name: "a" is listed twice.',
  );
});

test('a check run can group the hosts that it plans in a planned inventory', async () => {
  const check = { check: true };
  const args = { inventory: 'New', hosts: hostsOf(2) };
  await h.run('inventory', { name: 'New', organization: 'Default' }, check);
  await h.run('bulk_host_create', args, check);
  expect((await h.run('bulk_host_create', args, check)).changed).toBe(false);
  expect((await h.run('group', { name: 'g', inventory: 'New', hosts: ['h0', 'h1'] }, check)).changes).toHaveLength(3);
});

test('a host that is gone does not keep the others from being deleted', async () => {
  const { id } = await h.run('host', { name: 'a', inventory });
  expect((await h.run('bulk_host_delete', { hosts: [9999, id, id] })).changes).toMatchObject([{ name: 'a', id }]);
});

test('lost replies duplicate nothing', async () => {
  const proxy = await startFaultyProxy(h.sandbox.url, { seed: 3, refuse: 0, lose: 0.25 });
  const runner = runnerOn({ ...h.sandbox, url: proxy.url });
  try {
    const { ids, changes } = await runner.run(modules.bulk_host_create, { inventory, hosts: hostsOf(1200) });
    expect([changes.length, await added()]).toEqual([1200, 1200]);
    await runner.run(modules.bulk_host_delete, { hosts: ids });
    expect(await added()).toBe(0);
    const lost = proxy.requests.filter(({ fate }) => fate === 'lost').map(({ path }) => path);
    expect(lost).toEqual(expect.arrayContaining(['/api/v2/bulk/host_create/', '/api/v2/bulk/host_delete/']));
  } finally {
    await runner.close();
    await proxy.close();
  }
});
