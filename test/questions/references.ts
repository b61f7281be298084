import { unused, uses } from '../../src/estate/questions/index.ts';
import { runnerOn } from '../support/harness.ts';
import { apiOn, builderOn, PASSWORD } from '../support/questions-world.ts';
import { startScriptedProxy } from '../support/scripted-proxy.ts';

const RULE = 'DTSTART:20400101T030000Z RRULE:FREQ=DAILY;INTERVAL=1';
const IDLE = [
  'credential Idle',
  'credential_type Idle',
  'execution_environment Idle',
  'inventory Idle',
  'inventory Smart',
  'label Idle',
  'notification_template Idle',
  'project Idle',
];

/**
 * In the organization Lender, an object for each way of being used, and an idle one of each type. Nearly all that use
 * them are in the organization Borrower. `ways` has each used object with the type and field that use it.
 */
async function buildReferences(server, prefix: string) {
  const builder = builderOn(server, prefix);
  const { must, make, attach } = builder;
  const [lender, borrower] = [await make('organizations', 'Lender'), await make('organizations', 'Borrower')];
  const [organization, elsewhere] = [lender.id, borrower.id];
  const ways = [];
  const name = () => `Used ${ways.length}`;
  const credential =
    (type: string, inputs = {}) =>
    () =>
      builder.credential(name(), type, { organization, inputs });
  const inventory = () => make('inventories', name(), { organization });
  const environment = () => make('execution_environments', name(), { organization, image: 'registry.invalid/ee:1' });
  const label = () => make('labels', name(), { organization });
  const notifier = () => builder.notifier(name(), organization);
  /** Makes an object that a `type` is about to have in `field`, and gives its id. */
  const used = async (type: string, field: string, making: () => Promise<{ id: number }>) => {
    const object = await making();
    ways.push({ object, way: `${type}.${field}` });
    return object.id;
  };
  const set = async (owner, field: string, making, more = {}) =>
    must('PATCH', owner.url, { [field]: await used(owner.type, field, making), ...more });
  const add = async (owner, field: string, making) =>
    attach(owner, field, { id: await used(owner.type, field, making) });
  const project = () => builder.project(name(), organization);

  const base = await builder.project('Base', elsewhere);
  const prompts = Object.fromEntries(
    ['inventory', 'credential', 'labels', 'execution_environment'].map((one) => [`ask_${one}_on_launch`, true]),
  );
  const template = await make('job_templates', 'Deploy', {
    ...{ ...prompts, playbook: 'hello_world.yml', project: await used('job_template', 'project', project) },
    inventory: await used('job_template', 'inventory', inventory),
  });
  const workflow = await make('workflow_job_templates', 'Rollout', { organization: elsewhere });
  const node = (identifier: string, id: number) =>
    make('workflow_job_template_nodes', identifier, { workflow_job_template: workflow.id, unified_job_template: id });
  const schedule = (title: string, id: number) =>
    make('schedules', title, { unified_job_template: id, rrule: RULE, enabled: false });
  const sourceIn = (id: number, source_project = base.id) =>
    make('inventory_sources', `Source ${id}`, { inventory: id, source: 'scm', source_project, source_path: 'hosts' });
  const built = await make('inventories', 'Built', { organization: elsewhere, kind: 'constructed' });
  // The server makes a source for it.
  builder.made.push(...(await must('GET', `inventory_sources/?inventory=${built.id}`)).results);
  const fed = await make('inventories', 'Fed', { organization: elsewhere });
  const source = await sourceIn(fed.id, await used('inventory_source', 'source_project', project));
  const [run, nightly] = [await node('run', template.id), await schedule('Nightly', template.id)];
  const [cleanup] = (await must('GET', 'system_job_templates/')).results;

  for (const owner of [template, run, nightly])
    await add(owner, 'credentials', credential('Vault', { vault_password: 'x', vault_id: owner.type }));
  for (const owner of [template, run, nightly, source]) await set(owner, 'execution_environment', environment);
  for (const owner of [borrower, base]) await set(owner, 'default_environment', environment);
  for (const owner of [workflow, run, nightly]) await set(owner, 'inventory', inventory);
  for (const owner of [template, workflow, run, nightly, fed]) await add(owner, 'labels', label);
  for (const owner of [template, workflow])
    await set(owner, 'webhook_credential', credential('GitHub Personal Access Token', { token: 'x' }), {
      webhook_service: 'github',
    });
  for (const owner of [borrower, base, source, template, workflow, cleanup])
    for (const event of ['started', 'success', 'error', ...([borrower, workflow].includes(owner) ? ['approvals'] : [])])
      await add(owner, `notification_templates_${event}`, notifier);
  await add(borrower, 'galaxy_credentials', credential('Ansible Galaxy/Automation Hub API Token', { url: server.url }));
  await add(built, 'input_inventories', inventory);
  await set(source, 'credential', credential('Amazon Web Services', { username: 'x', password: 'x' }));
  // Nothing syncs this project again, so its notifiers stay silent.
  await set(base, 'signature_validation_credential', credential('GPG Public Key', { gpg_public_key: 'x' }));
  await builder.project('Private', elsewhere, {
    credential: await used('project', 'credential', credential('Source Control')),
  });
  await make('execution_environments', 'Private', {
    ...{ organization: elsewhere, image: 'registry.invalid/ee:1' },
    credential: await used(
      'execution_environment',
      'credential',
      credential('Container Registry', { host: 'registry.invalid' }),
    ),
  });
  const cluster = credential('OpenShift or Kubernetes API Bearer Token', { host: server.url, bearer_token: 'x' });
  await make('instance_groups', 'Pods', {
    is_container_group: true,
    credential: await used('instance_group', 'credential', cluster),
  });
  await node('sync', await used('workflow_job_template_node', 'unified_job_template', project));
  await node(
    'import',
    (await sourceIn(await used('workflow_job_template_node', 'unified_job_template', inventory))).id,
  );
  await make('hosts', 'picked', { inventory: await used('inventory', 'host_filter', inventory) });
  await make('inventories', 'Smart', { organization, kind: 'smart', host_filter: `name=${prefix}picked` });
  const customType = (title: string) => make('credential_types', title, { kind: 'cloud' });
  await make('credentials', 'Custom', {
    organization: elsewhere,
    credential_type: await used('credential', 'credential_type', () => customType(name())),
  });

  // What an idle object holds is no use of it.
  const idle = await builder.credential('Idle', 'Machine', { organization });
  const store = credential('HashiCorp Vault Secret Lookup', { url: server.url, api_version: 'v1' });
  await make('credential_input_sources', 'Lookup', {
    ...{ target_credential: idle.id, input_field_name: 'password', metadata: { secret_path: 'a', secret_key: 'b' } },
    source_credential: await used('credential_input_source', 'source_credential', store),
  });
  const idleInventory = await make('inventories', 'Idle', { organization });
  await make('hosts', 'idle', { inventory: idleInventory.id });
  await schedule('Import', (await sourceIn(idleInventory.id)).id);
  await schedule('Sync', (await builder.project('Idle', organization)).id);
  await customType('Idle');
  await make('labels', 'Idle', { organization });
  await builder.notifier('Idle', organization);
  const idleEnvironment = await make('execution_environments', 'Idle', {
    organization,
    image: 'registry.invalid/ee:1',
  });
  const admin = await make('users', 'lender', { password: PASSWORD });
  await attach(lender, 'admins', admin);
  const auditor = await make('users', 'auditor', { password: PASSWORD, is_system_auditor: true });
  // This label outlives the template, because the workflow carries it too.
  const shared = await make('labels', 'Shared', { organization });
  for (const owner of [template, workflow]) await attach(owner, 'labels', shared);
  const usedAs = (way: string) => ways.find((one) => one.way === way).object;
  const doomed = [
    usedAs('credential_input_source.source_credential'),
    usedAs('job_template.credentials'),
    usedAs('schedule.inventory'),
    usedAs('inventory_source.source_project'),
    idleInventory,
    template,
    workflow,
    borrower,
  ];
  return { builder, lender, ways, admin, auditor, idleEnvironment, doomed };
}

