import { readFileSync } from 'node:fs';
import { startSandbox } from '../../src/sandbox/index.ts';
import { serversOn } from '../compare/harness.ts';
import { Cli } from '../support/cli.ts';
import { customRoles } from '../sync/custom-roles.ts';
import { linesOf, SAMPLES, syncOn } from '../sync/harness.ts';
import { ascenderFiles, expectAscenderCarried } from './ascender.ts';
import { AWX, RECORDINGS, type Recording, startReplay } from './replay.ts';

const text = { type: 'string', default: '' };
const retries = { type: 'integer', default: 3 };

/** A made-up controller, with fields and a choice that no module names. */
const FUTURE: Recording = {
  ...AWX,
  actions: {
    teams: {
      GET: { motto: text, retries, rank: text, mentor: { type: 'id' } },
      POST: { motto: text, retries, mentor: { type: 'id' } },
    },
    inventory_sources: { POST: { source: { type: 'choice', choices: [['netbox', 'NetBox']] } } },
  },
  blanks: { teams: { motto: '', retries: 3, rank: 'computed', mentor: null } },
};

const closers: (() => Promise<unknown>)[] = [];
afterEach(() => Promise.all(closers.splice(0).map((close) => close())));

async function open(recording: Recording) {
  const replay = await startReplay(recording);
  const cli = new Cli(replay.server);
  closers.push(() => cli.close());
  const json = async (words: string, variables?: object) => {
    if (variables) cli.write('a.yml', JSON.stringify(variables, null, 1));
    const result = await cli.run(`${words} --json`);
    expect(result.code ? result.stdout + result.stderr : '').toBe('');
    return result.json;
  };
  const asked = () => replay.requests.filter((line) => /^OPTIONS (?!settings)/.test(line));
  return { ...replay, cli, json, asked };
}

const team = (more = {}) => ({ controller_teams: [{ name: 'Ops', organization: 'Default', ...more }] });
const source = (name: string) => ({
  controller_inventory_sources: [{ name: 'Site', inventory: 'Demo Inventory', source: name }],
});
const workflow = (node = {}) => ({
  controller_workflows: [
    {
      name: 'Rollout',
      organization: 'Default',
      workflow_nodes: [
        { identifier: 'run', unified_job_template: 'Demo Job Template', ...node },
        { identifier: 'ask', unified_job_template: { name: 'Go?', type: 'workflow_approval' } },
      ],
    },
  ],
});

