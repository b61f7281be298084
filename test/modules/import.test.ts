import { EVERY_TYPE, fill } from '../support/every-type.ts';
import { type Harness, openHarness } from '../support/harness.ts';

let harness: Harness;
let exported: string;
beforeAll(async () => {
  const source = await openHarness();
  await fill(source.runner, EVERY_TYPE);
  exported = JSON.stringify((await source.run('export', {})).assets);
  await source.close();
});
beforeEach(async () => {
  harness = await openHarness();
});
afterEach(() => harness.close());

const organization = { name: 'Default', type: 'organization' };
const one = async (path: string) => (await harness.api(path)).results[0];

function withPasswords() {
  const assets = JSON.parse(exported);
  for (const user of assets.users) user.password = 'first-Passw0rd';
  return assets;
}

test('builds what was exported, as check mode said, and changes nothing the second time', async () => {
  const assets = withPasswords();
  let planned: { changes: unknown[] };
  const requests = await harness.requestsOf(async () => {
    planned = await harness.run('import', { assets }, { check: true });
  });
  expect(requests.filter((line) => !line.startsWith('GET'))).toEqual([]);
  const done = await harness.run('import', { assets });
  expect(done.changes).toHaveLength(planned.changes.length);
  expect(done.warnings).toContainEqual(expect.stringMatching(/"Store"\) is created without its secrets/));
  expect((await harness.run('import', { assets })).changes).toEqual([]);

  const again = (await harness.run('export', {})).assets as typeof assets;
  for (const kind of ['teams', 'credential_types', 'applications', 'inventory_sources', 'execution_environments']) {
    const plain = (list) => list.map(({ related: _, ...item }) => item);
    expect(plain(again[kind])).toEqual(expect.arrayContaining(plain(assets[kind])));
  }
  const rolesIn = ({ users, teams }) => [...users, ...teams].flatMap(({ related }) => related.roles);
  expect(rolesIn(again)).toEqual(expect.arrayContaining(rolesIn(assets)));
  expect(again.workflow_job_templates.flatMap(({ related }) => related.workflow_nodes)).toHaveLength(4);
  expect((await one('inventories/?variables__contains=why')).variables).toMatch(/^# why\n/);
});

test('imports the rest, and names each user who would need a password', async () => {
  const failure = await harness.run('import', { assets: exported }).catch((error) => error);
  expect(failure.message).toMatch(/assets.users\[1\] \("dump-ann"\): password: .*An export holds no passwords/);
  expect(failure.result.changed).toBe(true);
  expect((await harness.api('users/')).count).toBe(1);
  expect(await one('job_templates/?name=Site')).toBeDefined();
});

test.each([[{ password: '$encrypted$' }], [{ password: '' }], [{}]])(
  'keeps a stored secret given %j',
  async (inputs) => {
    const credential = { name: 'Key', organization, credential_type: { name: 'Machine', kind: 'ssh' } };
    await harness.run('credential', { ...credential, inputs: { username: 'old', password: 'stored-secret' } });
    await harness.run('import', {
      assets: { credentials: [{ ...credential, inputs: { username: 'new', ...inputs } }] },
    });
    expect((await one('credentials/?name=Key')).inputs).toEqual({ username: 'new', password: '$encrypted$' });
  },
);

test('removes no member, survey or callback key that the export lacks', async () => {
  const name = 'Demo Job Template';
  const spec = [{ variable: 'a', question_name: 'A', type: 'text', required: false }];
  await harness.run('label', { name: 'kept', organization });
  await harness.run('job_template', { name, labels: ['kept'], survey_spec: { spec }, host_config_key: 'callback' });
  const related = { labels: [{ name: 'added', organization }], credentials: [], survey_spec: {} };
  const { changes } = await harness.run('import', {
    assets: { job_templates: [{ name, host_config_key: '', related }] },
  });
  expect(changes.map(({ action, type }) => `${action} ${type}`)).toEqual(['create label', 'associate job_template']);
});

test('does not pin a schedule to the inventory that awx export copies from its template', async () => {
  const { assets } = await harness.run('export', { job_templates: 'all' });
  const [{ natural_key, inventory }] = (assets as Record<string, Record<string, unknown>[]>).job_templates;
  const rrule = 'DTSTART:20400101T030000Z RRULE:FREQ=DAILY;INTERVAL=1';
  const schedules = [{ name: 'Daily', rrule, unified_job_template: natural_key, inventory }];
  await harness.run('import', { assets: { ...(assets as object), schedules } });
  expect((await one('schedules/?name=Daily')).inventory).toBeNull();
});

test('reports every mistake before it writes', async () => {
  const assets = { organizations: [{ name: 'Fine' }, { name: 'Bad', max_hosts: 'many' }], team: [], users: 'ann' };
  await expect(harness.run('import', { assets })).rejects.toThrow(
    /organizations\[1\].max_hosts: must be a whole number.*\n.*team: is not a kind.*teams.*\n.*users: must be a list/,
  );
  expect(await one('organizations/?name=Fine')).toBeUndefined();
});

test('warns of a field that only another version has', async () => {
  const assets = { organizations: [{ name: 'New', opa_query_path: 'x', custom_virtualenv: null }] };
  expect((await harness.run('import', { assets })).warnings).toEqual([expect.stringContaining('opa_query_path')]);
});