/** Declares the tests that `unused` and `uses` know every way in which an object can be used. */
export function testReferences(serverOf, prefix: string, timeout: number): void {
  let world: Awaited<ReturnType<typeof buildReferences>>;
  const asking = async (question, server = serverOf()) => {
    const runner = runnerOn(server);
    return question(runner).finally(() => runner.close());
  };
  const linesOf = ({ objects }) =>
    objects
      .filter(({ name }) => name.startsWith(prefix))
      .map(({ type, name }) => `${type} ${name.slice(prefix.length)}`);
  const inLender = (runner) => unused(runner, { organization: world.lender.name });
  const idleInLender = IDLE.filter((line) => !line.startsWith('credential_type'));
  beforeAll(async () => {
    world = await buildReferences(serverOf(), prefix);
  }, timeout);
  afterAll(() => world.builder.clear(), timeout);

  test(
    'unused lists only the idle objects, and the server knows every filter',
    async () => {
      const statuses = new Set();
      const proxy = await startScriptedProxy(serverOf().url, async ({ pass }) => {
        const answer = await pass();
        statuses.add(answer.status);
        return answer;
      });
      const answer = await asking(inLender, { ...serverOf(), url: proxy.url }).finally(proxy.close);
      expect(linesOf(answer)).toEqual(idleInLender);
      expect(answer).toMatchObject({ partial: false, warnings: [] });
      expect(statuses).not.toContain(400);

      const everywhere = await asking(unused);
      const borrowers = [
        'credential Custom',
        'execution_environment Private',
        'inventory Built',
        'inventory Fed',
        'project Private',
      ];
      expect(linesOf(everywhere).sort()).toEqual([...IDLE, ...borrowers].sort());
      // Neither what is built in nor the environment that jobs fall back on.
      expect(
        everywhere.objects.filter(({ name }) =>
          /^(Machine|Ansible Galaxy|Control Plane.*|AWX EE \(latest\))$/.test(name),
        ),
      ).toEqual([]);
    },
    timeout,
  );

  test(
    'unused gives the same answer on a server that lacks the filters',
    async () => {
      const refusal = {
        status: 400,
        headers: { 'content-type': 'application/json' },
        body: '{"detail": "No such field."}',
      };
      const proxy = await startScriptedProxy(serverOf().url, ({ line }) =>
        line.includes('__isnull=true') ? refusal : undefined,
      );
      expect(linesOf(await asking(inLender, { ...serverOf(), url: proxy.url }).finally(proxy.close))).toEqual(
        idleInLender,
      );
    },
    timeout,
  );

  test(
    "unused counts the uses that an organization's admin cannot see, and leaves out what it cannot tell",
    async () => {
      const login = { ...serverOf(), username: world.admin.username, password: PASSWORD };
      const api = apiOn(login.url, `Basic ${btoa(`${login.username}:${PASSWORD}`)}`);
      expect((await api('GET', 'workflow_job_templates/')).body.count).toBe(0);
      const answer = await asking(inLender, login);
      expect(linesOf(answer)).toEqual(idleInLender.filter((line) => !line.startsWith('execution_environment')));
      expect(answer.partial).toBe(true);
      expect(answer.warnings).toEqual([
        'Some execution environments are left out, because this login cannot see all that may use them.',
        'This login is neither a superuser nor a system auditor, so objects that it cannot see may be unused too.',
      ]);
    },
    timeout,
  );

  test(
    'uses finds the one use of each object',
    async () => {
      const found = await asking(async (runner) => {
        const lines = [];
        for (const { object } of world.ways) {
          const { references } = await uses(runner, object.type, { id: object.id });
          lines.push(references.map(({ type, field }) => `${type}.${field}`).join());
        }
        return lines;
      });
      expect(found).toEqual(world.ways.map(({ way }) => way));
    },
    timeout,
  );

  test(
    'the environment that the settings name is used',
    async () => {
      const { must } = world.builder;
      const { DEFAULT_EXECUTION_ENVIRONMENT } = await must('GET', 'settings/all/');
      await must('PATCH', 'settings/all/', { DEFAULT_EXECUTION_ENVIRONMENT: world.idleEnvironment.id });
      try {
        expect(linesOf(await asking(inLender))).not.toContain('execution_environment Idle');
        const { references } = await asking((runner) =>
          uses(runner, 'execution_environment', world.idleEnvironment.name),
        );
        expect(references).toMatchObject([{ type: 'setting', name: 'DEFAULT_EXECUTION_ENVIRONMENT', field: 'value' }]);
      } finally {
        await must('PATCH', 'settings/all/', { DEFAULT_EXECUTION_ENVIRONMENT });
      }
    },
    timeout,
  );

  test(
    'a system auditor gets the answers that a superuser gets',
    async () => {
      const login = { ...serverOf(), username: world.auditor.username, password: PASSWORD };
      for (const question of [inLender, (runner) => uses(runner, 'organization', world.lender.name)])
        expect(await asking(question, login)).toEqual(await asking(question));
    },
    timeout,
  );

  // This test comes last, because it takes the world apart.
  test(
    'the server deletes and clears exactly what uses said it would',
    async () => {
      const { made, must, until } = world.builder;
      const keyOf = ({ type, id }) => `${type} ${id}`;
      const endpointOf = ({ url }) => url.split('/')[3];
      const present = async () => {
        const lists = [...new Set(made.map(endpointOf))].map((endpoint) => {
          const ids = made.filter((row) => endpointOf(row) === endpoint).map(({ id }) => id);
          return must('GET', `${endpoint}/?id__in=${ids}&page_size=200`);
        });
        return new Map((await Promise.all(lists)).flatMap(({ results }) => results).map((row) => [keyOf(row), row]));
      };
      const taken = new Set();
      for (const object of world.doomed) {
        const before = await present();
        const { along, references } = await asking((runner) => uses(runner, object.type, { id: object.id }));
        await until(
          async () => !(await must('GET', `unified_jobs/?name__contains=${prefix}&finished__isnull=true`)).count,
        );
        await must('DELETE', object.url);
        // Inventories are deleted in the background.
        await until(
          async () => !(await must('GET', `inventories/?name__startswith=${prefix}&pending_deletion=true`)).count,
        );
        const after = await present();
        const gone = [...before.keys()].filter((key) => !after.has(key));
        expect(gone.sort()).toEqual([object, ...along].map(keyOf).sort());

        const lost = [...before].flatMap(([key, row]) =>
          Object.keys(row.related)
            .filter((field) => typeof row[field] === 'number' && after.get(key)?.[field] === null)
            .map((field) => `${key} ${field}`),
        );
        const cleared = references.filter((one) => one.fate === 'cleared' && one.field in before.get(keyOf(one)));
        expect(lost.sort()).toEqual(cleared.map((one) => `${keyOf(one)} ${one.field}`).sort());
        for (const { type } of along) taken.add(type);
      }
      expect([...taken]).toEqual(
        expect.arrayContaining(['credential_input_source', 'host', 'inventory', 'label', 'schedule']),
      );
    },
    timeout,
  );
}
