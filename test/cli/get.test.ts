import { parseData } from '../../src/base/yaml.ts';
import { useCli } from '../support/cli.ts';

const cli = useCli();

async function twoTeams() {
  await cli().run('organization --name Acme');
  for (const organization of ['Default', 'Acme']) await cli().run(`team --name Ops --organization ${organization}`);
  cli().sandbox.requests.length = 0;
}

test('a list is a table with the names of parents, in at most three requests', async () => {
  await twoTeams();
  expect((await cli().run('get teams')).stdout).toBe('ID  NAME  ORGANIZATION\n1   Ops   Default\n2   Ops   Acme\n');
  expect(cli().sandbox.requests.length).toBeLessThanOrEqual(3);
});

test('JSON and YAML hold the same objects', async () => {
  const { json } = await cli().run('get hosts --json');
  expect(json).toMatchObject([{ name: 'localhost' }]);
  expect(parseData((await cli().run('get hosts -o yaml')).stdout)).toEqual(json);
});

test('a name, an id, a named URL or a filter picks one object', async () => {
  await twoTeams();
  for (const line of ['2', 'Ops++Acme', 'Ops -f organization=Acme']) {
    expect((await cli().run(`get team ${line} --json`)).json).toMatchObject({ id: 2 });
  }
  expect(await cli().run('get team Ops')).toMatchObject({ code: 2, stderr: expect.stringContaining('matches 2') });
  expect(await cli().run('get team Opz')).toMatchObject({ code: 2, stderr: expect.stringContaining('mean "Ops"') });
});

test('filters, columns and a limit narrow a list', async () => {
  await twoTeams();
  const line = 'get teams -f order_by=-id --limit 1 --columns id,summary_fields.organization.name --json';
  expect((await cli().run(line)).json).toEqual([{ id: 2, 'summary_fields.organization.name': 'Acme' }]);
  expect(await cli().run('get teams -f name=none')).toMatchObject({ code: 0, stdout: '' });
  expect((await cli().run('get teams --columns nmae')).stderr).toContain('Did you mean "name"?');
});

test.each(['inventory', 'job-template', 'job', 'Teams'])('%s names an endpoint', async (endpoint) => {
  expect((await cli().run(`get ${endpoint} --json`)).json).toEqual(expect.any(Array));
});

test('a near miss is suggested', async () => {
  expect(await cli().run('get organisation')).toMatchObject({
    code: 1,
    stderr: 'Error: The server has no endpoint "organisation". Did you mean "organizations"?\n',
  });
});

test('what is not a list is shown whole', async () => {
  expect((await cli().run('get ping')).stdout).toContain('version: 24.6.1');
  expect((await cli().run('get settings/jobs --json')).json).toHaveProperty('AD_HOC_COMMANDS');
});

test('config gives each value with its source, and no secret', async () => {
  const file = cli().write('tower_cli.cfg', '[general]\nverify_ssl = false\n');
  const line = 'config --request-timeout 5 --password abc';
  expect((await cli().run(`${line} --json`)).json).toEqual({
    host: { value: cli().sandbox.url, source: 'environment CONTROLLER_HOST' },
    username: { value: 'admin', source: 'environment CONTROLLER_USERNAME' },
    password: { value: '********', source: 'option controller_password' },
    verify_ssl: { value: false, source: `${file}:2` },
    request_timeout: { value: 5, source: 'option request_timeout' },
  });
  expect((await cli().run(line)).stdout).toMatch(/^password +\*{8} +option/m);
});
