import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { modules } from '../../modules/index.ts';
import { connect } from '../../src/index.ts';
import { yaml } from '../pull/harness.ts';
import { complaintsAbout } from '../sdk/compiler.ts';
import { startCli, useCli } from '../support/cli.ts';
import { linesOf } from '../sync/harness.ts';
import { gatewayOf } from './harness.ts';

const cli = useCli({ platform: true });
const gateway = () => gatewayOf(cli().sandbox);
const PATIENCE = 120_000;
const configOf = ({ url }) => `[general]\nhost = ${url}\nusername = admin\npassword = password\n`;

async function succeed(words: string, env = {}, on = cli()) {
  const result = await on.run(words, { env });
  if (result.code) throw new Error(`${words}\n${result.stdout}\n${result.stderr}`);
  return result;
}
const apply = (text: string, flags = '', env = {}) =>
  succeed(`apply ${cli().write('site.yml', text)} --yes ${flags}`, env);
const planned = async (flags = '', file = 'site.yml') => linesOf((await succeed(`plan ${file} --json ${flags}`)).json);

const ACCOUNTS = yaml`
  aap_organizations: [{name: Acme}]
  aap_teams: [{name: Ops, organization: Acme}]
  aap_user_accounts: [{username: ada, password: ada-Passw0rd, update_secrets: false}]
  controller_inventories: [{name: Servers, organization: Acme}]
`;

// Each list comes before those that it needs.
const ROLES = yaml`
  gateway_role_team_assignments:
    - {team: Ops, role_definition: Inventory Editor, object: Servers}
  gateway_role_user_assignments:
    - {user: ada, role_definition: Organization Member, object_ids: [Acme]}
    - {user: ada, role_definition: Platform Auditor}
  gateway_role_definitions:
    - {name: Inventory Editor, content_type: awx.inventory, permissions: [awx.view_inventory, awx.change_inventory]}
`;

const LOGINS = yaml`
  gateway_authenticator_maps:
    - {name: Readers, authenticator: Radius, map_type: organization, organization: Acme, role: Reader, triggers: {always: {}}}
  gateway_authenticators:
    - name: Radius
      type: ansible_base.authentication.authenticator_plugins.radius
      configuration: {SERVER: radius.example.org, SECRET: radius-Passw0rd}
      update_secrets: false
    - name: Single sign-on
      type: ansible_base.authentication.authenticator_plugins.oidc
      configuration: {OIDC_ENDPOINT: "https://id.example.org", KEY: aap, SECRET: client-Passw0rd}
      update_secrets: false
`;

const PROXY = yaml`
  gateway_routes:
    - {name: Pages, http_port: Extra, gateway_path: /a//b/, service_cluster: Reports, service_port: 80, service_path: /}
  gateway_services:
    - {name: API, api_slug: reports, service_cluster: Reports, service_port: 80, service_path: /api/, node_tags: "a, b"}
  gateway_service_keys: [{name: Key, service_cluster: Reports, is_active: false}]
  gateway_service_nodes: [{name: Node, service_cluster: Reports, address: reports.example.org, tags: "a, b,a"}]
  gateway_service_clusters: [{name: Reports, service_type: reporting, health_checks_enabled: false}]
  gateway_service_types: [{name: reporting, ping_url: /ping/}]
  gateway_http_ports: [{name: Extra, number: 8444}]
`;

const SETTINGS = yaml`
  gateway_settings:
    password_min_length: "8" # for everyone
    CSRF_TRUSTED_ORIGINS: [https://aap.example.org]
    REDHAT_USERNAME: acme
    REDHAT_PASSWORD: cloud-Passw0rd
    update_secrets: false
`;

const READER = '  - {name: Reader, content_type: shared.organization, permissions: [shared.view_organization]}\n';
const EVERYTHING = ACCOUNTS + ROLES + READER + LOGINS + PROXY + SETTINGS;

