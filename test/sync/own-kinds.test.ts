import { fetch } from 'undici';
import { parseData } from '../../src/base/yaml.ts';
import { connect, defineModule, defineResource, p } from '../../src/index.ts';
import { json, later, serve } from '../http/harness.ts';
import { linesOf, useSync } from './harness.ts';

const sync = useSync();
const help = 'An option.';
const name = p.name({ required: true, help });
const organization = p.ref('organizations', { required: true, help });

async function towerWith(modules, host = sync.sandbox.url) {
  const { username, password } = sync.sandbox;
  const tower = await connect({ host, username, password, config_file: '/dev/null', env: {}, modules });
  later(() => tower.close());
  return tower;
}

/** Plans, applies, prunes and dumps a list whose first two items stay and whose third is pruned. */
async function expectWholeCycle(tower, variable: string, type: string, items) {
  const config = (list) => ({ controller_organizations: [{ name: 'Default' }], [variable]: list });
  const names = items.map((item) => item.name ?? item.title);
  expect(linesOf(await tower.plan(config(items)))).toEqual(names.map((one) => `create ${type} ${one}`));
  expect((await tower.apply(config(items))).objects.create).toBe(3);
  expect(linesOf(await tower.plan(config(items), { prune: true }))).toEqual([]);
  expect(linesOf(await tower.apply(config(items.slice(0, 2)), { prune: true }))).toEqual([
    `delete ${type} ${names[2]}`,
  ]);
  const dumped = parseData((await tower.dump()).yaml.replaceAll(/!env \w+|!unsafe/g, ''));
  expect(dumped[variable]).toEqual(items.slice(0, 2));
  expect(linesOf(await tower.plan(config(dumped[variable]), { prune: true }))).toEqual([]);
  return dumped;
}

test('a list on an endpoint that a bundled module has too takes its place in a dump', async () => {
  const params = { name, organization, motto: p.string({ field: 'description', help }) };
  const crew = defineResource({
    endpoint: 'teams',
    list: 'crews',
    summary: 'A crew.',
    identity: ['name', 'organization'],
    params,
  });
  const tower = await towerWith({ crew });
  const items = ['A', 'B', 'C'].map((one) => ({ name: one, organization: 'Default', motto: `Go ${one}` }));
  expect(await expectWholeCycle(tower, 'controller_crews', 'team', items)).not.toHaveProperty('controller_teams');
  const twice = { controller_crews: items, controller_teams: [{ name: 'A', organization: 'Default' }] };
  await expect(tower.plan(twice)).rejects.toThrow('the team "A" is declared twice');
});

test("a plugin's traits protect objects of an endpoint that a bundled module has too", async () => {
  const crew = defineResource({
    ...{ endpoint: 'teams', list: 'crews', summary: 'A crew.' },
    identity: ['name', 'organization'],
    traits: { isBuiltIn: (row) => row.name === 'Built in', prune: (row) => row.name !== 'Kept' },
    params: { name, organization, ticket: p.string({ required: true, field: false, help }) },
  });
  const tower = await towerWith({ crew });
  for (const one of ['Built in', 'Kept', 'Stray']) await tower.team({ name: one, organization: 'Default' });
  const nothing = { controller_organizations: [{ name: 'Default' }], controller_crews: [] };
  expect(linesOf(await tower.apply(nothing, { prune: true }))).toEqual(['delete team Stray']);
  expect((await tower.dump()).yaml).not.toContain('Built in');
});

test("an object that a plugin's list cannot describe is dumped in the bundled list", async () => {
  const machine = defineResource({
    ...{ endpoint: 'hosts', list: 'machines', summary: 'A machine.' },
    identity: ['instance_id', 'inventory'],
    params: {
      instance_id: p.name({ required: true, help }),
      inventory: p.ref('inventories', { required: true, help }),
      name,
    },
  });
  const tower = await towerWith({ machine });
  await tower.machine({ instance_id: 'i-1', name: 'one', inventory: 'Demo Inventory' });
  const dumped = parseData((await tower.dump()).yaml.replaceAll(/!env \w+|!unsafe/g, ''));
  expect(dumped).toMatchObject({
    controller_hosts: [{ name: 'localhost' }],
    controller_machines: [{ instance_id: 'i-1' }],
  });
});

test("apply makes the write of a module's hook, which no plan can show", async () => {
  const crew = defineResource({
    ...{ endpoint: 'teams', list: 'crews', summary: 'A crew.' },
    identity: ['name', 'organization'],
    params: { name, organization },
    async run({ module, converge }) {
      await converge({ on_create: (same, item) => same.update_if_needed('teams', item, { description: 'hooked' }) });
      return module.finish();
    },
  });
  const tower = await towerWith({ crew });
  await tower.apply({ controller_crews: [{ name: 'A', organization: 'Default' }] });
  expect((await tower.dump()).yaml).toMatch(/name: A\n/);
  expect(await (await tower.open()).get_one('teams', { name: 'A' })).toMatchObject({ description: 'hooked' });
});

