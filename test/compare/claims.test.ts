// What a diff says about secrets, about what it could not read, and about objects that their names do not tell apart.
import { modules } from '../../modules/index.ts';
import { defineResource, p } from '../../src/index.ts';
import { diff } from '../../src/sdk/diff.ts';
import { runnerOn } from '../support/harness.ts';
import { type Script, startScriptedProxy } from '../support/scripted-proxy.ts';
import { SAMPLES } from '../sync/harness.ts';
import { configOf, linesOf, useServers } from './harness.ts';

const servers = useServers();
const organization = 'Default';
const inventory = 'Demo Inventory';
const answer = (status: number, body: object) => ({
  status,
  headers: { 'content-type': 'application/json' },
  body: JSON.stringify(body),
});

/** The diff with the second server behind a proxy that follows `script`. */
async function diffThrough(script: Script) {
  const proxy = await startScriptedProxy(servers.to.server.url, script);
  servers.cli.write('to.cfg', configOf({ ...servers.to.server, url: proxy.url }));
  return { ...(await servers.diff().finally(proxy.close)), url: proxy.url };
}

describe('secrets', () => {
  test('one that is set on both servers is not checked, and one that is set on one is a difference', async () => {
    await servers.onBoth((side, index) => {
      const inputs = { password: `hush-hush-${index}`, become_password: index ? '' : 'hush-hush', ssh_key_unlock: '' };
      return side.apply({
        controller_credentials: [{ name: 'Login', organization, credential_type: 'Machine', inputs }],
        controller_settings: [{ settings: { REDHAT_PASSWORD: `hush-hush-${index}` } }],
      });
    });
    const report = await servers.diff();
    expect(linesOf(report)).toEqual([
      '~ credential "Login" in Default (Machine) inputs.become_password: "********" -> unset',
    ]);
    expect(report.unchecked.map(({ item, msg }) => `${item} ${msg.split(' ')[0]}`)).toEqual([
      'credential "Login" in Default (Machine) inputs.password',
      'settings "all" REDHAT_PASSWORD',
      'user "admin" password',
    ]);
  });

  test.each(['text', 'json', 'markdown'])('those that the server shows differ, and %s holds none', async (format) => {
    await servers.onBoth((side, index) => {
      const secret = (name: string) => `hush-${name}-${index}`;
      const variables = {
        ...{ db_password: secret('a'), dsn: `postgres://app:${secret('b')}@db/app`, command: `login ${secret('a')}` },
        ...{ api: { key: secret('c') }, pair: { name: 'DB_PASSWORD', value: secret('d') }, chat_id: -5 - index },
      };
      const notification_configuration = {
        url: `http://127.0.0.1:9/${secret('e')}`,
        headers: { 'X-Auth': secret('f') },
      };
      return side.apply({
        controller_hosts: ['both', `only${index}`].map((name) => ({ name, inventory, variables })),
        controller_notifications: [
          { name: 'Hook', organization, notification_type: 'webhook', notification_configuration },
        ],
      });
    });
    const { stdout, stderr } = await servers.run(['--format', format]);
    expect(stdout + stderr).not.toContain('hush');
    for (const text of ['variables.api.key', 'variables.pair.value', 'notification_configuration.headers.X-Auth', '-6'])
      expect(stdout).toContain(text);
  });
});

