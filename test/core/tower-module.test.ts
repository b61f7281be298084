import { tmpdir } from 'node:os';
import { modules } from '../../modules/index.ts';
import { ApiError } from '../../src/http/index.ts';
import { defineResource, TowerModule } from '../../src/index.ts';
import { p } from '../../src/params/index.ts';
import { type Harness, openHarness } from '../support/harness.ts';

let h: Harness;
beforeEach(async () => {
  h = await openHarness();
});
afterEach(() => h.close());

const open = async (check = false) => new TowerModule(await h.runner.open({}, { check }));
const ops = { name: 'Ops', organization: 1 };

test('a write ends the task, and a further one throws', async () => {
  const module = await open();
  expect(await module.create_if_needed('teams', null, ops)).toMatchObject({
    changed: true,
    name: 'Ops',
    id: expect.any(Number),
  });
  await expect(module.create_if_needed('teams', null, { ...ops, name: 'Two' })).rejects.toThrow(
    'handle_response: false',
  );
  await expect(module.post_endpoint('teams', ops)).rejects.toThrow('has ended');
  expect((await h.api('teams/')).count).toBe(1);
});

test('with handle_response false the task stays open, and its result is about the first item', async () => {
  const module = await open();
  const step = await module.create_or_update_if_needed(
    'organizations',
    null,
    { name: 'Acme' },
    { handle_response: false },
  );
  expect(step).toMatchObject({ changed: true, item: { name: 'Acme' }, response: { status: 201 } });
  await module.create_if_needed('teams', null, { name: 'Ops', organization: step.item }, { handle_response: false });
  const result = module.finish({ more: 1 });
  expect(result).toMatchObject({ changed: true, id: step.item.id, more: 1 });
  expect(result.changes.map(({ action, type }) => `${action} ${type}`)).toEqual(['create organization', 'create team']);
});

test('a hook runs only when its own call changed something, and never in check mode', async () => {
  const calls = [];
  const hooks = Object.fromEntries(
    ['on_create', 'on_update', 'on_delete'].map((name) => [
      name,
      (_, item) => calls.push(`${name} ${item.description}`),
    ]),
  );
  for (const description of ['a', 'a', 'b', null]) {
    for (const check of [true, false]) {
      const fresh = h.runner.fork({});
      const module = new TowerModule(await fresh.open({}, { check }));
      const existing = await module.get_one('teams', ops);
      if (description) await module.create_or_update_if_needed('teams', existing, { ...ops, description }, hooks);
      else await module.delete_if_needed('teams', existing, hooks);
    }
  }
  expect(calls).toEqual(['on_create a', 'on_update b', 'on_delete b']);
});

test("a hook's own writes are part of the result", async () => {
  const on_create = (module, item) => module.create_if_needed('teams', null, { name: 'Ops', organization: item });
  const result = await (await open()).create_if_needed('organizations', null, { name: 'Acme' }, { on_create });
  expect(result).toMatchObject({ name: 'Acme', changes: [{ type: 'organization' }, { type: 'team', parent: 'Acme' }] });
});

test('create_if_needed leaves an existing item alone, and update_if_needed needs one', async () => {
  const existing = await h.api('teams/', 'POST', ops);
  expect(await (await open()).create_if_needed('teams', existing, { description: 'x' })).toMatchObject({
    changed: false,
    id: existing.id,
  });
  await expect((await open()).update_if_needed('teams', null, ops)).rejects.toThrow('no item of teams');
});

test('get_one gives null for none and lists several', async () => {
  const other = await h.api('organizations/', 'POST', { name: 'Other' });
  for (const organization of [1, other.id]) await h.api('teams/', 'POST', { ...ops, organization });
  const module = await open();
  expect(await module.get_one('teams', { name: 'None' })).toBeNull();
  expect(await module.get_one('teams', { name: 'Ops', organization: 'Other' })).toMatchObject({
    organization: other.id,
  });
  expect(await module.get_all('teams', { name__startswith: 'O' })).toHaveLength(2);
  await expect(module.get_one('teams', { name: 'Ops' })).rejects.toThrow(/"Ops" in Default.*"Ops" in Other/);
});

test('a refusal is thrown in both forms', async () => {
  for (const handle_response of [true, false]) {
    const writing = (await open()).create_if_needed('teams', null, { name: 'No owner' }, { handle_response });
    await expect(writing).rejects.toThrow(ApiError);
  }
});

test('in check mode no kind of write reaches the server', async () => {
  const requests = await h.requestsOf(async () => {
    const module = await open(true);
    const { body } = await module.post_endpoint('job_templates/1/launch');
    await module.wait_for_job('jobs', body.id);
    await module.patch_endpoint('organizations/1', { description: 'x' });
    await module.delete_endpoint('hosts/1');
    expect(module.finish().changes).toHaveLength(3);
  });
  expect(requests).toEqual([]);
});

test('a create that loses a race converges on the winner', async () => {
  const module = await open();
  const existing = await module.get_one('teams', ops);
  const winner = await h.api('teams/', 'POST', ops);
  const result = await module.create_or_update_if_needed('teams', existing, { ...ops, description: 'mine' });
  expect(result).toMatchObject({ id: winner.id, changes: [{ action: 'update', fields: [{ path: 'description' }] }] });
});