test(
  'a dump plans clean, rebuilds a new platform, and leaves nothing for diff',
  async () => {
    expect((await apply(EVERYTHING)).stdout).not.toContain('Passw0rd');
    expect(await planned()).toEqual([]);
    const { stdout: dump } = await succeed('dump');
    expect(dump).toContain('gateway_settings:\n  CSRF_TRUSTED_ORIGINS:');
    // What the installer has set up is each server's own, and the controller's copies of roles are the gateway's.
    expect(dump).not.toMatch(/Passw0rd|controller\.example\.org|gateway_proxy_url|SUBSCRIPTIONS|controller_role_def/);
    expect(dump).toContain('ID_KEY: sub\n');
    cli().write('dump.yml', dump);
    const exact = (await succeed('plan dump.yml --exact --json')).json;
    expect([exact.changes, exact.undeclared]).toEqual([[], []]);

    const fresh = await startCli({ platform: true });
    try {
      const sides = [cli(), fresh].map(({ sandbox }, index) => cli().write(`${index}.cfg`, configOf(sandbox)));
      const differing = async () =>
        (await cli().run(['diff', '--from', sides[0], '--to', sides[1], '--json'])).json.changes.map(
          ({ type }) => type,
        );
      const kinds = ['settings', 'authenticator', 'authenticator_map', 'role_team_assignment', 'service_node', 'route'];
      expect(await differing()).toEqual(expect.arrayContaining(kinds.map((kind) => `gateway_${kind}`)));
      const env = Object.fromEntries([...dump.matchAll(/!env (\w+)/g)].map(([, name]) => [name, 'other-Passw0rd']));
      expect(Object.keys(env)).toEqual(
        expect.arrayContaining(['GATEWAY_SETTING_REDHAT_PASSWORD', 'GATEWAY_AUTHENTICATOR_RADIUS_SECRET']),
      );
      const applied = await succeed(`apply ${join(cli().dir, 'dump.yml')} --yes`, env, fresh);
      expect(applied.stdout).toContain('REDHAT_PASSWORD');
      expect((await succeed('dump', {}, fresh)).stdout).toBe(dump);
      expect(await differing()).toEqual([]);
    } finally {
      await fresh.close();
    }
  },
  PATIENCE,
);

test(
  'an exact plan prunes maps and roles, and only lists authenticators, the proxy and settings',
  async () => {
    await apply(EVERYTHING);
    cli().write('less.yml', `${ACCOUNTS}gateway_authenticators: [{name: Radius}]\n`);
    const { changes, undeclared } = (await cli().run('plan less.yml --exact --json')).json;
    const deleted = changes.filter(({ action }) => action === 'delete').map(({ type, name }) => `${type} ${name}`);
    expect(deleted.filter((line) => /^(gateway|role)_/.test(line)).sort()).toEqual([
      'gateway_authenticator_map Readers',
      'gateway_role_definition Inventory Editor',
      'gateway_role_definition Reader',
      'gateway_role_user_assignment Platform Auditor for ada',
    ]);
    const left = ['Local Database Authenticator', 'Extra', 'Reports', 'Node', 'Key', 'Pages', 'password_min_length'];
    expect(undeclared.map(({ name }) => name)).toEqual(expect.arrayContaining(left));
  },
  PATIENCE,
);

test(
  'a prune takes the maps of the declared authenticators, and no authenticator or object of the proxy',
  async () => {
    await apply(EVERYTHING);
    const lists = [
      'authenticator_maps',
      'http_ports',
      'service_clusters',
      'service_nodes',
      'service_keys',
      'services',
      'routes',
    ];
    const emptied = ACCOUNTS + lists.map((name) => `gateway_${name}: []\n`).join('');
    cli().write('none.yml', `${emptied}gateway_authenticators: []\n`);
    cli().write('one.yml', `${emptied}gateway_authenticators: [{name: Radius}]\n`);
    expect(await planned('--prune', 'none.yml')).toEqual([]);
    expect(await planned('--prune --organization Acme', 'one.yml')).toEqual([]);
    expect(await planned('--prune')).toEqual([]);
    const { json } = await succeed('apply one.yml --prune --yes --json');
    expect(linesOf(json)).toEqual(['delete gateway_authenticator_map Readers']);
  },
  PATIENCE,
);

