import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { useCli } from '../support/cli.ts';
import { fill, SECRET } from '../support/every-type.ts';
import { runnerOn } from '../support/harness.ts';
import { linesOf, smallEstate, syncOn, useSync } from './harness.ts';

const exact = true;
const organization = 'Acme';
const itemsOf = ({ undeclared }) => undeclared.map(({ item }) => item).sort();

/** The small estate with what a fresh server has outside any organization. */
function declared(more = {}) {
  const estate = smallEstate();
  return {
    ...estate,
    controller_user_accounts: [
      ...estate.controller_user_accounts,
      { user: 'admin', email: 'admin@localhost', superuser: true },
    ],
    controller_execution_environments: [{ name: 'AWX EE (latest)', state: 'exists' }],
    controller_credentials: [
      ...estate.controller_credentials,
      { name: 'Demo Credential', credential_type: 'Machine', user: 'admin', state: 'exists' },
    ],
    ...more,
  };
}

describe('an exact plan', () => {
  const sync = useSync();
  beforeEach(() => sync.apply(declared()));
  const edit = async (endpoint: string, name: string, fields: object) =>
    sync.api(`${endpoint}/${(await sync.one(endpoint, name)).id}/`, 'PATCH', fields);

  test('of what was applied has nothing to write, and lists the organization that is not declared', async () => {
    const report = await sync.plan(declared(), { exact });
    expect([linesOf(report), itemsOf(report)]).toEqual([[], ['organization "Default"']]);
  });

  test('says that it keeps an undeclared object which the files still refer to', async () => {
    const kept = async (files) =>
      (await sync.plan(files, { exact })).unchecked.filter(({ what }) => what === 'undeclared object');
    expect(await kept(declared())).toEqual([]);
    expect(await kept(declared({ controller_templates: [] }))).toMatchObject([
      { item: 'job_template "Acme deploy" in Acme', msg: expect.stringContaining('the files refer to it') },
    ]);
  });

  test('resets fields, references, lists, surveys and edges that the files leave out', async () => {
    const {
      controller_templates: [template],
      controller_workflows: [workflow],
    } = smallEstate();
    await edit('job_templates', 'Acme deploy', { limit: 'web', execution_environment: 1 });
    const files = declared({
      controller_templates: [{ ...template, credentials: undefined, survey: undefined }],
      controller_workflows: [
        {
          ...workflow,
          simplified_workflow_nodes: workflow.simplified_workflow_nodes.map(({ success_nodes, ...node }) => node),
        },
      ],
      controller_groups: [{ name: 'web', inventory: 'Acme servers', hosts: [] }],
    });
    expect((await sync.plan(files)).changes).toEqual([]);
    const lines = linesOf(await sync.apply(files, { exact }));
    expect(lines.filter((line) => !line.includes('survey_spec')).sort()).toEqual([
      'disassociate group web hosts web1',
      'disassociate group web hosts web2',
      'disassociate job_template Acme deploy credentials Acme login',
      'disassociate workflow_job_template_node ask success_nodes run',
      'update job_template Acme deploy execution_environment',
      'update job_template Acme deploy limit',
    ]);
    expect(await sync.api(`job_templates/${(await sync.one('job_templates', 'Acme deploy')).id}/survey_spec/`)).toEqual(
      {},
    );
    expect((await sync.plan({ ...files, towerkit_exact: true })).changed).toBe(false);
  });

  test('prunes kinds whose list is not given, also outside any organization', async () => {
    await sync.apply({
      controller_credential_types: [{ name: 'Door' }],
      controller_credentials: [{ name: 'Front', credential_type: 'Door', organization }],
      controller_notifications: [
        {
          name: 'Hook',
          organization,
          notification_type: 'webhook',
          notification_configuration: { url: 'https://a.invalid', headers: {} },
        },
      ],
      controller_user_accounts: [{ user: 'loner', password: 'some-Passw0rd' }],
    });
    expect(linesOf(await sync.apply(declared(), { exact })).sort()).toEqual([
      'delete credential Front',
      'delete credential_type Door',
      'delete notification_template Hook',
      'delete user loner',
    ]);
  });

  test('leaves alone, and lists, what is too dangerous to remove', async () => {
    await sync.apply({
      controller_settings: { settings: { MAX_FORKS: 7 } },
      controller_instance_groups: [{ name: 'Edge' }],
      controller_credential_types: [{ name: 'Door' }],
      controller_credentials: [
        { name: 'Front', credential_type: 'Door', organization: 'Default' },
        { name: 'Own', credential_type: 'Machine', user: 'guest' },
      ],
      controller_user_accounts: [
        { user: 'root', password: 'some-Passw0rd', superuser: true },
        { user: 'guest', password: 'some-Passw0rd', organization: 'Default' },
      ],
    });
    const report = await sync.apply(declared(), { exact });
    expect(report.changes).toEqual([]);
    expect(itemsOf(report)).toEqual([
      expect.stringMatching(/^credential "Own"/),
      'credential_type "Door"',
      'instance_group "Edge"',
      'organization "Default"',
      'setting "MAX_FORKS"',
      'user "guest"',
      'user "root"',
    ]);
  });

  test('never clears a secret that is left out, and lists it', async () => {
    await edit('credentials', 'Acme login', { inputs: { username: 'other', password: 'hush-1', become_method: 'su' } });
    await edit('job_templates', 'Acme deploy', { host_config_key: 'hush-2' });
    await edit('hosts', 'db1', { variables: '{"ansible_password": "hush-3", "rack": 1}' });
    const report = await sync.apply(declared(), { exact });
    expect((await sync.one('credentials', 'Acme login')).inputs).toEqual({ username: 'ops', password: '$encrypted$' });
    expect(JSON.parse((await sync.one('hosts', 'db1')).variables)).toEqual({ ansible_password: 'hush-3' });
    expect(itemsOf(report).filter((item) => item.startsWith('secret'))).toEqual([
      'secret host_config_key of job_template "Acme deploy" in Acme',
      'secret inputs.password of credential "Acme login" in Acme (Machine)',
      'secret variables.ansible_password of host "db1" in Acme servers in Acme',
    ]);
    expect(JSON.stringify(report)).not.toContain('hush');
  });

  test('does not demote the user who is logged in by an omission', async () => {
    const report = await sync.plan({
      controller_user_accounts: [{ user: 'admin', email: 'admin@localhost', state: 'enforced' }],
    });
    expect([report.changes, report.unchecked.map(({ what }) => what)]).toEqual([[], ['own account']]);
  });

  test('makes a declared label again that the server drops with its last carrier', async () => {
    const files = declared({ controller_labels: [{ name: 'spare', organization }] });
    await sync.apply({
      ...files,
      controller_templates: [{ ...smallEstate().controller_templates[0], labels: ['spare'] }],
    });
    expect(linesOf(await sync.apply(files, { exact }))).toEqual([
      'disassociate job_template Acme deploy labels spare',
      'create label spare',
    ]);
    expect(await sync.names('labels/')).toEqual(['spare']);
  });

  test('is what state: enforced gives one item', async () => {
    await edit('teams', 'Acme ops', { description: 'Edited' });
    await edit('hosts', 'db1', { description: 'Edited' });
    const files = declared({ controller_teams: [{ name: 'Acme ops', organization, state: 'enforced' }] });
    expect(linesOf(await sync.plan(files))).toEqual(['update team Acme ops description']);
  });

  test('is pointed to by a warning where an empty value is ignored', async () => {
    await edit('hosts', 'db1', { description: 'Edited' });
    const report = await sync.plan({
      controller_hosts: ['db1', 'web1'].map((name) => ({ name, inventory: 'Acme servers', description: '' })),
      controller_templates: [{ name: 'Acme deploy', credentials: [], labels: [], inventory: null }],
    });
    expect(report.changed).toBe(false);
    expect(report.warnings.map((warning) => warning.split(':')[0])).toEqual([
      'controller_hosts[0].description',
      'controller_templates[0].credentials',
      'controller_templates[0].inventory',
    ]);
    expect(report.warnings[0]).toContain('To clear it, use state: enforced or --exact.');
  });
});

