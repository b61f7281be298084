// Each shortcut to an inventory's hosts, with the differences that it could hide.
import { modules } from '../../modules/index.ts';
import { dump } from '../../src/estate/dump/index.ts';
import { defineResource, p } from '../../src/index.ts';
import { runnerOn } from '../support/harness.ts';
import { startScriptedProxy } from '../support/scripted-proxy.ts';
import { linesOf, syncOn, useSync } from '../sync/harness.ts';

const world = useSync();
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

function files(inventories: number, hosts: number, host = (_index) => ({})) {
  return {
    controller_organizations: [{ name: 'Acme' }],
    controller_inventories: times(inventories, (at) => ({ name: `site${at}`, organization: 'Acme' })),
    controller_hosts: times(inventories * hosts, (index) => ({
      name: `h${index}`,
      inventory: `site${index % inventories}`,
      ...host(index),
    })),
  };
}

const described = (index) => ({ description: 'Web server', variables: { rack: index % 5 } });
const edit = async (name, body) => world.api(`hosts/${(await world.one('hosts', name)).id}/`, 'PATCH', body);

/** What `work` gives, and the requests that it made. */
async function counted(work) {
  const start = world.sandbox.requests.length;
  const result = await work();
  const paths = world.sandbox.requests.slice(start).map(({ method, path }) => `${method} ${path.slice(8)}`);
  return { result, paths, count: (pattern) => paths.filter((path) => pattern.test(path)).length };
}

/** Runs `work` through a proxy that treats each request as `script` says. */
async function through(script, work) {
  const proxy = await startScriptedProxy(world.sandbox.url, script);
  return work(syncOn({ ...world.sandbox, url: proxy.url })).finally(() => proxy.close());
}

const refusing =
  (pattern, status) =>
  ({ line }) =>
    pattern.test(line)
      ? { status, headers: { 'content-type': 'application/json' }, body: '{"detail": "No."}' }
      : undefined;

const JSON_TYPE = { 'content-type': 'application/json' };

/** Makes each inventory say that it has this many hosts, which is far cheaper than creating them. */
const claiming =
  (total) =>
  async ({ line, pass }) => {
    if (!line.startsWith('GET inventories/?')) return undefined;
    const { status, body } = await pass();
    return { status, headers: JSON_TYPE, body: body.replace(/"total_hosts": ?\d+/g, `"total_hosts": ${total}`) };
  };

describe('variables', () => {
  const declared = files(4, 30, (index) => ({ variables: { rack: index } }));
  beforeEach(() => world.apply(declared));

  test('take one script for each inventory, and one request for all', async () => {
    const { result, count } = await counted(() => world.plan(declared));
    expect([result.changed, count(/\/script/), count(/^GET hosts/)]).toEqual([false, 4, 1]);
  });

  test.each([
    '{"rack": 7, "remote_tower_id": 1}',
    'rack: 7\nremote_host_enabled: "true"',
    '{"rack": 7, "remote\\u005ftower_id": 1}',
  ])('that the script would hide are seen: %s', async (variables) => {
    await edit('h7', { variables });
    expect(linesOf(await world.plan(declared))).toEqual([expect.stringMatching(/^update host h7 variables.remote_/)]);
    const refused = await through(refusing(/variables__contains/, 403), (sync) => sync.plan(declared));
    expect(linesOf(refused)).toHaveLength(1);
    const failed = await through(refusing(/\/script(?!.*towervars)/, 500), (sync) => sync.plan(declared));
    expect(linesOf(failed)).toHaveLength(1);
  });
});

describe.each([
  ['a plan', {}],
  ['an exact plan', { exact: true }],
])('%s of hosts with descriptions', (_, options) => {
  const declared = files(1, 230, described);
  const hostLines = (report) => linesOf(report).filter((line) => / host h/.test(line));
  beforeEach(() => world.apply(declared));

  test('reads two short pages of hosts', async () => {
    const { result, count } = await counted(() => world.plan(declared, options));
    expect(hostLines(result)).toEqual([]);
    expect(count(/^GET hosts\/\?.*(h\d|page_size=200(?!.*or__not__description))/)).toBe(0);
    expect(count(/^GET hosts/)).toBe(2);
  });

  test('sees each edit', async () => {
    await edit('h0', { description: 'web server' });
    await edit('h100', { description: '' });
    await edit('h101', { variables: '{"rack": 9}' });
    await edit('h102', { enabled: false });
    await world.api(`hosts/${(await world.one('hosts', 'h229')).id}/`, 'DELETE');
    expect(hostLines(await world.plan(declared, options))).toEqual([
      'update host h0 description',
      'update host h100 description',
      'update host h101 variables.rack',
      ...(options.exact ? ['update host h102 enabled'] : []),
      'create host h229',
    ]);
  });

  test('sees that the files give another description than most hosts have', async () => {
    const other = files(1, 230, (index) => ({ ...described(index), ...(index > 1 && { description: 'Proxy' }) }));
    const { changes } = await world.plan(other, options);
    const updates = changes.filter(({ type, action }) => type === 'host' && action === 'update');
    expect(updates).toHaveLength(228);
    expect(updates[0].fields).toMatchObject([{ path: 'description', before: 'Web server', after: 'Proxy' }]);
  });

  test('reads the list if the server fails to write the script', async () => {
    const group = (hosts) => ({ ...declared, controller_groups: [{ name: 'web', inventory: 'site0', hosts }] });
    await world.apply(group(['h1', 'h2']));
    await edit('h100', { description: 'Edited' });
    await edit('h101', { variables: 'rack: 1\nlimit: .inf' });
    const report = await through(refusing(/\/script/, 500), (sync) => sync.plan(group(['h1']), options));
    expect(hostLines(report)).toEqual(['update host h100 description', 'update host h101 variables.limit']);
    expect(linesOf(report).filter((line) => / group /.test(line))).toEqual(['disassociate group web hosts h2']);
  });

  test('reads the list if the server refuses the filter', async () => {
    await edit('h100', { description: 'Edited' });
    const report = await through(refusing(/or__not__/, 400), (sync) => sync.plan(declared, options));
    expect(hostLines(report)).toEqual(['update host h100 description']);
  });
});