describe('what only the server knows', () => {
  test('AWX 24.6.1 is never asked to describe its objects', async () => {
    const { cli, json, asked } = await open(AWX);
    await json('apply a.yml --yes', { ...team({ description: 'x' }), ...source('ec2'), ...workflow() });
    cli.write('dump.yml', (await json('dump')).yaml);
    expect((await json('plan dump.yml --exact')).changes).toEqual([]);
    expect(asked()).toEqual([]);
  });

  test('a field and a choice are applied and dumped, at one request for each kind', async () => {
    const { cli, json, asked } = await open(FUTURE);
    const files = { ...team({ motto: 'On call', retries: '0' }), ...source('netbox') };
    await json('apply a.yml --yes', files);
    expect(asked().sort()).toEqual(['OPTIONS inventory_sources/', 'OPTIONS teams/']);
    expect((await json('plan a.yml')).changes).toEqual([]);
    const { yaml } = await json('dump');
    expect(yaml).toMatch(/motto: On call\n +retries: 0\n/);
    expect(yaml).toContain('source: netbox');
    expect(yaml).not.toContain('rank');
    cli.write('dump.yml', yaml);
    expect((await json('plan dump.yml --exact')).changes).toEqual([]);
  });

  test.each([
    [team({ moto: 'x' }), /a\.yml:6.*moto: unknown option\. Did you mean "motto"/],
    [team({ rank: 'x' }), /a\.yml:6.*rank: unknown option/],
    [team({ mentor: 1 }), /a\.yml:6.*mentor: unknown option/],
    [team({ retries: 'many' }), /a\.yml:6.*retries: must be a whole number/],
    [source('netbx'), /a\.yml:6.*source: must be one of .*Did you mean "netbox"/],
    [source('ascender'), /a\.yml:6.*source: must be one of /],
  ])('%j is a mistake there', async (files, message) => {
    const { cli } = await open(FUTURE);
    cli.write('a.yml', JSON.stringify(files, null, 1));
    const { code, stderr } = await cli.run('apply a.yml --yes');
    expect([code, stderr]).toEqual([1, expect.stringMatching(message)]);
    expect(cli.writes().filter((line) => !line.startsWith('OPTIONS'))).toEqual([]);
  });

  test('two items that differ only in such a field are not taken for one', async () => {
    const { cli } = await open(FUTURE);
    const controller_teams = ['a', 'b'].flatMap((motto) => team({ motto }).controller_teams);
    const { code, stderr } = await cli.run(['plan', cli.write('a.yml', JSON.stringify({ controller_teams }))]);
    expect([code, stderr]).toEqual([1, expect.stringMatching(/twice|already/)]);
  });

  test('a command and a playbook take them too', async () => {
    const { cli, json, stored } = await open(FUTURE);
    await json('inventory_source --name Site --inventory 1 --source netbox');
    await json('team --args a.yml', { name: 'Ops', organization: 'Default', motto: 'On call' });
    const task = { inventory_source: { name: 'Other', inventory: 'Demo Inventory', source: "{{ 'netbox' }}" } };
    expect((await cli.run(['run', cli.write('play.yml', JSON.stringify([task]))])).code).toBe(0);
    expect([...stored.values()]).toEqual([{ source: 'netbox' }, { motto: 'On call' }, { source: 'netbox' }]);
  });

  test('an enforced item resets the field, and an undo file brings it back', async () => {
    const { json, stored } = await open(FUTURE);
    await json('apply a.yml --yes', team({ retries: 5 }));
    expect((await json('plan a.yml', team())).changes).toEqual([]);
    await json('apply a.yml --yes --undo-file undo.yml', team({ state: 'enforced', motto: 'New' }));
    expect([...stored.values()]).toEqual([{ retries: 3, motto: 'New' }]);
    await json('apply undo.yml --yes');
    expect([...stored.values()]).toEqual([{ retries: 5, motto: '' }]);
  });

  test('pull writes the field into the file', async () => {
    const { cli, json, stored } = await open(FUTURE);
    cli.write('a.yml', 'controller_teams:\n  - name: Ops\n    organization: Default\n    motto: Old\n');
    await json('apply a.yml --yes');
    Object.assign([...stored.values()][0], { motto: 'New', retries: 5 });
    await json('pull a.yml');
    expect(readFileSync(`${cli.dir}/a.yml`, 'utf8')).toMatch(/motto: New\n +retries: 5\n/);
  });

  test('diff shows the field, and a dump and a diff warn of a reference', async () => {
    const { server, json, stored } = await open(FUTURE);
    const servers = serversOn({ ...server, close: async () => {} }, await startSandbox());
    closers.push(servers.close);
    await servers.onBoth((side) => side.apply(team()));
    stored.set(`teams/${(await servers.from.one('teams', 'Ops')).id}`, { motto: 'On call', mentor: 1 });
    const { changes, warnings } = await servers.diff();
    expect(changes).toMatchObject([{ name: 'Ops', fields: [{ path: 'motto', before: 'On call' }] }]);
    expect(warnings).toContainEqual(expect.stringContaining('does not know mentor of the team "Ops"'));
    expect((await json('dump')).warnings).toEqual([
      'A dump leaves out mentor, which towerkit cannot set, of the teams "Ops".',
    ]);
  });

  test('validate accepts what some controller is known to have, and nothing else', async () => {
    const { cli, requests } = await open(AWX);
    const validate = async (files: object) =>
      (await cli.run(['validate', cli.write('a.yml', JSON.stringify(files))])).code;
    expect(await validate({ ...source('ascender'), ...workflow({ max_retries: 2 }) })).toBe(0);
    for (const files of [source('ascendr'), workflow({ max_retries: 'x' }), team({ max_retries: 2 })])
      expect(await validate(files)).toBe(1);
    expect(requests).toEqual([]);
  });
});