test('get_one finds nothing by an empty list, and refuses an undefined name in any form', async () => {
  const module = await (await towerWith({})).open();
  expect(await module.get_one('projects', { name: [] })).toBeNull();
  const vague = module.get_one('projects', { name__iexact: undefined, organization: 1 });
  await expect(vague).rejects.toThrow('name__iexact is undefined');
});

test('two modules cannot have the same list', async () => {
  const squad = defineResource({
    endpoint: 'teams',
    list: 'teams',
    summary: 'A squad.',
    identity: ['name'],
    params: { name },
  });
  await expect(towerWith({ squad })).rejects.toThrow('The modules team and squad both have the list controller_teams.');
});

test('a module that replaces a bundled one gets its list, and other modules still find its objects', async () => {
  const run = async (module, args) => module.finish({ seen: args.name });
  const tower = await towerWith({ inventory: defineModule({ summary: 'Does nothing.', params: { name }, run }) });
  const config = {
    controller_inventories: [{ name: 'Lab' }],
    controller_hosts: [{ name: 'a', inventory: 'Demo Inventory++Default' }],
  };
  expect(linesOf(await tower.apply(config))).toEqual(['create host a']);
});

describe('an endpoint that towerkit does not know', () => {
  /** The sandbox, with one more list at `path`. */
  async function serverWith(path: string, type: string | undefined) {
    const rows = [];
    let lastId = 0;
    const handle = async ({ method, url, body, headers }, response) => {
      if (!url.pathname.startsWith(path)) {
        if (url.pathname.startsWith('/api/eda/')) return { count: 0, next: null, results: [] };
        const sent = { method, headers: { authorization: headers.authorization, 'content-type': 'application/json' } };
        const reply = await fetch(sync.sandbox.url + url.pathname + url.search, {
          ...sent,
          body: JSON.stringify(body),
        });
        return json(response, reply.status, JSON.parse((await reply.text()) || 'null'));
      }
      const row = rows.find(({ id }) => id === Number.parseInt(url.pathname.slice(path.length), 10));
      if (method === 'POST') return json(response, 201, rows[rows.push({ ...body, type, id: ++lastId }) - 1]);
      if (method === 'PATCH') return json(response, 200, Object.assign(row, body));
      if (method === 'DELETE') return json(response, 200, rows.splice(rows.indexOf(row), 1));
      const filters = [...url.searchParams].filter(([key]) => !['page_size', 'order_by'].includes(key));
      const results = rows.filter((one) => filters.every(([key, value]) => String(one[key]) === value));
      return json(response, 200, { count: results.length, next: null, results });
    };
    const index = { apis: { controller: '/api/', eda: '/api/eda/' } };
    return { rows, url: (await serve(handle, { index })).url };
  }

  test('its identity is obeyed, whatever its options and fields are called', async () => {
    const { rows, url } = await serverWith('/api/v2/crews/', 'crew');
    const params = {
      title: p.name({ required: true, field: 'callsign', help }),
      shift: p.choice(['day', 'night'], { required: true, help }),
      owner: p.ref('organizations', { required: true, field: 'organization', help }),
      size: p.integer({ help }),
    };
    const crew = defineResource({
      endpoint: 'crews',
      list: 'crews',
      summary: 'A crew.',
      identity: ['title', 'shift', 'owner'],
      params,
    });
    const tower = await towerWith({ crew }, url);
    const items = [
      ['A', 'day'],
      ['B', 'day'],
      ['A', 'night'],
    ].map(([title, shift]) => ({ title, shift, owner: 'Default', size: 2 }));
    await expectWholeCycle(tower, 'controller_crews', 'crew', items);
    expect(await tower.crew({ ...items[0], size: 3 })).toMatchObject({
      name: 'A',
      id: rows[0].id,
      changes: [{ action: 'update' }],
    });
    expect(await tower.crew(items[2])).toMatchObject({ changes: [{ action: 'create' }] });
    expect(rows.map(({ callsign, shift, size }) => `${callsign} ${shift} ${size}`)).toEqual([
      'A day 3',
      'B day 2',
      'A night 2',
    ]);
  });

  test("a kind of another service is apart from the controller's kind of the same name", async () => {
    const { url } = await serverWith('/api/eda/v1/projects/', undefined);
    const eda_project = defineResource({
      ...{ service: 'eda', endpoint: 'projects', list: 'projects', summary: 'A project of rulebooks.' },
      identity: ['name', 'organization'],
      params: { name, organization },
    });
    const items = ['A', 'Demo Project', 'Z'].map((one) => ({ name: one, organization: 'Default' }));
    const dumped = await expectWholeCycle(await towerWith({ eda_project }, url), 'eda_projects', 'eda_project', items);
    expect(dumped.controller_projects).toMatchObject([{ name: 'Demo Project', scm_type: 'git' }]);
    const alone = await towerWith({ eda_project });
    await expect(alone.eda_project(items[0])).rejects.toThrow('has no eda service');
  });
});