test('hosts whose descriptions all differ are read from the list', async () => {
  const declared = files(1, 210, (index) => ({ description: `Host ${index}` }));
  await world.apply(declared);
  await edit('h200', { description: 'Host 201' });
  const { result, count } = await counted(() => world.plan(declared));
  expect([linesOf(result), count(/\/script/)]).toEqual([['update host h200 description'], 0]);
});

test('a field that only this server has is not taken to be at its default', async () => {
  const declared = files(1, 210, described);
  await world.apply(declared);
  const lines = [];
  await through(
    async ({ line, pass }) => {
      lines.push(line);
      const answer = line.startsWith('GET hosts/?') && (await pass());
      const body = answer.body?.replaceAll('"instance_id"', '"zone": "a", "instance_id"');
      return answer ? { status: answer.status, headers: { 'content-type': 'application/json' }, body } : undefined;
    },
    (sync) => sync.plan(declared),
  );
  expect(lines.filter((line) => /\/script|or__not__/.test(line))).toEqual([]);
});

describe('prune', () => {
  const few = files(1, 10, described);
  const left = async () => (await world.api('hosts/?inventory__name=site0')).count;

  /** Gives the inventory this many hosts, far faster than an apply would. */
  async function fill(count) {
    await world.apply(few);
    const inventory = (await world.one('inventories', 'site0')).id;
    const strays = times(count - 10, (index) => ({ name: `h${index + 10}`, description: 'Web server' }));
    while (strays.length) await world.api('bulk/host_create/', 'POST', { inventory, hosts: strays.splice(0, 100) });
  }

  test('deletes 1,000 hosts in 30 requests', async () => {
    await fill(1010);
    const { result, paths } = await counted(() => world.apply(few, { prune: true }));
    expect([result.objects.delete, await left()]).toEqual([1000, 10]);
    expect(paths.slice(30)).toEqual([]);
  });

  test.each([{ description: 'Keep me' }, { variables: 'rack: 99' }, { enabled: false }])(
    'keeps a host that was edited after the plan: %j',
    async (body) => {
      await fill(210);
      const confirm = () => edit('h50', body).then(() => true);
      await expect(world.apply(few, { prune: true, confirm })).rejects.toThrow(/"h50" has been edited/);
      expect(await left()).toBe(11);
    },
  );

  test('deletes them one by one on a server without the bulk request', async () => {
    await fill(20);
    await through(refusing(/bulk\/host_delete/, 404), (sync) => sync.apply(few, { prune: true }));
    expect(await left()).toBe(10);
  });

  /** The number of deletions that a prune reports when it fails. */
  const failedPrune = (script, more = {}) =>
    through(script, (sync) => sync.apply(few, { prune: true }, more)).then(
      () => 'no failure',
      ({ result }) => result.objects.delete,
    );

  test.each([
    ['from the start', 0, 0],
    ['after the first batch', 1, 200],
  ])('stops for a job that runs %s, although the login does not see it', async (_, batches, deleted) => {
    await fill(deleted + 20);
    let sent = 0;
    const script = ({ line }) => {
      if (line.startsWith('POST bulk/host_delete')) sent++;
      return sent >= batches ? refusing(/^DELETE hosts/, 409)({ line }) : undefined;
    };
    expect([await failedPrune(script), await left()]).toEqual([deleted, 20]);
  });

  test('reports the half of a split batch that was deleted before the other half failed', async () => {
    await fill(31);
    const statuses = [400, undefined];
    const script = ({ line }) => {
      const status = line.startsWith('POST bulk/host_delete') && (statuses.length ? statuses.shift() : 500);
      return status ? refusing(/./, status)({ line }) : undefined;
    };
    expect([await failedPrune(script), await left()]).toEqual([11, 20]);
  });

  test('sends no queued batch after an interrupt, and reports the one that was under way', async () => {
    await fill(220);
    const interrupt = new AbortController();
    const script = ({ line }) => (line.startsWith('POST bulk/host_delete') ? interrupt.abort() : undefined);
    expect([await failedPrune(script, { signal: interrupt.signal }), await left()]).toEqual([200, 20]);
  });

  test('needs no lookup for each stray when they are a small part of the inventory', async () => {
    await fill(70);
    const { count } = await counted(() => through(claiming(3000), (sync) => sync.apply(few, { prune: true })));
    expect([await left(), count(/^GET hosts.*name=/), count(/^DELETE hosts/)]).toEqual([10, 0, 1]);
  });
});

