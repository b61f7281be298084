import { env } from '../../src/index.ts';
import { useCli } from '../support/cli.ts';
import { linesOf, smallEstate, useSync } from './harness.ts';

const organization = 'Acme';

describe('--only', () => {
  const sync = useSync();

  test('takes an object and what it needs, and is not stopped by what the others lack', async () => {
    const files = { ...smallEstate(), controller_user_accounts: [{ user: 'ann', password: env('UNSET') }] };
    const report = await sync.apply(files, { only: 'templates/Acme deploy' });
    expect(report.changes.filter(({ action }) => action === 'create').map(({ type }) => type)).toEqual([
      ...['organization', 'credential', 'project', 'inventory', 'job_template'],
    ]);
  });

  test('prunes just the object that it names', async () => {
    await sync.apply({ ...smallEstate(), controller_labels: [] });
    await sync.apply({ controller_teams: ['A', 'B'].map((name) => ({ name, organization })) });
    const files = {
      ...smallEstate(),
      controller_inventories: [{ name: 'Acme servers', organization, description: 'New' }],
    };
    expect(linesOf(await sync.plan(files, { only: 'team/A', prune: true }))).toEqual(['delete team A']);
    expect(linesOf(await sync.plan(files, { only: ['team/B', 'host/db1'], exact: true }))).toEqual([
      'update inventory Acme servers description',
      'delete team B',
    ]);
  });

  test.each([
    ['inventory/Acme servers', false, 'refers to the inventory "Acme servers"'],
    ['job_template/Acme deploy', true, 'matches nothing'],
  ])('does not delete %s, which another item needs', async (only, prune, message) => {
    await sync.apply(smallEstate());
    const { controller_organizations, controller_hosts } = smallEstate();
    const files = prune
      ? { controller_organizations, controller_templates: [], controller_launch_jobs: [{ name: 'Acme deploy' }] }
      : { controller_hosts, controller_inventories: [{ name: 'Acme servers', organization, state: 'absent' }] };
    await expect(sync.plan(files, { only, prune })).rejects.toThrow(message);
  });

  test('takes one setting of several', async () => {
    const files = { controller_settings: { settings: { MAX_FORKS: 7, SCHEDULE_MAX_JOBS: 3 } } };
    expect(linesOf(await sync.plan(files, { only: 'settings/MAX_FORKS' }))).toEqual(['update settings all MAX_FORKS']);
  });

  test.each([
    ['team/Nobody', false, '--only: "team/Nobody" matches nothing in the files.'],
    ['team/Nobody', true, '--only: "team/Nobody" matches nothing in the files.'],
    ['taem/Ops', false, 'there is no type "taem". Did you mean "team"?'],
    ['Ops', false, 'must be TYPE/NAME'],
  ])('refuses %s', async (only, prune, message) => {
    await expect(sync.apply(smallEstate(), { only, prune })).rejects.toThrow(message);
    expect(sync.writes()).toEqual([]);
  });
});

describe('guards against deletion', () => {
  const sync = useSync();
  beforeEach(() => sync.apply(smallEstate()));
  const inventory = { name: 'Acme servers', organization };

  test('--max-deletes counts what goes along, and refuses before the first write', async () => {
    const files = {
      controller_inventories: [{ ...inventory, state: 'absent' }],
      controller_teams: [{ name: 'New', organization }],
    };
    const writes = sync.writes().length;
    await expect(sync.apply(files, { max_deletes: 4 })).rejects.toThrow(
      'the plan deletes 5, including the objects and grants',
    );
    expect(sync.writes()).toHaveLength(writes);
    expect((await sync.apply(files, { max_deletes: 5 })).objects).toMatchObject({ create: 1, delete: 1 });
  });

  test('prevent_destroy forbids state: absent', async () => {
    const files = { controller_inventories: [{ ...inventory, prevent_destroy: true }], controller_state: 'absent' };
    await expect(sync.apply(files)).rejects.toThrow(
      'controller_inventories[0].prevent_destroy: forbids state: absent.',
    );
  });

  test.each([[undefined], ['organization/Acme']])(
    'prevent_destroy holds against a parent, with --only %s',
    async (only) => {
      const files = {
        controller_organizations: [{ name: organization, state: 'absent' }],
        controller_hosts: [{ name: 'db1', inventory: 'Acme servers', prevent_destroy: 'yes' }],
      };
      await expect(sync.apply(files, { only })).rejects.toThrow(
        'controller_hosts[0].prevent_destroy: keeps this from being deleted with the organization "Acme".',
      );
    },
  );
});

