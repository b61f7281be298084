import { spawnSync } from 'node:child_process';
import { modules } from '../../modules/index.ts';
import * as sdk from '../../src/index.ts';
import { useCli } from '../support/cli.ts';

const { connect, defineModule, p, reference, TowerModule } = sdk;
const cli = useCli();
const open: sdk.Tower[] = [];
const OPS = { name: 'Ops', organization: 'Default' };

async function connected(options = {}) {
  const tower = await connect({ env: cli().env, cwd: cli().dir, ...options });
  open.push(tower);
  return tower;
}

afterEach(() => Promise.all(open.splice(0).map((tower) => tower.close())));

test("one call's result is the next one's reference, and outputs read the object", async () => {
  const tower = await connected();
  const organization = await tower.organization({ name: 'Acme' });
  const outputs = { owner: ['SELF', 'summary_fields', 'organization', 'name'] } as const;
  expect(await tower.team({ name: 'Ops', organization }, { outputs })).toMatchObject({
    changed: true,
    outputs: { owner: 'Acme' },
  });
  await tower.close();
  expect((await cli().run('get tokens --json')).json).toEqual([]);
  await expect(tower.team(OPS)).rejects.toThrow('has been closed');
});

test('check calls build on each other and write nothing, until a call says otherwise', async () => {
  const tower = await connected({ check: true });
  const organization = await tower.organization({ name: 'Acme' });
  expect(await tower.team({ name: 'Ops', organization })).toMatchObject({ changed: true });
  expect(cli().writes()).toEqual([]);
  expect((await tower.organization({ name: 'Acme' }, { check: false })).id).toBeGreaterThan(0);
  expect(await tower.organization({ name: 'Acme' })).toMatchObject({ changed: false });
});

test('a long-lived connection sees what another client did', async () => {
  const [tower, other] = [await connected(), await connected()];
  const description = sdk.lookup('teams', { name: 'Ops' }, 'description');
  const copy = () => tower.organization({ name: 'Acme', description });
  await tower.team({ ...OPS, description: 'first' });
  await copy();
  await other.team({ ...OPS, description: 'second' });
  expect((await copy()).changes[0].fields).toMatchObject([{ before: 'first', after: 'second' }]);
  expect(await tower.team({ ...OPS, description: 'first' })).toMatchObject({ changed: true });
  await other.team({ ...OPS, state: 'absent' });
  expect((await tower.team(OPS)).changes).toMatchObject([{ action: 'create' }]);
});

test('so does a module that is kept open', async () => {
  const [tower, other] = [await connected(), await connected()];
  const template = (await tower.job_template({ name: 'Demo Job Template' })).id;
  const kept = [await tower.open(), await TowerModule.load({ env: cli().env, cwd: cli().dir })];
  const look = async (module) => {
    const item = await module.resolve('job_templates', template);
    return [item.description, (await module.get_members('job_templates', item, 'credentials')).length];
  };
  for (const module of kept) expect(await look(module)).toEqual(['', 1]);
  await other.job_template({ name: 'Demo Job Template', description: 'theirs', credentials: [] });
  for (const module of kept) expect(await look(module)).toEqual(['theirs', 0]);
});

test('a check call holds only the fields that it would write', async () => {
  const [tower, other] = [await connected({ check: true }), await connected()];
  const [name, variables] = ['Demo Inventory', { a: 1 }];
  const inventory = { name, organization: 'Default', description: 'ours' };
  await tower.inventory(inventory);
  await other.inventory({ ...inventory, description: 'theirs', variables });
  expect(await tower.inventory({ ...inventory, variables })).toMatchObject({ changed: false });
});

test('your own modules and resolvers work like the bundled ones', async () => {
  const count = defineModule({
    summary: 'Count objects.',
    params: { endpoint: p.string({ required: true, help: 'What to count.' }) },
    run: async (module, { endpoint }) => module.finish({ count: (await module.get_all(endpoint)).length }),
  });
  const tower = await connected({ modules: { count }, resolvers: { plural: (word) => `${word}s` } });
  expect(await tower.count({ endpoint: reference('plural', 'host') })).toMatchObject({ changed: false, count: 1 });
  await expect(connected({ modules: { close: count } })).rejects.toThrow('cannot be named "close"');
});

test('get reads the objects that match, with names, results and references in the filter', async () => {
  const tower = await connected({ env: { ...cli().env, WHERE: 'Farm' } });
  const inventory = await tower.inventory({ name: 'Farm', organization: 'Default' });
  const hosts = Array.from({ length: 201 }, (_, index) => ({ name: `web${index}` }));
  const { ids } = await tower.bulk_host_create({ inventory, hosts });
  const names = async (endpoint, filter) => (await tower.get(endpoint, filter)).map(({ name }) => name);
  for (const given of ['Farm', inventory, inventory.id, sdk.env('WHERE'), { name: 'Farm', organization: 'Default' }])
    expect(await tower.get('hosts', { inventory: given })).toHaveLength(201);
  expect(await tower.get('hosts', { name: 'web7' })).toMatchObject([{ id: ids[7], enabled: true, variables: '' }]);
  expect(await names('hosts', { id__in: [ids[1], { id: ids[2] }], order_by: '-id' })).toEqual(['web2', 'web1']);
  expect(await names('hosts', { or__name: ['web1', 'web2,web3'] })).toEqual(['web1']);
  expect(await names('hosts', { name: 'web1', created__gt: new Date(0) })).toEqual(['web1']);
  expect(await names('hosts', { created__lt: new Date(0) })).toEqual([]);
  expect(await names('hosts', { not__inventory: 'Farm' })).toEqual(['localhost']);
  for (const given of [['Farm'], [{ name: 'Farm', organization: 'Default' }], [inventory], String(inventory.id)])
    expect(await tower.get('hosts', { inventory__in: given })).toHaveLength(201);
  expect(await names('hosts', { or__created__lt: [new Date(0)] })).toEqual([]);
  expect(await names('hosts', { id__in: [] })).toEqual([]);
  expect(await names('hosts', { name__endswith: 'b0', description: undefined })).toEqual(['web0']);
  expect(await names('job_templates', { project: 'Demo Project' })).toEqual(['Demo Job Template']);
  expect(await names('job_templates', { project: null })).toEqual([]);
  expect(await tower.get('me')).toMatchObject([{ username: cli().sandbox.username }]);
});