test('a subclass loads its own connection, and leaves no token behind', async () => {
  class Teams extends TowerModule {
    async ensure(name: string) {
      const fields = { name, organization: await this.resolve_name_to_id('organizations', 'Default') };
      return this.create_or_update_if_needed('teams', await this.get_one('teams', fields), fields);
    }
  }
  const { url: host, username, password } = h.sandbox;
  const load = () => Teams.load({ host, username, password, config_file: '/dev/null', env: {}, cwd: tmpdir() });
  expect([(await (await load()).ensure('Ops')).changed, (await (await load()).ensure('Ops')).changed]).toEqual([
    true,
    false,
  ]);
  expect((await h.api('tokens/')).count).toBe(0);
});

test("a user's own declaration gets states, renaming and diffs", async () => {
  const crew = defineResource({
    endpoint: 'teams',
    summary: 'A crew.',
    identity: ['name', 'organization'],
    params: {
      name: p.string({ required: true, help: 'Name.' }),
      organization: p.ref('organizations', { required: true, help: 'Owner.' }),
      motto: p.string({ field: 'description', help: 'Motto.' }),
    },
  });
  const run = (args) => h.runner.run(crew, { name: 'A', organization: 'Default', ...args });
  await run({ motto: 'one' });
  expect((await run({ motto: 'two', state: 'exists' })).changed).toBe(false);
  expect((await run({ new_name: 'B' })).changes[0].fields).toEqual([{ path: 'name', before: 'A', after: 'B' }]);
  expect((await run({ new_name: 'B' })).changed).toBe(false);
  expect((await h.api('teams/')).results).toMatchObject([{ name: 'B', description: 'one' }]);
});

test('a failure lists what was done before it', async () => {
  const args = {
    name: 'T',
    project: 'Demo Project',
    playbook: 'hello_world.yml',
    inventory: 'Demo Inventory',
    credentials: ['Demo Credential', 'Ansible Galaxy'],
  };
  const error = await h.run('job_template', args).catch((thrown) => thrown);
  expect(error.status).toBe(400);
  expect(error.result).toMatchObject({ changed: true, changes: [{ action: 'create' }, { action: 'associate' }] });
});

describe('get_one never gives an object that was not asked for', () => {
  beforeEach(async () => {
    await h.run('organization', { name: 'Other' });
    await h.run('team', { name: 'Ops', organization: 'Default' });
  });

  test('a parent may be a natural key', async () => {
    const module = await open();
    expect(await module.get_one('teams', { name: 'Ops', organization: { name: 'Other' } })).toBeNull();
    expect(await module.get_one('teams', { name: 'Ops', organization: { name: 'Default' } })).toMatchObject(ops);
    await expect(module.get_one('teams', { name: 'Ops', organization: { name: 'None' } })).rejects.toThrow('not found');
    await expect(module.get_one('teams', { name: 'Ops', organization: { id: undefined } })).rejects.toThrow();
    await expect(module.get_one('teams', { name: 'Ops', created_by: { name: 'x' } })).rejects.toThrow('needs an id');
  });

  test.each([{ name: undefined }, { id: undefined }, { name: undefined, organization: 1 }, { description: undefined }])(
    'the filter %p is refused, while get_all takes it for any',
    async (filter) => {
      const module = await open();
      await expect(module.get_one('teams', filter)).rejects.toThrow('is undefined');
      expect(await module.get_all('teams', filter)).toHaveLength(1);
    },
  );
});

test('update_secrets: false holds for its own call alone', async () => {
  await h.run('user', { username: 'ann', password: 'first-Passw0rd' });
  const module = await open();
  const ann = await module.get_one('users', { username: 'ann' });
  const changes = async (options) =>
    (await module.update_if_needed('users', ann, { password: 'x-Passw0rd' }, { ...options, handle_response: false }))
      .changed;
  expect([await changes({ update_secrets: false }), await changes({})]).toEqual([false, true]);
});

test('calls that run at once each report, and run a hook for, their own write alone', async () => {
  const inventory = await h.run('inventory', { name: 'Lab', organization: 'Default' });
  const module = await open();
  const existing = await module.get_one('inventories', { id: inventory.id });
  const hooked = [];
  const hook = (_, item) => hooked.push(item.name);
  const options = { on_create: hook, on_update: hook, handle_response: false } as const;
  const creating = module.create_if_needed('teams', null, ops, options);
  // This call is still reading its members when the other has written.
  const members = module.update_if_needed(
    'inventories',
    existing,
    {},
    { ...options, associations: { instance_groups: [], input_inventories: [] } },
  );
  expect((await Promise.all([creating, members])).map(({ changed }) => changed)).toEqual([true, false]);
  expect(hooked).toEqual(['Ops']);
});

test('a declared resource goes through the calls that a subclass overrides', async () => {
  const calls = [];
  class Noting extends TowerModule {
    get_one(endpoint, filter) {
      calls.push(['get_one', endpoint, filter]);
      return super.get_one(endpoint, filter);
    }
    create_or_update_if_needed(endpoint, existing, fields, options) {
      calls.push(['write', endpoint]);
      return super.create_or_update_if_needed(endpoint, existing, { ...fields, description: 'Noted' }, options);
    }
    delete_if_needed(endpoint, existing, options) {
      calls.push(['delete', endpoint]);
      return super.delete_if_needed(endpoint, existing, options);
    }
  }
  const run = async (state) => modules.team.run(new Noting(await h.runner.open({})), { ...ops, state });
  await run('present');
  expect((await h.api('teams/')).results).toMatchObject([{ description: 'Noted' }]);
  await run('absent');
  const lookup = ['get_one', 'teams', ops];
  expect(calls).toEqual([lookup, ['write', 'teams'], lookup, ['delete', 'teams']]);
});