describe('what cannot be read', () => {
  test('a login that does not see everything is said, beside each object that it may not see', async () => {
    await servers.onBoth((side) =>
      side.apply({
        controller_organizations: [{ name: 'Acme' }],
        controller_user_accounts: [{ username: 'ann', password: 'ann-Passw0rd' }],
        controller_roles: [{ user: 'ann', organization: 'Acme', role: 'admin' }],
      }),
    );
    const { url } = servers.to.server;
    servers.cli.write('to.cfg', configOf({ url, username: 'ann', password: 'ann-Passw0rd' }));
    const { changes, warnings, unchecked } = await servers.diff();
    expect(warnings[0]).toContain(`The login for ${url} is neither a superuser nor a system auditor`);
    expect(warnings).toContain(`The login for ${url} may not read settings, so they are not compared.`);
    expect(unchecked.map(({ what }) => what)).toContain('limited login');
    const notes = changes.filter(({ action }) => action === 'delete').map(({ note }) => note);
    expect(new Set(notes)).toEqual(new Set([`it may be on ${url} too, where the login does not see everything`]));
    expect(await servers.lines('--organization', 'Acme')).toEqual([]);
    expect((await servers.run(['--organization', 'Acme', '--detailed-exitcode'])).code).toBe(3);
  });

  test.each([
    [404, 'has no list of role_definitions'],
    [403, 'may not read role_definitions'],
  ])('a list that one server answers with %i is said, and not taken for empty', async (status, words) => {
    await servers.from.apply({
      controller_role_definitions: [
        { name: 'Looker', content_type: 'awx.inventory', permissions: ['awx.view_inventory'] },
      ],
      controller_role_user_assignments: [{ user: 'admin', role_definition: 'Looker', object: inventory }],
    });
    const report = await diffThrough(({ line }) =>
      /^GET role_/.test(line) ? answer(status, { detail: 'No.' }) : undefined,
    );
    expect(report.changes).toEqual([]);
    expect(report.warnings).toEqual([
      expect.stringContaining(`${words}, so they and their assignments are not compared.`),
    ]);
    expect(report.unchecked).toContainEqual(expect.objectContaining({ what: 'list', item: 'role_definitions' }));
  });

  test('--detailed-exitcode does not call two servers equal if a list of one was not read', async () => {
    const proxy = await startScriptedProxy(servers.to.server.url, ({ line }) =>
      line.startsWith('GET teams/') ? answer(403, { detail: 'No.' }) : undefined,
    );
    servers.cli.write('to.cfg', configOf({ ...servers.to.server, url: proxy.url }));
    const { code, stdout } = await servers.run(['--detailed-exitcode']).finally(proxy.close);
    expect([code, stdout]).toEqual([3, expect.stringContaining('in what was checked. Not checked: 1 list, 1 secret.')]);
  });

  test('assignments that one server keeps from its login are not taken for absent', async () => {
    await servers.onBoth((side) =>
      side.apply({
        controller_role_user_assignments: [{ user: 'admin', role_definition: 'Inventory Use', object: inventory }],
      }),
    );
    const report = await diffThrough(({ line }) =>
      /^GET role_user/.test(line) ? answer(403, { detail: 'No.' }) : undefined,
    );
    expect([report.changes, report.warnings]).toEqual([
      [],
      [expect.stringContaining('may not read role_user_assignments')],
    ]);
  });

  test('a field or setting that an older server lacks is said where the other has a value for it', async () => {
    await servers.from.patch(await servers.from.at('job_templates', 'Demo Job Template'), { job_slice_count: 3 });
    await servers.from.patch('settings/all', { MAX_FORKS: 9 });
    const { changes, warnings, url } = await diffThrough(async ({ pass }) => {
      const { status, body } = await pass();
      const older = (key: string, value: unknown) =>
        /^(job_slice_count|forks|MAX_FORKS)$/.test(key) ? undefined : value;
      return body ? answer(status, JSON.parse(body, older)) : { status };
    });
    expect(changes).toEqual([]);
    expect(warnings).toEqual([
      `${url} has no setting MAX_FORKS, so it is not compared.`,
      `${url} does not give job_slice_count of the job_template "Demo Job Template" in Default, so that is not compared.`,
    ]);
  });

  test('imported hosts do not show, nor does a host that a sync has taken over on one server', async () => {
    const source_vars = { sandbox_hosts: { cloud: ['vm1', 'taken'] } };
    await servers.onBoth((side) =>
      side.apply({
        controller_projects: [{ name: 'P', organization, scm_type: 'git', scm_url: SAMPLES }],
        controller_inventory_sources: [
          { name: 'S', inventory, source: 'scm', source_project: 'P', source_path: 'h', source_vars },
        ],
        controller_hosts: [{ name: 'taken', inventory }],
        controller_groups: [{ name: 'mine', inventory, hosts: ['taken', 'localhost'] }],
      }),
    );
    const runner = runnerOn(servers.to.server);
    await runner
      .run(modules.inventory_source_update, { name: 'S', inventory, wait: true })
      .finally(() => runner.close());
    expect(await servers.to.names('hosts/?inventory_sources__isnull=false')).toEqual(['taken', 'vm1']);
    const { changes, unchecked } = await servers.diff();
    expect(changes).toEqual([]);
    expect(unchecked.map(({ what, item }) => `${what}: ${item}`).slice(0, 2)).toEqual([
      'imported object: host "taken" in Demo Inventory in Default',
      'inventory import: inventory "Demo Inventory" in Default',
    ]);
  });
});