describe('what the server lacks', () => {
  const inventory = (more: object) => ({ controller_inventories: [{ name: 'Web', organization: 'Default', ...more }] });

  test.each([
    ['opa_query_path', 'acme/web', AWX],
    [
      'prevent_instance_group_fallback',
      true,
      { ...AWX, missingFields: { inventories: ['prevent_instance_group_fallback'] } },
    ],
  ])('%s is a warning and no change', async (field, value, recording) => {
    const { json } = await open(recording);
    const msg = `This server's inventories have no ${field}, so that is not applied.`;
    const first = await json('apply a.yml --yes', inventory({ [field]: value }));
    expect(first.warnings).toEqual([expect.stringContaining(msg)]);
    expect(await json('plan a.yml')).toMatchObject({ changes: [], unchecked: [{ what: 'field', msg }] });
    const enforced = await json('plan a.yml', inventory({ state: 'enforced' }));
    expect(enforced).toMatchObject({ changes: [], unchecked: [], warnings: [] });
  });

  test('a task names the feature', async () => {
    const { cli } = await open({ ...AWX, missing: ['applications', 'tokens'] });
    const application = await cli.run('application --name Portal --organization Default');
    expect([application.code, application.stderr]).toEqual([
      2,
      expect.stringContaining('This server has no applications.'),
    ]);
    expect((await cli.run('token')).stderr).toContain('this server lacks the feature "tokens"');
  });

  test('the settings of a feature are a warning, and a misspelt one an error', async () => {
    const { cli, json } = await open(RECORDINGS['awx-devel-2024-10']);
    const settings = { AUTH_LDAP_SERVER_URI: 'ldap://ldap.invalid', MAX_FORKS: 7 };
    const report = await json('apply a.yml --yes', { controller_settings: [{ settings }] });
    expect(linesOf(report)).toEqual(['update settings all MAX_FORKS']);
    expect(report.unchecked).toMatchObject([{ msg: expect.stringContaining('has no LDAP login') }]);
    expect((await cli.run('settings --name MAX_FORK --value 1')).code).toBe(1);
  });
});

