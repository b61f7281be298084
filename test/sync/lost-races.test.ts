import { modules } from '../../modules/index.ts';
import { runnerOn } from '../support/harness.ts';
import { type Script, startScriptedProxy } from '../support/scripted-proxy.ts';
import { smallEstate, syncOn, useSync } from './harness.ts';

const sync = useSync();
const [organization, inventory] = ['Acme', 'Acme servers'];
beforeEach(() => sync.apply(smallEstate()));

async function through<T>(script: Script, work: (server) => Promise<T>): Promise<T> {
  const proxy = await startScriptedProxy(sync.sandbox.url, script);
  return work({ ...sync.sandbox, url: proxy.url }).finally(() => proxy.close());
}

function run(script: Script, name: string, args) {
  return through(script, (server) => {
    const runner = runnerOn(server);
    return runner.run(modules[name], args).finally(() => runner.close());
  });
}

const REMOVAL = /^DELETE (?!tokens)|disassociate|host_delete/;
/** Another client makes each removal just before this one does. */
const overtaking: Script = async ({ line, pass }) => void (REMOVAL.test(line) && (await pass()));
const refusals = () => sync.writes().filter(({ status }) => status >= 400);
const idOf = async (endpoint: string, name: string) => (await sync.one(endpoint, name)).id;

test.each([
  ['team', { name: 'Acme ops', organization }],
  ['inventory', { name: inventory, organization }],
  ['host', { name: 'db1', inventory }],
  ['user', { username: 'Acme-ann' }],
])('deleting a %s that someone has just deleted is success', async (module, args) => {
  expect((await run(overtaking, module, { ...args, state: 'absent' })).changed).toBe(true);
  expect(refusals()).toHaveLength(1);
});

test.each([
  ['the member', 'hosts', 'web2'],
  ['the holder', 'groups', 'web'],
])('detaching is success when someone has just deleted %s', async (_, endpoint, name) => {
  const path = `${endpoint}/${await idOf(endpoint, name)}/`;
  const script: Script = async ({ line }) => void (REMOVAL.test(line) && (await sync.api(path, 'DELETE')));
  expect((await run(script, 'group', { name: 'web', inventory, hosts: ['web1'] })).changed).toBe(true);
  expect(refusals()).toHaveLength(1);
});

test.each([
  ['is refused', false],
  ['never arrives', true],
])('when someone deletes the first host of a batch that %s, the others are still deleted', async (_, lost) => {
  const hosts = await Promise.all(['web1', 'web2', 'db1'].map((name) => idOf('hosts', name)));
  let seen = false;
  const script: Script = async ({ line }) => {
    if (seen || !REMOVAL.test(line)) return;
    seen = true;
    await sync.api(`hosts/${Math.min(...hosts)}/`, 'DELETE');
    return lost ? { status: 502 } : undefined;
  };
  await run(script, 'bulk_host_delete', { hosts });
  expect(await sync.names('hosts/')).toEqual(['localhost']);
});

test('a prune succeeds although someone makes each of its deletions first', async () => {
  const files = { ...smallEstate(), controller_hosts: [], controller_groups: [], controller_schedules: [] };
  const options = { prune: true };
  const { counts, objects } = await through(overtaking, (server) => syncOn(server).apply(files, options));
  expect([counts.failed, objects.delete]).toEqual([0, 5]);
  expect(refusals().length).toBeGreaterThan(2);
  expect((await sync.plan(files, options)).changed).toBe(false);
});

test.each([400, 403, 404])('a refusal with %d is an error while the object is there', async (status) => {
  const refusal = { status, headers: { 'content-type': 'application/json' }, body: '{"detail": "No."}' };
  const script: Script = ({ line }) => (REMOVAL.test(line) ? refusal : undefined);
  const tasks = {
    team: { name: 'Acme ops', organization, state: 'absent' },
    group: { name: 'web', inventory, hosts: [] },
    bulk_host_delete: { hosts: [await idOf('hosts', 'web1'), await idOf('hosts', 'db1')] },
  };
  for (const [module, args] of Object.entries(tasks))
    await expect(run(script, module, args)).rejects.toThrow(`HTTP ${status}: No.`);
});