describe('secrets', () => {
  const cli = useCli();
  const FILES = `
controller_credentials:
  - name: "Login: main"
    organization: Default
    credential_type: Machine
    inputs: {username: ops, password: !env PASS, become_password: !env BECOME}
    update_secrets: false
controller_user_accounts:
  - {user: ann, password: !env ANN, update_secrets: false}
`;
  const ALL = { PASS: 'hush-1', BECOME: 'hush-2', ANN: 'hush-Passw0rd' };
  beforeEach(() => cli().write('a.yml', FILES));
  const rotate = (selector: string, variables: object) =>
    cli().run(['apply', 'a.yml', '--yes', '--json', '--rotate', selector], { env: { ...variables } });
  const pathsIn = ({ json }) => json.changes.flatMap(({ fields }) => fields.map(({ path }) => path));

  test('--no-secrets plans without them, and apply does not take it', async () => {
    expect((await cli().run('plan a.yml')).code).toBe(1);
    const { code, stdout } = await cli().run('plan a.yml --no-secrets');
    expect([code, stdout]).toEqual([0, expect.stringContaining('Plan: 2 to create')]);
    expect((await cli().run('apply a.yml --yes --no-secrets')).code).toBe(1);
    expect(cli().writes()).toEqual([]);
  });

  test('--rotate rewrites one secret, and needs no other', async () => {
    await cli().run('apply a.yml --yes', { env: ALL });
    expect(pathsIn(await rotate('credential/Login: main:password', { PASS: 'hush-new' }))).toEqual(['inputs.password']);
    expect((await cli().run('get credentials -f name__startswith=Login --json')).json[0].inputs).toEqual({
      ...{ username: 'ops', password: '$encrypted$', become_password: '$encrypted$' },
    });
    expect(pathsIn(await rotate('credentials/Login: main', ALL))).toEqual([
      'inputs.password',
      'inputs.become_password',
    ]);
    expect(pathsIn(await rotate('user/ann', { ANN: 'hush-Passw0rd-2' }))).toEqual(['password']);
    const login = { CONTROLLER_USERNAME: 'ann', CONTROLLER_PASSWORD: 'hush-Passw0rd-2' };
    expect((await cli().run('get me', { env: login })).code).toBe(0);
  });

  test('--rotate rewrites a setting, which a plain plan counts as not compared', async () => {
    cli().write('a.yml', 'controller_settings: {update_secrets: false, settings: {REDHAT_PASSWORD: !env PASS}}');
    await cli().run('apply a.yml --yes', { env: ALL });
    expect((await cli().run('plan a.yml')).stdout).toContain('Not checked: 1 secret.');
    expect(pathsIn(await rotate('settings/REDHAT_PASSWORD', ALL))).toEqual(['REDHAT_PASSWORD']);
  });

  test('an empty variable clears no stored secret, and is an empty value elsewhere', async () => {
    const host =
      '{name: h, inventory: Demo Inventory, update_secrets: false, variables: {db_password: !env PASS, motd: !env ANN}}';
    cli().write('a.yml', `${FILES}controller_hosts: [${host}]`);
    await cli().run('apply a.yml --yes', { env: ALL });
    const empty = { PASS: '', BECOME: '', ANN: '' };
    expect(pathsIn(await cli().run('plan a.yml --json', { env: empty }))).toEqual(['variables.motd']);
    expect((await rotate('credential/Login: main:password', empty)).stderr).toContain('variable PASS is empty');
  });

  test.each([
    ['credential/Login: main:username', 'would rewrite nothing'],
    ['credential/Login: main:password', 'the environment variable PASS is not set'],
    ['credential/Login: main:pasword', 'has no such secret in the files'],
    ['credential/Nothing', 'matches nothing in the files'],
  ])('--rotate %s is refused', async (selector, message) => {
    await cli().run('apply a.yml --yes', { env: ALL });
    const writes = cli().writes().length;
    const { code, stderr } = await rotate(selector, {});
    expect([code, stderr, cli().writes().length]).toEqual([1, expect.stringContaining(message), writes]);
  });
});
