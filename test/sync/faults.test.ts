import { InterruptedError } from '../../src/base/errors.ts';
import type { Report } from '../../src/sync/index.ts';
import { startFaultyProxy } from '../support/faulty-proxy.ts';
import { linesOf, openSync, SAMPLES, smallEstate, syncOn, useSync } from './harness.ts';

const sync = useSync();
const estate = smallEstate();

/** How many objects of each kind the server has. */
async function made({ api }) {
  const lists = ['users', 'teams', 'credentials', 'inventories', 'hosts', 'groups', 'schedules', 'unified_jobs'];
  const all = [...lists, 'organizations', 'workflow_job_template_nodes', 'unified_job_templates'];
  return Promise.all(all.map(async (list) => `${list}: ${(await api(`${list}/`)).count}`));
}

let clean: { counts: Report['counts']; made: unknown };
beforeAll(async () => {
  const own = await openSync();
  clean = { counts: (await own.apply(estate)).counts, made: await made(own) };
  await own.sandbox.close();
});

test.each([1, 3, 4])('with refusals and lost replies, everything is built exactly once (seed %d)', async (seed) => {
  const proxy = await startFaultyProxy(sync.sandbox.url, { seed, refuse: 0.1, lose: 0.2 });
  const { counts } = await syncOn({ ...sync.sandbox, url: proxy.url })
    .apply(estate)
    .finally(() => proxy.close());
  expect(proxy.requests.some(({ method, fate }) => method === 'POST' && fate === 'lost')).toBe(true);
  expect({ counts, made: await made(sync) }).toEqual(clean);
  expect(linesOf(await sync.plan(estate))).toEqual([]);
});

test('two applies that race both succeed, and make each object once', async () => {
  let planned = 0;
  let release: (yes: boolean) => void;
  const both = new Promise<boolean>((resolve) => {
    release = resolve;
  });
  const confirm = () => {
    if (++planned === 2) release(true);
    return both;
  };
  await Promise.all([sync.apply(estate, { confirm }), sync.apply(estate, { confirm })]);
  expect(sync.sandbox.requests.some(({ status }) => status === 400)).toBe(true);
  expect(await made(sync)).toEqual(clean.made);
  expect(linesOf(await sync.plan(estate))).toEqual([]);
});

test('applies that are each interrupted after one write say what they did, and together finish the job', async () => {
  for (let writes = 1; ; writes++) {
    const stop = new AbortController();
    const log = () => sync.writes().length >= writes && stop.abort();
    const ended = await sync.apply(estate, {}, { signal: stop.signal, concurrency: 1, log }).catch((error) => error);
    if (!(ended instanceof Error)) break;
    expect(ended).toBeInstanceOf(InterruptedError);
    expect(sync.writes()).toHaveLength(writes);
    const { counts, changes } = (ended as InterruptedError).result as unknown as Report;
    expect([counts.failed, counts.ok + counts.skipped]).toEqual([0, clean.counts.ok]);
    expect(changes).not.toEqual([]);
  }
  expect(sync.writes().length).toBeGreaterThan(15);
  expect(linesOf(await sync.plan(estate))).toEqual([]);
  expect([await made(sync), (await sync.api('tokens/')).count]).toEqual([clean.made, 0]);
});

describe('when the server changes between the plan and the apply', () => {
  const teams = (...items) => ({ controller_teams: items.map((item) => ({ organization: 'Default', ...item })) });
  const meanwhile = (change) => ({ confirm: async () => Boolean(await sync.apply(change)) });

  test('a write that the plan did not show is refused, and the rest is made', async () => {
    const inventory = (more) => ({ controller_inventories: [{ name: 'Lab', organization: 'Default', ...more }] });
    await sync.apply(inventory({ description: 'old', variables: { a: 1 } }));
    const wanted = { ...inventory({ description: 'new', variables: { a: 1 } }), ...teams({ name: 'Ops' }) };
    const error = await sync.apply(wanted, meanwhile(inventory({ variables: { a: 2 } }))).catch((thrown) => thrown);
    expect(error.message).toContain('did not update variables.a of the inventory "Lab"');
    expect(linesOf(error.result)).toEqual(['create team Ops']);
    expect((await sync.one('inventories', 'Lab')).description).toBe('old');
  });

  test('an object that has gone is not created again', async () => {
    await sync.apply(teams({ name: 'Ops' }));
    const applying = sync.apply(
      teams({ name: 'Ops', description: 'x' }),
      meanwhile(teams({ name: 'Ops', state: 'absent' })),
    );
    await expect(applying).rejects.toThrow('did not create the team "Ops"');
  });

  test('a member that someone added is not removed', async () => {
    const inventory = 'Demo Inventory';
    const group = (...hosts) => ({ controller_groups: [{ name: 'web', inventory, hosts }] });
    await sync.apply({ controller_hosts: ['a', 'b', 'c'].map((name) => ({ name, inventory })), ...group('a', 'b') });
    await expect(sync.apply(group('a'), meanwhile(group('a', 'c')))).rejects.toThrow('did not disassociate hosts "c"');
  });

  test('an object that someone else has created is brought into line', async () => {
    const done = await sync.apply(
      teams({ name: 'Ops', description: 'mine' }),
      meanwhile(teams({ name: 'Ops', description: 'theirs' })),
    );
    expect(linesOf(done)).toEqual(['update team Ops description']);
  });
});

test("what another client changes during a project's sync is seen by the items that follow it", async () => {
  const organization = 'Default';
  const project = { name: 'P', organization, scm_type: 'git', scm_url: SAMPLES };
  const templates = (more) =>
    ['A', 'B'].map((name) => ({ name, playbook: 'hello_world.yml', ask_inventory_on_launch: true, ...more }));
  await sync.apply({
    controller_projects: [{ ...project, name: 'Old' }],
    controller_templates: templates({ project: 'Old', forks: 1 }),
  });
  const { id } = await sync.one('job_templates', 'B');
  const server = await startFaultyProxy(sync.sandbox.url, {
    refuse: 0,
    lose: 0,
    before: (path) => path.includes('/project_updates/') && sync.api(`job_templates/${id}/`, 'PATCH', { forks: 9 }),
  });
  const [early, late] = templates({ forks: 1 });
  const wanted = {
    controller_projects: [project],
    controller_templates: [
      { ...early, project: 'Old', description: 'reads the list before the sync' },
      { ...late, project: 'P' },
    ],
  };
  const applying = syncOn({ ...sync.sandbox, url: server.url }).apply(wanted);
  await expect(applying.finally(() => server.close())).rejects.toThrow('did not update forks of the job template "B"');
});
