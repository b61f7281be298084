import { startScriptedProxy } from '../support/scripted-proxy.ts';
import { configOf, useServers } from './harness.ts';

const servers = useServers();
const team = (name: string, description = '') => ({ name, organization: 'Default', description });

async function differ() {
  await servers.from.apply({ controller_teams: [team('Old'), team('Ops', 'Days')] });
  await servers.to.apply({ controller_teams: [team('Ops', 'Nights'), team('New', 'Fresh')] });
  return [servers.from.server.url, servers.to.server.url];
}

describe('output', () => {
  test('the text says which server each sign stands for', async () => {
    const [from, to] = await differ();
    expect(await servers.run()).toEqual({
      code: 0,
      stderr: '',
      stdout: `- is only on ${from} (--from)
+ is only on ${to} (--to)
~ is on both, and reads: value on --from -> value on --to

+ team "New" in Default
    + description: "Fresh"
- team "Old" in Default
~ team "Ops" in Default
    ~ description: "Days" -> "Nights"

Differences: 1 only on --from, 1 only on --to, 1 on both. Not checked: 1 secret.
`,
    });
  });

  test("the JSON is a plan's report, with no ids", async () => {
    const [from, to] = await differ();
    const report = (await servers.run(['--format', 'json'])).json;
    const planned = await servers.from.plan({ controller_teams: [] });
    expect(Object.keys(report)).toEqual(['from', 'to', ...Object.keys(planned)]);
    expect(report).toMatchObject({ from, to, changed: true, objects: { create: 1, update: 1, delete: 1, run: 0 } });
    expect(report.changes[2]).toEqual({
      ...{ action: 'update', type: 'team', name: 'Ops', parent: 'Default', organization: 'Default' },
      title: 'team "Ops" in Default',
      fields: [{ path: 'description', before: 'Days', after: 'Nights' }],
    });
    expect(report.unchecked).toEqual([
      { what: 'secret', item: 'user "admin"', msg: 'password is set on both servers, and neither gives it back.' },
    ]);
  });

  test('a comment is all that markdown prints to standard output', async () => {
    expect((await servers.run(['--format', 'markdown'])).stdout).toMatch(/^### No differences in what was checked\n/);
    await differ();
    const { stdout } = await servers.run(['--format', 'markdown']);
    expect(stdout).toMatch(
      /^### Differences: 1 only on the first server, 1 only on the second, 1 on both\n\n`-` is only on <code>http/,
    );
    expect(stdout).toContain(
      '<summary>Only on the first server (1)</summary>\n\n```diff\n- team "Old" in Default\n```',
    );
    expect(stdout).toContain('<summary>Not checked (1)</summary>');
  });

  test('--detailed-exitcode gives 3 for a difference, and nothing is written', async () => {
    const equal = await servers.run(['--detailed-exitcode']);
    expect(equal).toMatchObject({ code: 0, stderr: '' });
    expect(equal.stdout).toMatch(/^No differences between \S+ and \S+ in what was checked. Not checked: 1 secret.\n$/);
    await differ();
    const seen = [servers.from, servers.to].map(({ server }) => server.requests.length);
    expect((await servers.run(['--detailed-exitcode'])).code).toBe(3);
    const made = [servers.from, servers.to].flatMap(({ server }, index) => server.requests.slice(seen[index]));
    expect(made.filter(({ method, path }) => method !== 'GET' && !path.includes('/tokens/'))).toEqual([]);
  });

  test('the number of requests does not grow with the number of hosts', async () => {
    const count = async () => {
      const { requests } = servers.to.server;
      const before = requests.length;
      await servers.run();
      return requests.length - before;
    };
    const few = await count();
    await servers.to.apply({
      controller_hosts: [...Array(150).keys()].map((n) => ({ name: `h${n}`, inventory: 'Demo Inventory' })),
    });
    expect(await count()).toBeLessThanOrEqual(few);
  });
});

describe('connections', () => {
  test('the environment and found config files neither move a side nor lend it a login', async () => {
    const [from] = await differ();
    const { cli, to } = servers;
    await to.post('users', { username: 'reader', password: 'reader-Passw0rd', is_system_auditor: true });
    cli.write('to.cfg', configOf({ url: to.server.url, username: 'reader', password: 'reader-Passw0rd' }));
    for (const name of ['tower_cli.cfg', '.tower_cli.cfg']) cli.write(name, `host=${from}\noauth_token=found-token\n`);
    const env = {
      CONTROLLER_HOST: from,
      TOWER_OAUTH_TOKEN: 'stray-token',
      AAP_PASSWORD: 'stray',
      CONTROLLER_VERIFY_SSL: 'perhaps',
    };
    const { code, stderr, json } = await servers.run(['--json'], { env });
    expect([code, stderr, json.to]).toEqual([0, '', to.server.url]);
    expect(json.changes.map(({ name }) => name)).toEqual(['reader', 'New', 'Old', 'Ops']);
  });

  test.each([
    ['username=admin\npassword=password\n', 'to.cfg: has no host.'],
    ['host=URL\nusername=admin\n', 'to.cfg: has no login: give username and password, or oauth_token.'],
    ['host=URL\nverify_ssl=perhaps\n', 'to.cfg:2'],
  ])('a file with %j is refused before any request', async (text, message) => {
    servers.cli.write('to.cfg', text.replace('URL', servers.to.server.url));
    expect(await servers.run()).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
    expect([...servers.from.server.requests, ...servers.to.server.requests]).toEqual([]);
  });

  test.each([
    ['diff --from from.cfg', '--to'],
    ['diff --from from.cfg --to nowhere.cfg', 'nowhere.cfg: cannot be read'],
    ['diff --from from.cfg --to to.cfg --password other', '--password'],
    ['--sandbox diff --from from.cfg --to to.cfg', '--sandbox'],
  ])('%s is a mistake', async (line, message) => {
    expect(await servers.cli.run(line)).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  });

  test('a file may be YAML with a byte order mark and CRLF, and may hold a token', async () => {
    const { token } = await servers.to.post('tokens', { scope: 'read' });
    servers.cli.write('to.cfg', `\ufeffhost: ${servers.to.server.url}/api/v2/\r\noauth_token: ${token}`);
    expect(await servers.diff()).toMatchObject({ changed: false, to: servers.to.server.url });
  });

  test('a refused login names its server', async () => {
    servers.cli.write('to.cfg', configOf({ ...servers.to.server, password: 'wrong-Passw0rd' }));
    const { code, stderr } = await servers.run();
    expect([code > 0, stderr]).toEqual([true, expect.stringContaining(servers.to.server.url)]);
  });

  test('one server on both sides is said, also under two addresses', async () => {
    const { cli, from } = servers;
    cli.write('to.cfg', configOf(from.server));
    expect((await servers.run()).stderr).toBe(`Warning: Both sides are the same server, ${from.server.url}.\n`);
    const proxy = await startScriptedProxy(from.server.url, () => undefined);
    cli.write('to.cfg', configOf({ ...from.server, url: proxy.url }));
    const { stderr } = await servers.run().finally(proxy.close);
    expect(stderr).toContain('they are the same server, or one is a copy of the other');
  });
});

describe('--organization', () => {
  const user = (username: string, more = {}) => ({ username, password: 'some-Passw0rd', ...more });

  test('one that only a server has is a difference, and one that neither has is an error', async () => {
    await servers.to.apply({
      controller_organizations: [{ name: 'Acme' }],
      controller_teams: [{ name: 'Ops', organization: 'Acme' }, team('Other')],
    });
    expect(await servers.lines('--organization', 'Acme')).toEqual(['+ organization "Acme"', '+ team "Ops" in Acme']);
    expect(await servers.run(['--organization', 'Acne'])).toMatchObject({
      code: 2,
      stderr: 'Error: Neither server has an organization named "Acne". Did you mean "Acme"?\n',
    });
  });

  test('what it needs is compared, and is not absent from a server that has it outside the organization', async () => {
    await servers.onBoth((side, index) =>
      side.apply({
        controller_settings: [{ name: 'MAX_FORKS', value: 10 + index }],
        controller_organizations: [{ name: 'Acme' }],
        controller_user_accounts: [user('ann', { last_name: `L${index}` }), user(`outsider${index}`)],
        controller_credential_types: ['Used', 'Unused'].map((name) => ({ name, description: `D${index}` })),
        controller_execution_environments: [
          { name: 'EE', image: 'example.org/ee', organization: index ? 'Default' : 'Acme' },
        ],
        controller_credentials: index ? [{ name: 'Key', organization: 'Acme', credential_type: 'Used' }] : [],
        controller_roles: index ? [{ user: 'ann', organization: 'Acme', role: 'member' }] : [],
      }),
    );
    expect(await servers.lines('--organization', 'Acme')).toEqual([
      '~ user "ann" last_name: "L0" -> "L1"',
      '~ user "ann" roles: unset -> "member on organization Acme"',
      '~ credential_type "Used" description: "D0" -> "D1"',
      '+ credential "Key" in Acme (Used)',
      '~ execution_environment "EE" organization: "Acme" -> "Default"',
    ]);
  });
});