describe('what the server does differently', () => {
  test.each([
    ['Controller Team Member', []],
    ['Any other', ['~ team "Ops" in Default roles: unset -> "use on inventory Demo Inventory"']],
  ])('diff counts the role beside an assignment, unless the server grants both at once: %s', async (name, lines) => {
    const servers = serversOn(await startSandbox(), await startSandbox());
    closers.push(servers.close);
    const controller_role_definitions = [{ name, content_type: 'awx.project', permissions: ['awx.view_project'] }];
    const controller_role_team_assignments = [
      { team: 'Ops', role_definition: 'Inventory Use', object: 'Demo Inventory' },
    ];
    await servers.onBoth((side) =>
      side.apply({ ...team(), controller_role_definitions, controller_role_team_assignments }),
    );
    await servers.to.apply({ controller_roles: [{ team: 'Ops', role: 'use', inventory: 'Demo Inventory' }] });
    expect(await servers.lines()).toEqual(lines);
  });

  test.each([
    ['Ascender', RECORDINGS['ascender-25.5.1'], 0],
    ['AWX 24.6.1', AWX, 1],
  ])(
    "a superuser's role on a template that it created is drift only if someone gave it: %s",
    async (_, recording, count) => {
      const { server } = await open(recording);
      const servers = serversOn(await startSandbox(), { ...server, close: async () => {} });
      closers.push(servers.close);
      const at = { name: 'Site', organization: 'Default' };
      const files = {
        controller_organizations: [{ name: 'Default' }],
        controller_projects: [{ ...at, scm_type: 'git', scm_url: SAMPLES }],
        controller_templates: [{ ...at, project: 'Site', playbook: 'hello_world.yml', inventory: 'Demo Inventory' }],
      };
      await servers.onBoth((side) => side.apply(files));
      await servers.to.apply({ controller_roles: [{ user: 'admin', role: 'admin', job_template: 'Site' }] });
      const pruning = linesOf(await servers.to.plan({ ...files, controller_roles: [] }, { exact: true }));
      for (const lines of [await servers.lines(), pruning])
        expect(lines.filter((line) => /admin/.test(line) && /Site/.test(line))).toHaveLength(count);
    },
  );

  test("a dump carries Ascender's own fields, and warns of the rest", async () => {
    const { cli, server, stored } = await open(RECORDINGS['ascender-25.5.1']);
    const cloud = { credential_type: 'Amazon Web Services', inputs: { username: 'key' } };
    await expectAscenderCarried(cli, ascenderFiles('Acme', cloud), async () => {
      const nodes = 'workflow_job_template_nodes';
      const [ask, run] = (await syncOn(server).api(`${nodes}/?order_by=identifier`)).results;
      const edge = { id: ask.id, trigger: 'success', artifact_key: 'stage', operator: 'eq', expected_value: 'live' };
      Object.assign(stored.get(`${nodes}/${run.id}`), { condition_nodes: [ask.id], condition_edges: [edge] });
      ask.summary_fields.unified_job_template.required_approvals = 2;
      stored.set(`${nodes}/${ask.id}`, { summary_fields: ask.summary_fields });
    });
  });

  test('schedules that all read as disabled are dumped and compared as they are stored', async () => {
    const { cli, json } = await open({ ...AWX, fixed: { schedules: { enabled: false } } });
    const schedule = (name: string, enabled: boolean, start = '2040', end = '') => {
      const rrule = `DTSTART:${start}0101T030000Z RRULE:FREQ=DAILY;INTERVAL=1${end}`;
      return { name, enabled, rrule, unified_job_template: 'Demo Job Template' };
    };
    const rest = [schedule('Off', false), schedule('Ended', true, '2020', ';COUNT=1')];
    await json('apply a.yml --yes', { controller_schedules: [schedule('On', true), ...rest] });
    const again = await cli.run('plan a.yml --json');
    expect([again.json.changes, again.stderr]).toEqual([[], expect.stringContaining('DISABLE_ALL_SCHEDULES')]);
    expect((await json('dump')).yaml.match(/enabled: false/g)).toHaveLength(1);
    const disabling = await json('plan a.yml', { controller_schedules: [schedule('On', false), ...rest] });
    expect(linesOf(disabling)).toEqual(['update schedule On enabled']);
  });
});

describe.each(Object.values(RECORDINGS))('$server', (recording) => {
  test('takes what AWX 24.6.1 holds, names what it lacks, and plans its own dump', async () => {
    const { cli, json } = await open(recording);
    const files = { ...customRoles('Acme'), ...workflow() };
    await json('apply a.yml --yes', files);
    const again = await json('plan a.yml');
    expect(again.changes).toEqual([]);
    expect(/has no role definitions/.test(JSON.stringify(again))).toBe(recording.missing.includes('role_definitions'));
    cli.write('dump.yml', (await json('dump')).yaml);
    expect((await json('plan dump.yml --exact')).changes).toEqual([]);
  });
});

test('an undo file resets a field that only this server has, unless 0.3.0 wrote the file', async () => {
  const { json, cli, server } = await open(FUTURE);
  await json('apply a.yml --yes', team());
  await json('apply a.yml --yes --undo-file undo.yml', team({ motto: 'Onward' }));
  expect(linesOf(await json('plan undo.yml'))).toEqual(['update team Ops motto']);
  cli.write(
    'old.yml',
    JSON.stringify({ towerkit_undo: { format: 1, server: server.url }, ...team({ state: 'enforced' }) }),
  );
  expect(linesOf(await json('plan old.yml'))).toEqual([]);
});