describe('objects that are hard to match', () => {
  test("two users' personal credentials are two objects, and a second owner is one grant", async () => {
    const mine = (name: string, user: string) => ({ name, user, credential_type: 'Machine' });
    await servers.onBoth((side, index) =>
      side.apply({
        controller_user_accounts: ['ann', 'bob'].map((username) => ({ username, password: 'some-Passw0rd' })),
        controller_credentials: [mine('Own', index ? 'bob' : 'ann'), mine('Shared', 'bob')],
      }),
    );
    await servers.to.apply({ controller_roles: [{ user: 'ann', credential: 'Shared', role: 'admin' }] });
    expect((await servers.lines()).filter((line) => !line.includes('on credential Own'))).toEqual([
      '~ user "ann" roles: unset -> "admin on credential Shared" (credential "Shared" (Machine) of ann)',
      '- credential "Own" (Machine) of ann',
      '+ credential "Own" (Machine) of bob',
    ]);
  });

  test('namesakes are matched by their contents and by what uses them', async () => {
    await servers.onBoth(async (side, index) => {
      const credential_type = (await side.find('credential_types', { name: 'Machine' })).id;
      const { project, inventory, playbook } = await side.find('job_templates', {});
      for (const name of index ? ['a', 'b', 'c'] : ['c', 'b', 'a']) {
        const { id } = await side.post('credentials', {
          name: 'Twin',
          credential_type,
          user: 1,
          description: name === 'c' ? `c${index}` : '',
        });
        const template = await side.post('job_templates', { name, project, inventory, playbook });
        await side.post(`job_templates/${template.id}/credentials`, { id });
      }
    });
    expect(await servers.lines()).toEqual(['~ credential "Twin" (Machine) of admin description: "c0" -> "c1"']);
  });

  test("an edit of a management job's schedule shows against the untouched one", async () => {
    await servers.to.patch(await servers.to.at('schedules', 'Cleanup Job Schedule'), { enabled: false });
    expect(await servers.lines()).toEqual([
      expect.stringMatching(/^~ schedule "Cleanup Job Schedule" .* enabled: true -> false$/),
    ]);
  });

  test("a management job's schedule that one server has lost is a difference", async () => {
    await servers.to.remove(await servers.to.at('schedules', 'Cleanup Job Schedule'));
    expect(await servers.lines()).toEqual([expect.stringMatching(/^- schedule "Cleanup Job Schedule" in /)]);
  });
});

describe("plugins' kinds", () => {
  const help = 'An option.';
  const params = {
    title: p.name({ required: true, field: 'callsign', help }),
    owner: p.ref('organizations', { required: true, field: 'organization', help }),
    size: p.integer({ help }),
    word: p.string({ secret: true, help }),
  };
  const crew = defineResource({ endpoint: 'crews', summary: 'A crew.', identity: ['title', 'owner'], params });
  const rulebook = defineResource({
    service: 'eda',
    endpoint: 'rulebooks',
    summary: 'Rules.',
    identity: ['title'],
    params,
  });

  test('they are compared by their own identity, and a service that neither server has is no failure', async () => {
    const lists = [
      [{ id: 1, callsign: 'A', organization: 1, size: 2, word: 'hush-a' }],
      [
        { id: 1, callsign: 'B', organization: 1, size: 2, word: '' },
        { id: 2, callsign: 'A', organization: 1, size: 3, word: 'hush-b' },
      ],
    ];
    const proxies = await servers.onBoth(({ server }, index) =>
      startScriptedProxy(server.url, ({ line }) =>
        line.startsWith('GET crews/')
          ? answer(200, { count: lists[index].length, next: null, results: lists[index] })
          : undefined,
      ),
    );
    const [from, to] = proxies.map(({ url }) => ({ host: url, username: 'admin', password: 'password' }));
    const report = await diff({ from, to, env: {}, modules: { crew, rulebook } }).finally(() =>
      Promise.all(proxies.map(({ close }) => close())),
    );
    expect([linesOf(report), report.warnings]).toEqual([
      [
        '~ crew "A" in Default size: 2 -> 3',
        '~ crew "A" in Default word: "********" -> "********" (the hidden values differ)',
        '+ crew "B" in Default',
      ],
      [],
    ]);
  });
});