test(
  "the gateway's rows have the types that get promises",
  async () => {
    await apply(EVERYTHING);
    await using tower = await connect({ env: cli().env, cwd: cli().dir });
    const lines = [];
    const endpoints = Object.values(modules).flatMap(({ resource }) => resource?.endpoint ?? []);
    for (const endpoint of endpoints.filter((one) => one.startsWith('gateway:'))) {
      const rows = (await tower.get(endpoint)).map((row) => JSON.stringify(row));
      expect([endpoint, rows.length > 0]).toEqual([endpoint, true]);
      lines.push(`(await tower.get('${endpoint}')).push(${rows});`);
    }
    lines.push('// @ts-expect-error', "(await tower.get('gateway:http_ports'))[0].number.trim();");
    expect([lines.length, complaintsAbout(lines)]).toEqual([12, '']);
  },
  PATIENCE,
);

test(
  "a role that either service's list declares is kept, and one that none declares is revoked once",
  async () => {
    await apply(ACCOUNTS + ROLES);
    const lists = (prefix: string) =>
      ['role_definitions', 'role_user_assignments', 'role_team_assignments']
        .map((name) => `${prefix}_${name}: []\n`)
        .join('');
    cli().write('gateway.yml', `${ACCOUNTS + ROLES + lists('controller')}controller_roles: []\n`);
    expect(await planned('--prune', 'gateway.yml')).toEqual([]);
    const local = yaml`
      controller_roles: [{user: ada, organization: Acme, role: member}]
      controller_role_team_assignments: [{team: Ops, role_definition: Inventory Editor, object: Servers}]
    `;
    cli().write('controller.yml', ACCOUNTS + local + lists('gateway'));
    expect(await planned('--prune', 'controller.yml')).toEqual([]);

    const definitions = 'gateway_role_definitions: [{name: Inventory Editor}]\n';
    const none = `${ACCOUNTS + definitions}gateway_role_team_assignments: []\ncontroller_role_team_assignments: []\n`;
    const { json } = await apply(none, '--prune --json');
    expect(linesOf(json)).toEqual(['delete gateway_role_team_assignment Inventory Editor for Ops']);
    expect(await gateway().all('role_team_assignments/')).toEqual([]);
  },
  PATIENCE,
);