describe('on a server with every type', () => {
  const cli = useCli();
  beforeEach(async () => {
    const runner = runnerOn(cli().sandbox);
    await fill(runner).finally(() => runner.close());
  });
  const requestsOf = async (line: string) => {
    const before = cli().sandbox.requests.length;
    return { ...(await cli().run(line)), requests: cli().sandbox.requests.length - before };
  };

  test.each(['', '--organization Default'])(
    'an exact plan of the dump costs about as much as the dump %s',
    async (flag) => {
      const dump = await requestsOf(`dump ${flag}`);
      cli().write('dump.yml', dump.stdout);
      const plan = await requestsOf(`plan dump.yml --exact --detailed-exitcode ${flag}`);
      expect([plan.code, plan.stdout]).toEqual([0, expect.stringContaining('No changes')]);
      expect(plan.requests).toBeLessThanOrEqual(1.25 * dump.requests);
    },
  );

  test('the closing line counts the secrets that were not compared, and what is undeclared', async () => {
    cli().write('dump.yml', (await cli().run('dump')).stdout);
    expect((await cli().run('plan dump.yml')).stdout).toMatch(
      /No changes in what was checked\. Not checked: \d+ secrets\./,
    );
    await cli().run('organization --name Lab');
    const { code, stdout } = await cli().run('plan dump.yml --exact --detailed-exitcode');
    expect(stdout).toContain('? organization "Lab" is undeclared. Nothing in it is pruned.');
    expect(stdout).toContain('Nothing to write, but the server is not as declared. Undeclared and left alone: 1.');
    expect(code).toBe(3);
  });

  test('drift is not ruled out where the input was not read whole', async () => {
    await cli().run('dump --out config');
    cli().write('config/empty.yml', '');
    expect((await cli().run('plan config --exact --detailed-exitcode')).code).toBe(3);
    expect((await cli().run('validate config')).stderr).toContain('empty.yml: is empty');
  });

  test("an auditor's plan counts what it cannot judge, and so does any plan a management job's schedule", async () => {
    await cli().run('dump --out config');
    await cli().run('settings --name SESSION_COOKIE_AGE --value 999');
    await cli().run(['schedule', '--name', 'Cleanup Job Schedule', '--enabled', 'false']);
    const env = { CONTROLLER_USERNAME: 'dump.ann', CONTROLLER_PASSWORD: `${SECRET}-other` };
    const { code, stdout } = await cli().run('plan config --exact --detailed-exitcode', { env });
    expect([code, stdout]).toEqual([0, expect.stringContaining('1 management schedule, 1 setting.')]);
  });

  test('a playbook refuses towerkit_exact, since its roles may apply only some lists', async () => {
    const play = { hosts: 'localhost', vars: { towerkit_exact: true, controller_teams: [] } };
    cli().write('site.yml', JSON.stringify([{ ...play, roles: ['infra.controller_configuration.dispatch'] }]));
    const { stdout, stderr } = await cli().run('run site.yml');
    expect(stdout + stderr).toContain('towerkit_exact is for plan and apply');
  });
});