test('hosts that were created before the other half of their batch failed are reported', async () => {
  const statuses = [400, undefined];
  const script = ({ line }) => {
    const status = line.startsWith('POST bulk/host_create') && (statuses.length ? statuses.shift() : 500);
    return status ? refusing(/./, status)({ line }) : undefined;
  };
  const { result } = await through(script, (sync) => sync.apply(files(1, 8))).catch((error) => error);
  expect(linesOf(result).filter((line) => / host /.test(line))).toEqual(times(4, (index) => `create host h${index}`));
});

describe('in an inventory that seems large', () => {
  test('a description that is too long for a filter is compared all the same', async () => {
    const declared = files(1, 30, () => ({ description: 'é'.repeat(1500) }));
    await world.apply(declared);
    await edit('h25', { description: 'Short' });
    const script = (passing) => refusing(/^.{8000}/, 414)(passing) ?? claiming(300)(passing);
    expect(linesOf(await through(script, (sync) => sync.plan(declared)))).toEqual(['update host h25 description']);
  });

  test.each([
    ['one page has all other descriptions', false],
    ['they take more pages', true],
  ])('a few hosts are compared when %s', async (_, more) => {
    const declared = files(1, 40, described);
    await world.apply(declared);
    await edit('h25', { description: 'Edited' });
    const long = { status: 200, headers: JSON_TYPE, body: '{"count": 900, "next": "/more", "results": []}' };
    const script = (passing) => (more && passing.line.includes('or__not__') ? long : claiming(3000)(passing));
    const { result, count } = await counted(() => through(script, (sync) => sync.plan(declared)));
    expect([linesOf(result), count(/^GET hosts.*name=/)]).toEqual([['update host h25 description'], more ? 40 : 0]);
  });

  test('declared hosts that a source imported are compared without a lookup for each', async () => {
    const declared = files(1, 40, described);
    await world.apply(declared);
    await edit('h35', { description: 'Edited' });
    const asImported = ({ line }) =>
      /^GET hosts.*inventory_sources__isnull/.test(line)
        ? world
            .api(line.includes('isnull=true') ? 'hosts/?id=0' : 'hosts/?page_size=200')
            .then((page) => ({ status: 200, headers: JSON_TYPE, body: JSON.stringify(page) }))
        : undefined;
    const script = (passing) => asImported(passing) ?? claiming(40)(passing);
    const { result, count } = await counted(() => through(script, (sync) => sync.plan(declared)));
    expect([linesOf(result), count(/^GET hosts.*name=/)]).toEqual([['update host h35 description'], 3]);
  });

  test("a plugin's own code gets a host's whole row", async () => {
    await world.apply(files(1, 30, described));
    const dated = defineResource({
      endpoint: 'hosts',
      summary: 'Tell when a host was created.',
      identity: ['name', 'inventory'],
      params: { name: modules.host.params.name, inventory: p.ref('inventories', { help: 'Its inventory.' }) },
      run: async ({ module, existing }) => module.finish({ created: existing.created }),
    });
    const runner = runnerOn(world.sandbox, { batch: true });
    const running = times(5, (index) => runner.run(dated, { name: `h${index}`, inventory: 'site0' }));
    const results = await Promise.all(running).finally(() => runner.close());
    expect(results.map(({ created }) => typeof created)).toEqual(times(5, () => 'string'));
  });
});

test("a dump has each group's members, also if the server fails to write the script", async () => {
  const controller_groups = [
    { name: 'web', inventory: 'site0', hosts: ['h0', 'h2'] },
    { name: 'live', inventory: 'site0', children: ['web'] },
  ];
  await world.apply({ ...files(1, 3), controller_groups });
  const proxy = await startScriptedProxy(world.sandbox.url, refusing(/\/script/, 500));
  const runner = runnerOn({ ...world.sandbox, url: proxy.url }, {}, { modules });
  const { yaml } = await dump(runner).finally(() => runner.close().then(() => proxy.close()));
  expect(yaml).toMatch(/children:\s+- web\n.*hosts:\s+- h0\s+- h2\n/s);
});

test('hosts leave a group at the same time', async () => {
  const withGroup = (hosts) => ({ ...files(1, 3), controller_groups: [{ name: 'web', inventory: 'site0', hosts }] });
  await world.apply(withGroup(['h0', 'h1', 'h2']));
  // The first request is answered only once the second has come.
  const held = [];
  const script = ({ line }) =>
    line.includes('disassociate')
      ? new Promise((release) => {
          if (held.push(release) === 2) for (const one of held) one(undefined);
        })
      : undefined;
  await through(script, (sync) => sync.apply(withGroup(['h0'])));
  expect(await world.names(`groups/${(await world.one('groups', 'web')).id}/hosts/`)).toEqual(['h0']);
});