test(
  'pull edits a plain map of settings, a configuration and the assignments',
  async () => {
    const file = cli().write('config/site.yml', ACCOUNTS + ROLES + READER + LOGINS + SETTINGS);
    await succeed('apply config --yes');
    const { send, patch, one, all } = gateway();
    await send('settings/all/', 'PUT', { password_min_length: 12, password_min_digits: 2 });
    await patch('authenticators', 'Radius', { configuration: { SERVER: 'other.example.org', SECRET: '$encrypted$' } });
    await patch('authenticator_maps', 'Readers', { role: 'Organization Admin', organization: 'Acme' });
    await send(`role_team_assignments/${(await all('role_team_assignments/'))[0].id}/`, 'DELETE');
    const [reader, team, acme] = [
      await one('role_definitions', 'Reader'),
      await one('teams', 'Ops'),
      await one('organizations', 'Acme'),
    ];
    await send('role_team_assignments/', 'POST', { role_definition: reader.id, team: team.id, object_id: acme.id });
    await cli().run('pull config');
    const text = readFileSync(file, 'utf8');
    expect(text).toMatch(/\n {2}password_min_length: "?12"? # for everyone\n/);
    expect(text).toContain('\n  password_min_digits: 2\n');
    expect(text).toContain('SERVER: other.example.org, SECRET: radius-Passw0rd');
    expect(text).toContain('role: Organization Admin');
    expect(await planned('--prune', 'config')).toEqual([]);
  },
  PATIENCE,
);

test(
  'an undo file takes back settings, logins and roles',
  async () => {
    await apply(ACCOUNTS + ROLES + READER + LOGINS);
    const { stdout: before } = await succeed('dump');
    const edits = yaml`
      gateway_settings: {password_min_length: 20}
      gateway_authenticators: [{name: Radius, enabled: true, configuration: {PORT: 1645}}]
      gateway_authenticator_maps: [{name: Readers, authenticator: Radius, state: absent}]
      gateway_role_user_assignments:
        - {user: ada, role_definition: Platform Auditor, state: absent}
        - {user: ada, role_definition: Reader, object: Acme}
    `;
    await apply(edits, '--undo-file undo.yml');
    await succeed('apply undo.yml --yes');
    expect((await succeed('dump')).stdout).toBe(before);
  },
  PATIENCE,
);

test(
  'a secret that AAP 2.5 answers with is shown by no command',
  async () => {
    const [old, other] = [await startCli({ platform: '2.5' }), await startCli({ platform: '2.5' })];
    const type = 'ansible_base.authentication.authenticator_plugins.github_enterprise';
    const configuration = { KEY: 'aap', URL: 'https://git.example.org', API_URL: 'https://git.example.org/api' };
    const site = (SECRET: string, more = {}) =>
      JSON.stringify({
        gateway_authenticators: [{ name: 'Git', type, configuration: { ...configuration, SECRET }, ...more }],
      });
    try {
      await succeed(`apply ${old.write('first.yml', site('first-Passw0rd'))} --yes`, {}, old);
      expect((await gatewayOf(old.sandbox).one('authenticators', 'Git')).configuration.SECRET).toBe('first-Passw0rd');
      old.write('second.yml', site('second-Passw0rd'));
      old.write('gone.yml', site('', { state: 'absent' }));
      old.write('pulled/site.yml', 'gateway_authenticators: [{name: Git}]\n');
      old.write('old.cfg', configOf(old.sandbox));
      old.write('other.cfg', configOf(other.sandbox));
      for (const words of [
        'dump',
        'diff --from old.cfg --to other.cfg',
        'pull pulled',
        'plan second.yml --json --out plan.json',
        'apply second.yml --yes --undo-file undo-1.yml',
        'apply gone.yml --yes --undo-file undo-2.yml',
      ]) {
        const { stdout, stderr } = await old.run(words);
        expect([words, stdout + stderr]).toEqual([words, expect.stringContaining('Git')]);
        expect([words, stdout + stderr]).toEqual([words, expect.not.stringContaining('Passw0rd')]);
      }
      for (const file of ['pulled/site.yml', 'plan.json', 'undo-1.yml', 'undo-2.yml'])
        expect([file, readFileSync(join(old.dir, file), 'utf8')]).toEqual([
          file,
          expect.not.stringContaining('Passw0rd'),
        ]);
    } finally {
      await Promise.all([old.close(), other.close()]);
    }
  },
  PATIENCE,
);

test.each([
  [
    'gateway_settings:\n  password_min_lenght: 8\n',
    /site\.yml:2.*gateway_settings\.password_min_lenght.*Did you mean/s,
  ],
  ['gateway_settings:\n  jwt_public_key: mine\n', /jwt_public_key is read-only/],
  ['gateway_settings:\n  request_timeout: soon\n', /site\.yml:2.*request_timeout/s],
  ['gateway_services: [{name: eda api, enable_mtls: true}]\n', /enable_mtls: needs enable_gateway_auth: false/],
  ['gateway_http_ports: [{name: Extra, number: 8444, state: exists}]\n', /"Extra" does not exist/],
  ['gateway_http_ports: [{name: API Port, state: absent}]\n', /state: cannot be absent for the API port/],
  ['gateway_http_ports: [{name: API Port, is_api_port: false}]\n', /is_api_port: cannot be taken from the API port/],
  ['gateway_service_clusters: [{name: Reports}]\n', /service_type: is needed to create/],
])('a plan refuses %j', async (text, message) => {
  const { code, stderr } = await cli().run(`apply ${cli().write('site.yml', text)} --yes`);
  expect([code > 0, stderr]).toEqual([true, expect.stringMatching(message)]);
  expect(
    cli()
      .writes()
      .filter((line) => !line.startsWith('OPTIONS')),
  ).toEqual([]);
});

test('deleting a cluster shows the nodes and routes that go with it', async () => {
  cli().write('site.yml', 'gateway_service_clusters: [{name: eda, state: absent}]\n');
  expect((await succeed('plan site.yml')).stdout).toMatch(/eda api.*Node eda|Node eda.*eda api/s);
});

test('a new key is given once, and can retire the others', async () => {
  const { run, one } = gateway();
  const args = { name: 'First', service_cluster: 'eda' };
  expect((await run('service_key', args)).secret).toMatch(/^[\w-]{80,}$/);
  expect(await run('service_key', args)).not.toHaveProperty('secret');
  await run('service_key', { ...args, name: 'Second', mark_previous_inactive: true });
  expect([await one('service_keys', 'First'), await one('service_keys', 'Second')]).toMatchObject([
    { is_active: false },
    { is_active: true },
  ]);
});
