import { type Harness, openHarness } from '../support/harness.ts';

let h: Harness;
beforeEach(async () => {
  h = await openHarness({ batch: true });
});
afterEach(() => h.close());

const organization = 'Default';
const onKubernetes = () => h.api('settings/all/', 'PATCH', { IS_K8S: true });

describe('instance', () => {
  test.each([true, false])('cannot be added outside Kubernetes (check: %s)', async (check) => {
    await expect(h.run('instance', { hostname: 'w' }, { check })).rejects.toThrow('no instance "w"');
  });

  test.each([true, false])('peers with a node that the same run added (check: %s)', async (check) => {
    await onKubernetes();
    await h.run('instance', { hostname: 'hop', node_type: 'hop', listener_port: 27199 }, { check });
    const worker = { hostname: 'w', peers: ['hop'], capacity_adjustment: 0.4 };
    const { changes } = await h.run('instance', worker, { check });
    expect(changes[0].fields).toContainEqual({ path: 'peers', after: [expect.any(Number)] });
    expect((await h.run('instance', worker, { check })).changed).toBe(false);
    expect((await h.run('instance', { ...worker, peers: [] }, { check })).changed).toBe(true);
  });

  test('a node that does not listen cannot be a peer', async () => {
    await onKubernetes();
    await h.run('instance', { hostname: 'hop', node_type: 'hop' });
    await expect(h.run('instance', { hostname: 'w', peers: ['hop'] })).rejects.toThrow('no listener_port');
  });

  test('a ready node counts as installed, and a missing one as deprovisioned', async () => {
    const [{ hostname, node_state }] = (await h.api('instances/')).results;
    expect(node_state).toBe('ready');
    expect((await h.run('instance', { hostname, node_state: 'installed' })).changed).toBe(false);
    expect((await h.run('instance', { hostname: 'gone', node_state: 'deprovisioning' })).changed).toBe(false);
  });
});

test('an instance group with members and a policy list settles on both', async () => {
  await onKubernetes();
  for (const hostname of ['a', 'b']) await h.run('instance', { hostname });
  const group = { name: 'G', instances: ['b'], policy_instance_list: ['a'] };
  const { id } = await h.run('instance_group', group);
  h.runner.invalidate();
  expect((await h.run('instance_group', group)).changed).toBe(false);
  expect((await h.api(`instance_groups/${id}/instances/`)).count).toBe(2);
});

test("an execution environment's credential is sought in its organization", async () => {
  await h.run('organization', { name: 'Acme' });
  const registry = { name: 'Registry', credential_type: 'Container Registry' };
  await h.run('credential', { ...registry, organization });
  const credential = await h.run('credential', { ...registry, organization: 'Acme' });
  const args = { name: 'E', image: 'e:1', organization: 'Acme', credential: 'Registry' };
  const { id } = await h.run('execution_environment', args);
  expect(await h.api(`execution_environments/${id}/`)).toMatchObject({ credential: credential.id, pull: 'missing' });
});

test('a credential type of a built-in kind fails a check run too', async () => {
  await expect(h.run('credential_type', { name: 'T', kind: 'ssh' }, { check: true })).rejects.toThrow('not ssh');
});

describe("a constructed inventory's source", () => {
  const source = { name: 'Auto-created source for: All', inventory: 'All', limit: 'web', verbosity: 0 };

  test.each([true, false])('can be edited in the run that makes the inventory (check: %s)', async (check) => {
    for (const name of ['a', 'b'])
      await h.run('inventory_source', { name, inventory: 'Demo Inventory', source: 'ec2' });
    await h.run('inventory', { name: 'All', organization, kind: 'constructed' }, { check });
    expect((await h.run('inventory_source', source, { check })).changes).toMatchObject([
      { action: 'update', fields: [{ path: 'limit' }, { path: 'verbosity', before: 1, after: 0 }] },
    ]);
  });

  test('is named when another is asked for', async () => {
    await h.run('inventory', { name: 'All', organization, kind: 'constructed' });
    await expect(h.run('inventory_source', { ...source, name: 'Mine' })).rejects.toThrow(`must be "${source.name}"`);
  });
});

describe('notification_template', () => {
  const hook = (notification_configuration) => ({
    ...{ name: 'N', organization, notification_type: 'webhook' },
    notification_configuration,
  });
  const stored = async () => (await h.api('notification_templates/')).results[0].notification_configuration;

  test('neither the old nor the new address and headers are shown', async () => {
    const first = await h.run('notification_template', hook({ url: 'http://a/SECRET1', headers: { A: 'SECRET2' } }));
    const headers = { B: 'SECRET4', 'Content-Type': 'text/plain' };
    const second = await h.run('notification_template', hook({ url: 'http://a/SECRET3', headers }));
    expect(second.changes[0].fields).toHaveLength(4);
    expect(JSON.stringify([first, second])).not.toContain('SECRET');
    expect(JSON.stringify(second)).toContain('text/plain');
  });

  test('one setting can be changed without the others', async () => {
    await h.run('notification_template', hook({ url: 'http://a', headers: {}, password: 'hunter2' }));
    await h.run('notification_template', hook({ http_method: 'PUT' }));
    expect(await stored()).toMatchObject({ url: 'http://a', password: '$encrypted$', http_method: 'PUT' });
  });

  test('a secret is rewritten unless update_secrets is false', async () => {
    const args = hook({ url: 'http://a', headers: {}, password: 'hunter2' });
    await h.run('notification_template', args);
    expect((await h.run('notification_template', args)).changed).toBe(true);
    expect((await h.run('notification_template', { ...args, update_secrets: false })).changed).toBe(false);
  });

  test('another service inherits none of the settings', async () => {
    await h.run('notification_template', hook({ url: 'http://a', headers: {}, password: 'hunter2' }));
    await h.run('notification_template', {
      ...hook({ token: 'xoxb-1', channels: ['#a'] }),
      notification_type: 'slack',
    });
    expect(await stored()).toEqual({ token: '$encrypted$', channels: ['#a'] });
  });
});

test('a check run sees the hosts and groups that a copy of an inventory brings', async () => {
  const check = { check: true };
  await h.run('group', { name: 'g', inventory: 'Demo Inventory', hosts: ['localhost'] });
  await h.run('inventory', { name: 'Twin', organization, copy_from: 'Demo Inventory' }, check);
  expect((await h.run('group', { name: 'g', inventory: 'Twin', hosts: ['localhost'] }, check)).changed).toBe(false);
  expect((await h.run('group', { name: 'g', inventory: 'Twin', hosts: [] }, check)).changed).toBe(true);
});
