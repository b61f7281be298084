// What a prune must leave alone on a platform, and where lists for a platform meet a server that is none.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { modules } from '../../modules/index.ts';
import { dump } from '../../src/estate/dump/index.ts';
import { startCli } from '../support/cli.ts';
import { runnerOn } from '../support/harness.ts';
import { platformOf } from '../support/platform.ts';
import { linesOf } from './harness.ts';

const PATIENCE = 120_000;
const ACME = { aap_organizations: [{ name: 'Acme' }] };
const USERS = { aap_user_accounts: [{ username: 'ada', password: 'ada-Passw0rd', update_secrets: false }] };
const RULES = { name: 'Rules', organization: 'Acme', url: 'https://git.example.org/rules.git' };
const EDA = {
  eda_projects: [RULES],
  eda_credential_types: [{ name: 'Queue', inputs: { fields: [{ id: 'host', label: 'Host' }] } }],
  eda_credentials: [{ name: 'Events', organization: 'Acme', credential_type: 'Queue', inputs: { host: 'a' } }],
};
const GATEWAY = {
  gateway_role_definitions: [
    { name: 'Reader', content_type: 'shared.organization', permissions: ['shared.view_organization'] },
  ],
  gateway_role_user_assignments: [{ user: 'ada', role_definition: 'Platform Auditor' }],
  gateway_authenticator_maps: [
    {
      ...{ name: 'Readers', authenticator: 'Local Database Authenticator', triggers: { always: {} } },
      ...{ map_type: 'organization', organization: 'Acme', role: 'Reader' },
    },
  ],
};

const ofPlatform = (report): string[] => linesOf(report).filter((line) => / (eda|gateway)_/.test(line));
const servicesIn = ({ unchecked }) => unchecked.filter(({ what }) => what === 'service').map(({ item }) => item);

async function onAwx(work) {
  const cli = await startCli();
  const run = (words: string, vars: object) =>
    cli.run(`${words} ${cli.write('site.yml', JSON.stringify(vars))} --json`);
  await work(run, cli).finally(() => cli.close());
}

test(
  'an exact plan prunes a service only if the files have one of its lists',
  async () => {
    const { apply, plan } = await platformOf('2.5');
    await apply({ ...ACME, ...USERS, ...EDA, ...GATEWAY });
    const neither = await plan({ ...ACME, ...USERS }, { exact: true });
    expect([ofPlatform(neither), servicesIn(neither)]).toEqual([[], ['gateway', 'eda']]);
    expect(neither.undeclared.filter(({ type }) => /^(eda|gateway)_/.test(type))).toEqual([]);

    const eda = await plan({ ...ACME, ...USERS, eda_event_streams: [] }, { exact: true });
    expect([ofPlatform(eda).sort(), servicesIn(eda)]).toEqual([
      ['delete eda_credential Events', 'delete eda_credential_type Queue', 'delete eda_project Rules'],
      ['gateway'],
    ]);

    const { changes } = await plan({ ...ACME, gateway_role_definitions: [] }, { prune: true });
    expect(changes).toMatchObject([{ name: 'Reader', broken: [{ title: expect.stringContaining('"Readers"') }] }]);
  },
  PATIENCE,
);

test(
  'a misspelt list of EDA stops a prune, with one warning',
  async () => {
    const { apply, plan } = await platformOf();
    await apply({ ...ACME, eda_projects: [RULES] });
    for (const [name, advice] of [
      ['eda_projets', 'Did you mean "eda_projects"?'],
      ['eda_projects_dev', 'dispatch_include_wildcard_vars: true'],
    ]) {
      const files = { ...ACME, eda_projects: [], [name]: [RULES] };
      expect((await plan(files, { prune: true })).changes).toEqual([]);
      expect((await plan(files)).warnings).toEqual([expect.stringContaining(advice)]);
    }
    const unrelated = { ...ACME, eda_projects: [], eda_user_tokens: [{ name: 'a' }] };
    expect(linesOf(await plan(unrelated, { prune: true }))).toEqual(['delete eda_project Rules']);
  },
  PATIENCE,
);

test(
  'an exact plan keeps the objects of an organization that only the controller has',
  async () => {
    const { apply, plan, api, one, sandbox } = await platformOf();
    await apply({ ...ACME, controller_inventories: [{ name: 'Servers', organization: 'Acme' }] });
    sandbox.platform.pushDelay = Infinity;
    await api(`DELETE gateway:organizations/${(await one('gateway:organizations?name=Acme')).id}`);
    const report = await plan({ aap_organizations: [{ name: 'Lab' }] }, { exact: true });
    expect(linesOf(report).filter((line) => line.includes('Servers'))).toEqual([]);
    expect(report.undeclared.map(({ name }) => name)).toContain('Servers');
  },
  PATIENCE,
);

