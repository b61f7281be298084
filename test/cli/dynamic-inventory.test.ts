import { useCli } from '../support/cli.ts';

const cli = useCli();

beforeEach(async () => {
  await cli().run('inventory --name Farm --organization Default --variables zone=east');
  await cli().run('host --name cow --inventory Farm --variables legs=4 --enabled false');
  await cli().run('group --name barn --inventory Farm --hosts cow');
});

test('--list prints the inventory in the script format, disabled hosts included', async () => {
  const { json } = await cli().run('dynamic-inventory --list', { env: { CONTROLLER_INVENTORY: 'Farm++Default' } });
  expect(json).toMatchObject({
    all: { children: ['barn'], vars: { zone: 'east' } },
    barn: { hosts: ['cow'] },
    _meta: { hostvars: { cow: { legs: '4', remote_tower_enabled: 'false' } } },
  });
});

test('--host is a host of the inventory, not the server', async () => {
  expect((await cli().run('dynamic-inventory --host cow --inventory Farm')).json).toMatchObject({ legs: '4' });
  expect((await cli().run('dynamic-inventory --host horse --inventory Farm')).json).toEqual({});
});

test("the plugin's file names the server and the inventory", async () => {
  const { url } = cli().sandbox;
  cli().write(
    'controller.yml',
    `plugin: awx.awx.controller\nhost: ${url}\ninventory_id: Farm\ninclude_metadata: yes\n`,
  );
  const { json } = await cli().run('dynamic-inventory --list --source controller.yml', {
    env: { CONTROLLER_HOST: `${url}/elsewhere` },
  });
  expect(json.all.vars).toMatchObject({ zone: 'east', controller_metadata: { version: expect.stringMatching(/^\d/) } });
});

test('a misspelt key in that file is reported with its line', async () => {
  cli().write('controller.yml', 'plugin: awx.awx.controller\ninventory_idd: Farm\n');
  const { code, stderr } = await cli().run('dynamic-inventory --list --source controller.yml');
  expect(code).not.toBe(0);
  expect(stderr).toContain('controller.yml:2: inventory_idd: unknown option. Did you mean "inventory_id"?');
});