test('get names the cause where it cannot answer, and never drops a filter', async () => {
  const tower = await connected();
  await expect(tower.get('hosts', { inventory: 'Nowhere' })).rejects.toThrow(sdk.NotFoundError);
  await expect(tower.get('hosts', { id__in: [{ name: 'web' }] })).rejects.toThrow('id__in: must be a list of plain');
  await expect(tower.get('teams', { name__in: ['Ops, EU'] })).rejects.toThrow('Give the list as or__name instead.');
  await expect(tower.get('hosts', 'web')).rejects.toThrow('takes an endpoint and perhaps a filter');
  await expect(tower.get()).rejects.toThrow('takes an endpoint and perhaps a filter');
  await expect(tower.get('hots')).rejects.toMatchObject({ status: 404 });
  await expect(tower.get('ping')).rejects.toThrow('ping is not a list');
});

test('get gives what is on the server now, and nothing that is only planned', async () => {
  const [tower, other] = [await connected({ check: true }), await connected()];
  const planned = await tower.inventory({ name: 'Farm', organization: 'Default' });
  expect(await tower.get('inventories', { name: 'Farm' })).toEqual([]);
  expect(await tower.get('hosts', { inventory: planned })).toEqual([]);
  await other.inventory({ name: 'Farm', organization: 'Default' });
  expect(await tower.get('inventories', { name: 'Farm' })).toHaveLength(1);
});

test('a module wins over a method that came after release 0.2.0', async () => {
  const first = ['open', 'output', 'validate', 'plan', 'apply', 'dump', 'close'];
  const later = Object.keys(await connected()).filter((name) => !(name in modules) && !first.includes(name));
  const mine = defineModule({ summary: 'Mine.', params: {}, run: async (module) => module.finish({ mine: true }) });
  expect(later).toContain('get');
  for (const name of [...later, 'pull', 'diff', 'uses', 'who_can', 'unused'])
    expect(await (await connected({ modules: { [name]: mine } }))[name]()).toMatchObject({ mine: true });
  for (const name of first) await expect(connected({ modules: { [name]: mine } })).rejects.toThrow('cannot be named');
});

test('await using closes the connection, also after a failure', async () => {
  const work = async () => {
    await using tower = await connect({ env: cli().env, cwd: cli().dir });
    await tower.team(OPS);
    expect(cli().sandbox.requests).toContainEqual(expect.objectContaining({ path: expect.stringMatching(/tokens/) }));
    await tower.team({ ...OPS, organization: 'Nowhere' });
  };
  await expect(work()).rejects.toThrow(sdk.NotFoundError);
  expect((await cli().run('get tokens --json')).json).toEqual([]);
});

test('open gives a subclass a task of its own', async () => {
  class Teams extends TowerModule {
    add(name: string) {
      return this.create_if_needed('teams', null, { name, organization: 1 }, { handle_response: false });
    }
  }
  const teams = await (await connected()).open({ as: Teams });
  await teams.add('A');
  await teams.add('B');
  expect(teams.finish().changes.map(({ name }) => name)).toEqual(['A', 'B']);
});

test('mistakes in plain JavaScript are refused before anything is written', async () => {
  const tower = await connected();
  await expect(tower.team(OPS, { chek: true })).rejects.toThrow('chek: unknown option. Did you mean "check"?');
  await expect(tower.team(OPS, true)).rejects.toThrow(sdk.InputError);
  await expect(tower.team({ ...OPS, descripton: 'x' })).rejects.toThrow(sdk.InputError);
  await expect(tower.team('Ops')).rejects.toThrow('takes its options as an object');
  await expect(connected({ hots: 'x' })).rejects.toThrow('Did you mean "host"?');
  await expect(connected({ config_file: 'none.cfg' })).rejects.toThrow('none.cfg: cannot be read');
  expect(cli().writes()).toEqual([]);
});

test('a failed task throws with what it had done', async () => {
  const broken = { ...OPS, scm_type: 'git', scm_url: 'http://git.invalid/no-such' } as const;
  const error = await (await connected()).project(broken).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(sdk.TaskError);
  expect(error.result).toMatchObject({ changed: true, status: 'failed' });
});

test('the exports are those that are documented', () => {
  const errors = ['Api', 'Connection', 'Input', 'Interrupted', 'NotFound', 'StalePlan', 'Task', 'Tower'].map(
    (kind) => `${kind}Error`,
  );
  const rest = 'TowerModule connect defineModule defineResource diff env file lookup p reference validate'.split(' ');
  expect(Object.keys(sdk).toSorted()).toEqual([...errors, ...rest].toSorted());
});

test('a misspelt or missing option does not compile', () => {
  const tsc = ['node_modules/typescript/bin/tsc', '--project', 'test/sdk'];
  expect(spawnSync(process.execPath, tsc, { encoding: 'utf8' })).toMatchObject({ stdout: '', status: 0 });
});
