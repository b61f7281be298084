import { InputError } from '../../src/base/errors.ts';
import { unused, uses } from '../../src/estate/questions/index.ts';
import { useCli } from '../support/cli.ts';
import { runnerOn } from '../support/harness.ts';

const cli = useCli();
const TEMPLATE = 'Demo Job Template';
const AS_CY = { env: { CONTROLLER_USERNAME: 'cy', CONTROLLER_PASSWORD: 'x-secret' } };
const WORLD = `
controller_organizations: [{name: Acme}]
controller_user_accounts: [{username: ana, password: x}, {username: ben, password: x}, {username: cy, password: x-secret}, {username: di, password: x}]
controller_teams: [{name: Ops, organization: Default}]
controller_inventories: [{name: Old, organization: Default}, {name: Demo Inventory, organization: Acme}]
controller_roles:
  - {user: ana, role: member, target_team: Ops}
  - {team: Ops, role: execute, job_template: ${TEMPLATE}}
  - {user: ben, role: admin, organization: Default}
  - {user: cy, role: execute, job_template: ${TEMPLATE}}
`;

/** A table's rows, each as its cells. */
const cellsOf = ({ stdout }) =>
  stdout
    .trimEnd()
    .split('\n')
    .map((line) => line.split(/ {2,}/));

beforeEach(async () => {
  expect((await cli().run(['apply', cli().write('world.yml', WORLD), '--yes'])).code).toBe(0);
  cli().sandbox.requests.length = 0;
});

test('who-can gives each user one line, with the path to the right', async () => {
  const permissions = ['shared.view_organization', 'awx.view_jobtemplate', 'awx.execute_jobtemplate'];
  const custom = [
    { role_definition: { name: 'Starter', content_type: 'shared.organization', permissions } },
    { role_user_assignment: { user: 'di', role_definition: 'Starter', object_id: 1 } },
  ];
  expect((await cli().run(['run', cli().write('custom.yml', JSON.stringify(custom))])).code).toBe(0);
  expect(cellsOf(await cli().run(['who-can', 'execute', 'job-template', TEMPLATE]))).toEqual([
    ['USER', 'PATH'],
    ['admin', 'superuser'],
    ['ana', 'team: Team Member on team "Ops" in Default > JobTemplate Execute'],
    ['ben', expect.stringMatching(/^organization: Organization Admin on organization "Default"/)],
    ['cy', 'direct: JobTemplate Execute'],
    ['di', 'custom: Starter on organization "Default"'],
  ]);
});

test('uses lists what loses the object and what goes with it', async () => {
  expect(cellsOf(await cli().run(['uses', 'inventory', 'Demo Inventory', '--organization', 'Default']))).toEqual([
    ['OBJECT', 'THROUGH', 'ON DELETION'],
    [`job_template "${TEMPLATE}" in Default`, 'inventory', 'loses it'],
    ['host "localhost" in Demo Inventory in Default', 'is deleted too'],
  ]);
  expect((await cli().run('uses team Ops --json')).json.grants).toHaveLength(2);
  expect((await cli().run('uses credential_type Machine')).stdout).toContain('blocks the deletion');
  expect(await cli().run('uses inventory Old')).toMatchObject({
    code: 0,
    stdout: '',
    stderr: expect.stringContaining('No use'),
  });
});

test('a label goes with its only template, unless a job carries it', async () => {
  const along = async () => (await cli().run(['uses', 'template', TEMPLATE, '--json'])).json.along;
  await cli().run('label --name nightly --organization Default');
  await cli().run(['job_template', '--name', TEMPLATE, '--labels', 'nightly']);
  expect(await along()).toMatchObject([{ type: 'label', name: 'nightly' }]);
  await cli().run(['job_launch', '--name', TEMPLATE, '--wait']);
  expect(await along()).toEqual([]);
});

test('unused lists the whole server or one organization', async () => {
  expect(cellsOf(await cli().run('unused'))).toEqual([
    ['TYPE', 'ID', 'NAME', 'ORGANIZATION'],
    ['inventory', expect.any(String), 'Demo Inventory', 'Acme'],
    ['inventory', expect.any(String), 'Old', 'Default'],
  ]);
  expect((await cli().run('unused --organization Acme --json')).json).toMatchObject({
    objects: [{ type: 'inventory', name: 'Demo Inventory', organization: 'Acme' }],
    partial: false,
  });
});

test.each([[['unused']], [['uses', 'template', TEMPLATE]], [['who-can', 'read', 'template', TEMPLATE]]])(
  '%j says that a lesser login does not see everything, and writes nothing',
  async (words) => {
    expect(await cli().run(words, AS_CY)).toMatchObject({ code: 0, stderr: expect.stringContaining('cannot see') });
    expect((await cli().run([...words, '--json'], AS_CY)).json.partial).toBe(true);
    expect(cli().writes()).toEqual([]);
  },
);

test('an object that a lesser login does not find may be hidden', async () => {
  expect(await cli().run('uses inventory Old', AS_CY)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('may be hidden'),
  });
  expect((await cli().run('uses inventory Nowhere')).stderr).not.toContain('hidden');
});

test.each(['a&b=c #1?', '100% / "x"', '2024', 'Größe, a+b'])('the name %s is taken as it is', async (name) => {
  const { json } = await cli().run(['inventory', '--name', name, '--organization', 'Acme', '--json']);
  expect((await cli().run(['uses', 'inventory', name, '--json'])).json.object).toMatchObject({ id: json.id, name });
});

test.each([
  [['uses', 'inventry', 'Old'], 1, 'Did you mean "inventory"?'],
  [['uses', 'notifier', 'Old'], 1, 'label, notification_template, organization'],
  [['uses', 'inventory', ''], 1, 'name: give a name or an id.'],
  [['unused', '--organization', ''], 1, 'organization: give a name or an id.'],
  [['uses', 'inventory', 'Ol'], 2, 'Did you mean "Old"?'],
  [['uses', 'inventory', 'Demo Inventory'], 2, '"Demo Inventory++Default"'],
  [['uses', 'inventory', 'Old', '--organization', 'Acme'], 2, 'is not in Acme'],
  [['who-can', 'execute', 'inventory', 'Old'], 1, 'has no role "execute"'],
  [['who-can', 'admin', 'eda_project', 'Rules'], 1, "answers only for the controller's objects"],
  [['who-can', 'read', 'host', 'localhost'], 1, 'Ask about the inventory'],
  [['unused', '--organization', 'Nope'], 2, 'The organization "Nope" was not found.'],
])('%j is refused with the cause', async (words, code, text) => {
  expect(await cli().run(words)).toMatchObject({ code, stdout: '', stderr: expect.stringContaining(text) });
});

test.each([[null], [['Old']], [{}]])('a program that gives %j for a name is told so', async (given) => {
  const runner = runnerOn(cli().sandbox);
  await expect(uses(runner, 'inventory', given)).rejects.toThrow(InputError);
  await expect(unused(runner, { organization: given })).rejects.toThrow(InputError);
  await runner.close();
});

test("uses tells a user's roles on namesakes apart", async () => {
  const grants = `controller_roles:
  - user: di
    role: use
    inventories: [{name: Demo Inventory, organization: Acme}, {name: Demo Inventory, organization: Default}]`;
  expect((await cli().run(['apply', cli().write('grants.yml', grants), '--yes'])).code).toBe(0);
  expect((await cli().run('uses user di --json')).json.grants).toEqual([
    '"Inventory Use" on inventory "Demo Inventory" in Acme for user "di"',
    '"Inventory Use" on inventory "Demo Inventory" in Default for user "di"',
  ]);
});