describe('a run that keeps to one organization', () => {
  const sync = useSync();
  const boss = { username: 'boss', password: 'boss-Passw0rd' };
  beforeEach(async () => {
    for (const name of ['Acme', 'Other']) await sync.apply(smallEstate(name));
    await sync.apply({
      controller_user_accounts: [boss],
      controller_roles: [{ user: 'boss', organization, role: 'admin' }],
    });
  });
  const template = { name: 'New', project: 'Acme playbooks', playbook: 'hello_world.yml' };

  test('gives it to items that name none, and prefers its objects', async () => {
    await sync.apply({
      controller_inventories: ['Acme', 'Other'].map((home) => ({ name: 'Main', organization: home })),
    });
    const files = { controller_teams: [{ name: 'Night' }], controller_hosts: [{ name: 'h', inventory: 'Main' }] };
    const { changes } = await sync.apply(files, { organization });
    expect(changes.map(({ title }) => title)).toEqual(['team "Night" in Acme', 'host "h" in Main in Acme']);
  });

  test.each([
    ['an object of another', { controller_teams: [{ name: 'New', organization: 'Other' }] }],
    [
      'a host of another',
      { controller_hosts: [{ name: 'h', inventory: { name: 'Other servers', organization: 'Other' } }] },
    ],
    ['a user', { controller_user_accounts: [{ user: 'Acme-ann', email: 'ann@example.org' }] }],
    ['a setting', { controller_settings: { settings: { MAX_FORKS: 1 } } }],
    ['a shared environment', { controller_execution_environments: [{ name: 'AWX EE (latest)' }] }],
    ["a grant on another's object", { controller_roles: [{ team: 'Acme ops', organization: 'Other', role: 'read' }] }],
    ["a launch of another's template", { controller_launch_jobs: [{ name: 'Other deploy', organization: 'Other' }] }],
  ])('refuses to write %s', async (_, files) => {
    const writes = sync.writes().length;
    await expect(sync.apply(files, { organization })).rejects.toThrow('which is outside Acme');
    expect(sync.writes()).toHaveLength(writes);
  });

  test('needs a reference to the outside to say so, and refuses a deletion that breaks something there', async () => {
    const using = (inventory) => ({ controller_templates: [{ ...template, inventory }] });
    await expect(sync.plan(using('Other servers'), { organization })).rejects.toThrow(
      'is outside Acme. To refer to it, give',
    );
    await sync.apply(using({ name: 'Other servers', organization: 'Other' }), { organization });
    const deletion = { controller_inventories: [{ name: 'Other servers', state: 'absent' }] };
    await expect(sync.plan(deletion, { organization: 'Other' })).rejects.toThrow(
      'job_template "New" in Acme, which is outside',
    );
  });

  test.each([
    ['a superuser', {}, ['disassociate user boss roles admin on organization Acme']],
    ['its admin', boss, []],
  ])('sees grants to outsiders, and prunes nothing elsewhere, as %s', async (_, login, own) => {
    await sync.apply({
      controller_roles: [{ team: 'Other ops', user: 'Other-ann', inventory: 'Acme servers', role: 'use' }],
      controller_teams: ['Acme', 'Other'].map((home) => ({ name: 'Stray', organization: home })),
    });
    const as = syncOn({ ...sync.sandbox, ...login });
    const report = await as.apply(smallEstate(), { organization, exact });
    expect(linesOf(report).sort()).toEqual([
      'delete team Stray',
      'disassociate team Other ops roles use on inventory Acme servers',
      'disassociate user Other-ann roles use on inventory Acme servers',
      ...own,
    ]);
    expect(report.undeclared).toEqual([]);
    expect((await as.plan(smallEstate(), { organization, exact })).changed).toBe(false);
  });

  test('picks its own item with --only, and a holder picks one without it', async () => {
    const files = { controller_teams: ['Acme', 'Other'].map((home) => ({ name: 'New', organization: home })) };
    for (const options of [{ only: 'team/New', organization }, { only: 'team/New++Acme' }])
      expect((await sync.plan(files, options)).changes.map(({ title }) => title)).toEqual(['team "New" in Acme']);
  });

  test("its admin's undo keeps a credential that the admin cannot see, or says that it is lost", async () => {
    const hidden = { name: 'Acme login', organization: 'Other' };
    const deploy = { name: 'Acme deploy', organization };
    await sync.apply({
      controller_credentials: [{ ...hidden, credential_type: 'Machine' }],
      controller_templates: [{ ...deploy, credentials: [hidden] }],
    });
    const [as, undo_file] = [
      syncOn({ ...sync.sandbox, ...boss }),
      join(mkdtempSync(join(tmpdir(), 'towerkit-')), 'undo.yml'),
    ];
    await as.apply({ controller_templates: [{ ...deploy, limit: 'web' }] }, { organization, undo_file });
    expect(linesOf(await as.apply(undo_file))).toEqual(['update job_template Acme deploy limit']);
    await as.apply(
      { controller_templates: [{ ...smallEstate().controller_templates[0], credentials: [], state: 'enforced' }] },
      { undo_file },
    );
    const { changes, warnings } = await as.apply(undo_file);
    rmSync(dirname(undo_file), { recursive: true });
    expect([changes, warnings]).toEqual([[], [expect.stringContaining('credential "Acme login" of job_template')]]);
  });

  test('refuses to rename it, since the next run would not find it', async () => {
    const files = { controller_organizations: [{ name: organization, new_name: 'Next' }] };
    await expect(sync.plan(files, { organization })).rejects.toThrow('new_name: cannot be used in a run that keeps to');
  });

  test('refuses one that does not exist', async () => {
    await expect(sync.plan({ controller_teams: [] }, { organization: 'Acne' })).rejects.toThrow(
      '--organization: The organization "Acne" was not found. Did you mean "Acme"?',
    );
  });
});
