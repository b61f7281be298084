import { useCli } from '../support/cli.ts';
import { SAMPLES, smallEstate, useSync } from './harness.ts';

const organization = 'Acme';
const absent = (list: string, item: object) => ({ [`controller_${list}`]: [{ ...item, state: 'absent' }] });

describe('the plan of a deletion', () => {
  const sync = useSync();
  beforeEach(() => sync.apply(smallEstate()));

  async function effects(variables) {
    const [{ along = [], broken = [] }] = (await sync.plan(variables)).changes;
    return {
      along: Object.fromEntries(along.map(({ type, count }) => [type, count])),
      broken: broken.map(({ title, lacks }) => `${title}: ${lacks}`),
    };
  }

  test('of an inventory counts its hosts and groups, and names the template that loses it', async () => {
    expect(await effects(absent('inventories', { name: 'Acme servers', organization }))).toEqual({
      along: { host: 3, group: 1 },
      broken: ['job_template "Acme deploy" in Acme: inventory'],
    });
  });

  test('of a template counts its schedules and grants, and names the step that loses it', async () => {
    expect(await effects(absent('templates', { name: 'Acme deploy' }))).toEqual({
      along: { schedule: 1, grant: 2 },
      broken: ['workflow_job_template_node "run" in Acme rollout in Acme: unified_job_template'],
    });
  });

  test('of a credential names the template that lists it', async () => {
    const credential = { name: 'Acme login', organization, credential_type: 'Machine' };
    const { broken } = await effects(absent('credentials', credential));
    expect(broken).toEqual(['job_template "Acme deploy" in Acme: credentials']);
  });

  test('of a project counts the inventory source that the server deletes with it', async () => {
    const source = { name: 'Git', inventory: 'Acme servers', source: 'scm', source_project: 'Acme playbooks' };
    await sync.api('inventory_sources/', 'POST', {
      ...source,
      inventory: (await sync.one('inventories', 'Acme servers')).id,
      source_project: (await sync.one('projects', 'Acme playbooks')).id,
    });
    const project = absent('projects', { name: 'Acme playbooks', organization });
    expect((await effects(project)).along).toEqual({ inventory_source: 1 });
    await sync.apply(project);
    expect(await sync.names('inventory_sources/')).toEqual([]);
  });

  test('of an organization tells what goes from what stays behind without it', async () => {
    const variables = absent('organizations', { name: organization });
    const { along, broken } = await effects(variables);
    expect(along).toMatchObject({ credential: 1, team: 1, inventory: 1, host: 3, group: 1 });
    expect(broken.filter((line) => line.endsWith(': organization')).map((line) => line.split(' ')[0])).toEqual([
      'job_template',
      'project',
      'workflow_job_template',
    ]);
    await sync.apply(variables);
    expect(await sync.names('workflow_job_templates/')).toEqual(['Acme rollout']);
    expect(await sync.names('teams/')).toEqual([]);
  });

  test('does not call an object broken that the same plan deletes', async () => {
    const { changes } = await sync.plan({
      ...absent('inventories', { name: 'Acme servers', organization }),
      ...absent('templates', { name: 'Acme deploy' }),
    });
    expect(changes.find(({ type }) => type === 'inventory')).not.toHaveProperty('broken');
  });

  test('of a credential type that is in use is refused, as the server would refuse it', async () => {
    await sync.apply({
      controller_credential_types: [{ name: 'Door', kind: 'cloud' }],
      controller_credentials: [{ name: 'Front', organization, credential_type: 'Door' }],
    });
    await expect(sync.plan(absent('credential_types', { name: 'Door', kind: 'cloud' }))).rejects.toThrow(
      'cannot be deleted while the credential "Front" uses it',
    );
  });

  test.each([
    ['a host that was added', (id) => sync.api('hosts/', 'POST', { name: 'late', inventory: id }), /host "late"/],
    ['a move to another organization', (id) => sync.api(`inventories/${id}/`, 'PATCH', { organization: 1 }), null],
  ])('does not cover %s afterwards', async (_, edit, message) => {
    const { id } = await sync.one('inventories', 'Acme servers');
    const confirm = () => edit(id).then(() => true);
    const applying = sync.apply(absent('inventories', { name: 'Acme servers', organization }), { confirm });
    await (message ? expect(applying).rejects.toThrow(message) : applying);
    expect(await sync.names('inventories/')).toContain('Acme servers');
  });

  test('does not cover an object that was given another reference afterwards', async () => {
    const { id } = await sync.one('job_templates', 'Acme deploy');
    const confirm = () => sync.api(`job_templates/${id}/`, 'PATCH', { inventory: 1 }).then(() => true);
    await expect(sync.apply(absent('templates', { name: 'Acme deploy' }), { confirm })).rejects.toThrow(
      'inventory of the job template "Acme deploy" has been edited',
    );
  });
});

describe('on the command line', () => {
  const cli = useCli();
  const apply = (variables) => cli().run(['apply', '--yes', cli().write('in.json', JSON.stringify(variables))]);
  beforeEach(() => apply(smallEstate()));

  test('--check --diff of a group shows the hosts that go with it', async () => {
    const words = ['group', '--name', 'web', '--inventory', 'Acme servers', '--state', 'absent'];
    const { stdout } = await cli().run([...words, '--check', '--diff']);
    expect(stdout.split('\n').slice(0, 3)).toEqual([
      '- group "web" in Acme servers in Acme',
      '    - also deletes host "web1" in Acme servers in Acme',
      '    - also deletes host "web2" in Acme servers in Acme',
    ]);
    expect((await cli().run(words)).stdout).toContain('deleted: group "web"');
    expect((await cli().run('get hosts -f name__startswith=web --json')).json).toEqual([]);
  });

  test('many objects are counted, and so is all that goes along', async () => {
    const hosts = Array.from({ length: 9 }, (_, n) => ({ name: `h${n}`, inventory: 'Acme servers' }));
    await apply({ controller_hosts: hosts });
    const { stdout } = await apply(absent('inventories', { name: 'Acme servers', organization }));
    expect(stdout).toContain('    - also deletes 12 hosts\n');
    expect(stdout).toContain('    ! leaves job_template "Acme deploy" in Acme without its inventory\n');
    expect(stdout).toContain('1 to delete. The deletions also remove 13 dependent objects.');
  });

  test('progress lines say what happened to which object', async () => {
    const { stderr } = await apply({
      ...absent('schedules', { name: 'Nightly', unified_job_template: 'Acme deploy' }),
      controller_hosts: [{ name: 'db1', inventory: 'Acme servers', description: 'Main' }],
      controller_projects: [{ name: 'Second', organization, scm_type: 'git', scm_url: SAMPLES }],
      controller_roles: [{ team: 'Acme ops', inventory: 'Acme servers', role: 'use' }],
      controller_launch_jobs: [{ name: 'Acme deploy' }],
    });
    const lines = stderr.trim().split('\n');
    expect(lines.map((line) => line.replace(/^\S+ /, '')).sort()).toEqual([
      'changed: host "db1" in Acme servers in Acme',
      'created: project "Second" in Acme',
      'deleted: schedule "Nightly" in job_template Acme deploy in Acme',
      'granted: role use on inventory Acme servers in Acme for team "Acme ops" in Acme',
      'started: job_launch "Acme deploy" in Acme',
    ]);
  });
});