test(
  "the gateway's roles on EDA's objects are granted, dumped and pruned",
  async () => {
    const { apply, plan, dumped } = await platformOf();
    const gateway_role_user_assignments = [
      { user: 'ada', role_definition: 'EDA Credential Admin', object: 'Events' },
      { user: 'ada', role_definition: 'EDA Project Admin', object: 'Rules' },
    ];
    const files = { ...ACME, ...USERS, ...EDA, gateway_role_user_assignments };
    await apply(files);
    expect(linesOf(await plan(files, { prune: true }))).toEqual([]);
    expect((await dumped()).gateway_role_user_assignments).toMatchObject(
      gateway_role_user_assignments.map(({ user, role_definition }) => ({ user, role_definition })),
    );
    const fewer = { ...files, gateway_role_user_assignments: gateway_role_user_assignments.slice(1) };
    expect(linesOf(await apply(fewer, { prune: true }))).toEqual([
      'delete gateway_role_user_assignment EDA Credential Admin for ada',
    ]);
    expect(linesOf(await plan(fewer, { prune: true }))).toEqual([]);
  },
  PATIENCE,
);

test(
  'grants that the server cannot take stop a prune of what they name',
  () =>
    onAwx(async (run) => {
      await run('apply --yes', {
        ...ACME,
        ...USERS,
        controller_roles: [{ user: 'ada', organization: 'Acme', role: 'member' }],
      });
      const { json } = await run('plan --prune', {
        ...{ ...ACME, aap_user_accounts: [], controller_roles: [] },
        gateway_role_user_assignments: [{ user: 'ada', role_definition: 'Organization Member', object: 'Acme' }],
      });
      expect(json).toMatchObject({ changes: [], unchecked: [{ item: 'gateway_role_user_assignments' }] });
    }),
  PATIENCE,
);

test(
  "an overlay's wildcard list is merged into the base's of the same name",
  () =>
    onAwx(async (run, cli) => {
      const listing = (...names: string[]) => ({
        controller_inventories_all: names.map((name) => ({ name, organization: 'Acme' })),
      });
      const base = { ...ACME, dispatch_include_wildcard_vars: true, ...listing('Base', 'Both') };
      await run('apply --yes', base);
      const overlay = listing('Both', 'New');
      Object.assign(overlay.controller_inventories_all[0], { description: 'From the overlay' });
      const { json } = await run(`plan --overlay=${cli.write('overlay.yml', JSON.stringify(overlay))} --prune`, base);
      expect(json.changes.map(({ action, name }) => `${action} ${name}`)).toEqual(['update Both', 'create New']);
    }),
  PATIENCE,
);

test(
  'a wrong API prefix is an error, and not a server that lacks every feature',
  () =>
    onAwx(async (run) => {
      const { code, stdout, stderr } = await run('apply --yes --controller-api-prefix /api/wrong/', ACME);
      expect([code > 0, stdout + stderr]).toEqual([true, expect.stringContaining('/api/wrong/v2/')]);
    }),
  PATIENCE,
);

test(
  'an undo file of 0.3.0 does not reset the fields that it could not record',
  async () => {
    const { apply, plan, sandbox } = await platformOf();
    const application = { name: 'Portal', organization: 'Acme' };
    await apply({
      ...ACME,
      aap_applications: [{ ...application, description: 'New', app_url: 'https://example.org' }],
    });
    const reset = async (header: object) => {
      const towerkit_undo = { format: 1, server: sandbox.url, ...header };
      const { changes } = await plan({ towerkit_undo, aap_applications: [{ ...application, state: 'enforced' }] });
      return changes.flatMap(({ fields }) => fields.map(({ path }) => path));
    };
    expect([await reset({}), await reset({ all_fields: true })]).toEqual([['description'], ['description', 'app_url']]);
  },
  PATIENCE,
);

test(
  "a dump warns of the gateway's roles on the hub's objects",
  async () => {
    const { sandbox } = await platformOf();
    const results = [{ id: 1, user: 1, role_definition: 999, content_type: 'galaxy.namespace', object_id: '1' }];
    const proxy = createServer(async ({ method, url, headers: { authorization = '' } }, response) => {
      const reply = url.startsWith('/api/gateway/v1/role_user_assignments/')
        ? Response.json({ count: 1, next: null, results })
        : await fetch(sandbox.url + url, { method, headers: { authorization } });
      response.writeHead(reply.status, { 'content-type': 'application/json' }).end(await reply.text());
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    const url = `http://127.0.0.1:${proxy.address().port}`;
    const runner = runnerOn({ ...sandbox, url }, {}, { modules, basicRequests: Infinity });
    const { warnings } = await dump(runner).finally(() => runner.close().then(() => proxy.close()));
    expect(warnings).toContain(
      'A dump leaves out the roles that are assigned on objects of the type galaxy.namespace.',
    );
  },
  PATIENCE,
);
