import { whoCan } from '../../src/estate/questions/index.ts';
import { runnerOn } from '../support/harness.ts';
import { apiOn, builderOn, PASSWORD } from '../support/questions-world.ts';
import { startScriptedProxy } from '../support/scripted-proxy.ts';

const ORGANIZATION_ROLES =
  'admin member read auditor execute approval project_admin inventory_admin credential_admin workflow_admin notification_admin job_template_admin execution_environment_admin';

/** One of each object that has roles, and users who come by their rights in every way. Each user is named after the way. */
async function buildRights(server, prefix: string) {
  const builder = builderOn(server, prefix);
  const { must, make, attach } = builder;
  const [acme, other, bench] = [
    await make('organizations', 'Acme'),
    await make('organizations', 'Other'),
    await make('organizations', 'Bench'),
  ];
  const organization = acme.id;
  const project = await builder.project('Playbooks', organization);
  const inventory = await make('inventories', 'Servers', { organization });
  await make('hosts', 'local', { inventory: inventory.id, variables: 'ansible_connection: local' });
  const source = await make('inventory_sources', 'Source', {
    inventory: inventory.id,
    source: 'scm',
    source_project: project.id,
    source_path: 'hosts',
  });
  const playbook = { playbook: 'hello_world.yml' };
  const template = await make('job_templates', 'Deploy', { ...playbook, project: project.id, inventory: inventory.id });
  const workflow = await make('workflow_job_templates', 'Rollout', { organization });
  const node = await make('workflow_job_template_nodes', 'ask', { workflow_job_template: workflow.id });
  await must('POST', `${node.url}create_approval_template/`, { name: `${prefix}Go` });
  const credential = await builder.credential('Login', 'Machine', { organization });
  const notifier = await builder.notifier('Hook', organization);
  const image = 'registry.invalid/ee:1';
  const environment = await make('execution_environments', 'Tools', { organization, image });
  const globalEnvironment = await make('execution_environments', 'Global', { image });
  const group = await make('instance_groups', 'Batch');
  const team = (name: string, home = acme) => make('teams', name, { organization: home.id });
  const [ops, inner, innermost, bosses] = [
    await team('Ops'),
    await team('Inner'),
    await team('Innermost'),
    await team('Bosses'),
  ];
  const [guests, keepers] = [await team('Guests', other), await team('Keepers')];
  const teamCredential = await builder.credential('Shared', 'Machine', { team: ops.id });

  // Everyone may build templates on this project and edit this template, which is how `use` is tried.
  const benchProject = await builder.project('Bench', bench.id);
  const benchTemplate = await make('job_templates', 'Bench', {
    ...playbook,
    project: benchProject.id,
    ask_inventory_on_launch: true,
  });
  // Only Ops may run this one, which is how membership is tried.
  const opsOnly = await make('job_templates', 'OpsOnly', {
    ...playbook,
    project: benchProject.id,
    ask_inventory_on_launch: true,
  });

  const roleOn = (object, role: string) => object.summary_fields.object_roles[`${role}_role`];
  const grant = async (holder, ...roles) => {
    for (const [role, object] of roles) await attach(holder, 'roles', roleOn(object, role));
    return holder;
  };
  const users = {};
  const user = async (name: string, ...roles) => {
    const flags = { is_superuser: name === 'superuser', is_system_auditor: name === 'system-auditor' };
    users[name] = await make('users', name, { password: PASSWORD, ...flags });
    return grant(users[name], ['use', benchProject], ['admin', benchTemplate], ...roles);
  };
  await grant(
    ops,
    ['execute', template],
    ['use', inventory],
    ['use', group],
    ['approval', workflow],
    ['execute', opsOnly],
  );
  await grant(inner, ['member', ops]);
  await grant(innermost, ['member', inner]);
  await grant(ops, ['member', innermost]);
  await grant(bosses, ['admin', ops]);
  await grant(guests, ['update', project], ['execute', workflow]);
  await grant(keepers, ['inventory_admin', acme]);

  for (const name of ['superuser', 'system-auditor', 'nobody']) await user(name);
  for (const role of ORGANIZATION_ROLES.split(' ')) await user(`org-${role}`, [role, acme]);
  await user('other-admin', ['admin', other]);
  await user('ops-admin', ['admin', ops]);
  for (const [name, one] of Object.entries({ ops, inner, innermost, bosses, guests, keepers }))
    await user(`in-${name}`, ['member', one]);
  const owned = [template, workflow, project, inventory, credential, group];
  await user('admin-of-each', ['member', acme], ...owned.map((one) => ['admin', one]));
  await user('reader', ['member', acme], ...[...owned, ops].map((one) => ['read', one]));
  await user('user', ['member', acme], ...[project, inventory, credential, group].map((one) => ['use', one]));
  await user('runner', ['execute', template], ['execute', workflow], ['update', project], ['update', inventory]);
  await user('adhoc', ['adhoc', inventory], ['approval', workflow]);
  const owner = await user('owner');
  const personal = await builder.credential('Own', 'Machine', { user: owner.id });

  const define = (name: string, type: string, permissions: string) =>
    make('role_definitions', name, { content_type: type, permissions: permissions.split(' ') });
  const builtIn = async (name: string) => (await must('GET', `role_definitions/?name=${name}`)).results[0];
  const assign = (holder, definition, object) =>
    must('POST', `role_${holder.type}_assignments/`, {
      [holder.type]: holder.id,
      role_definition: definition.id,
      object_id: String(object.id),
    });
  const editor = await define('Editor', 'awx.jobtemplate', 'awx.view_jobtemplate awx.change_jobtemplate');
  const wide = 'shared.view_organization awx.view_project awx.use_project awx.view_inventory awx.update_inventory';
  await assign(await user('custom-on-object'), editor, template);
  await assign(await user('custom-on-organization'), await define('Wide', 'shared.organization', wide), acme);
  const editors = await team('Editors', other);
  await assign(editors, editor, template);
  await user('custom-in-team', ['member', editors]);
  await assign(await user('assigned-member'), await builtIn('Team Member'), inner);
  // Unlike the older role, this definition does not allow `use`.
  const assigned = await user('assigned', ['member', acme]);
  await assign(assigned, await builtIn('Inventory Adhoc'), inventory);
  await assign(assigned, await builtIn('NotificationTemplate Admin'), notifier);
  await assign(assigned, await builtIn('ExecutionEnvironment Admin'), environment);
  // The server still lists an older role whose assignment is deleted, but it allows nothing.
  const stale = await user('stale', ['execute', template]);
  const query = `user=${stale.id}&object_id=${template.id}&content_type__model=jobtemplate`;
  await must('DELETE', (await must('GET', `role_user_assignments/?${query}`)).results[0].url);
  const objects = {
    acme,
    project,
    inventory,
    template,
    workflow,
    credential,
    teamCredential,
    personal,
    notifier,
    environment,
    globalEnvironment,
    group,
    ops,
    guests,
  };
  return { builder, prefix, users, objects, source, benchProject, benchTemplate, opsOnly };
}

type World = Awaited<ReturnType<typeof buildRights>>;

/** For each role on each object, something that a user does, which gives true if the server lets them. */
async function trialsIn({ builder, prefix, objects, source, benchProject, benchTemplate, opsOnly }: World) {
  const { must, until } = builder;
  const path = ({ url }, rest = '') => `${url.replace('/api/v2/', '')}${rest}`;
  // The server checks permission first, so a request that it refuses as faulty was permitted.
  const sends = (method: string, to: string, body, permitted: number) => async (api) => {
    const reply = await api(method, to, body);
    if (![permitted, 403].includes(reply.status))
      throw new Error(`${method} ${to}: ${reply.status} ${JSON.stringify(reply.body)}`);
    return reply.status === permitted && (reply.body ?? true);
  };
  const capable = (object, capability: string) => async (api) =>
    (await api('GET', path(object))).body.summary_fields?.user_capabilities[capability];
  const launches = (object) => async (api) => {
    const job = await sends('POST', path(object, 'launch/'), {}, 201)(api);
    if (job) await api('POST', path(job, 'cancel/'));
    return job;
  };
  const buildsOn = (fields) => async (api) => {
    const body = {
      name: `${prefix}Trial`,
      playbook: 'hello_world.yml',
      ask_inventory_on_launch: true,
      project: benchProject.id,
      ...fields,
    };
    const made = await sends('POST', 'job_templates/', body, 201)(api);
    if (made) await sends('DELETE', path(made), undefined, 204)(api);
    return made;
  };
  const attaches =
    (relation: string, { id }) =>
    async (api) => {
      const attached = await sends('POST', path(benchTemplate, `${relation}/`), { id }, 204)(api);
      if (attached) await must('POST', path(benchTemplate, `${relation}/`), { id, disassociate: true });
      return attached;
    };
  const run = await must('POST', path(objects.workflow, 'launch/'), {});
  const waiting = async () => (await must('GET', `workflow_approvals/?name=${prefix}Go&status=pending`)).results[0];
  await until(waiting);
  const approval = await waiting();
  await must('POST', path(approval, 'approve/'));
  await until(async () => (await must('GET', run.url)).finished);

  const adds = (endpoint: string) => sends('POST', `${endpoint}/`, { organization: objects.acme.id }, 400);
  const further = {
    acme: {
      project_admin: adds('projects'),
      inventory_admin: adds('inventories'),
      credential_admin: adds('credentials'),
      workflow_admin: adds('workflow_job_templates'),
      notification_admin: adds('notification_templates'),
      execution_environment_admin: adds('execution_environments'),
    },
    project: { use: buildsOn({ project: objects.project.id }), update: capable(objects.project, 'start') },
    inventory: {
      use: buildsOn({ inventory: objects.inventory.id }),
      adhoc: capable(objects.inventory, 'adhoc'),
      update: capable(source, 'start'),
    },
    template: { execute: launches(objects.template) },
    workflow: {
      execute: capable(objects.workflow, 'start'),
      approval: sends('POST', path(approval, 'approve/'), {}, 400),
    },
    credential: { use: attaches('credentials', objects.credential) },
    teamCredential: { use: attaches('credentials', objects.teamCredential) },
    personal: { use: attaches('credentials', objects.personal) },
    group: { use: attaches('instance_groups', objects.group) },
    ops: { member: sends('POST', path(opsOnly, 'launch/'), {}, 400) },
  };
  return Object.entries(objects).flatMap(([key, object]) => {
    const trials = {
      read: sends('GET', path(object), undefined, 200),
      admin: sends('PATCH', path(object), { name: object.name }, 200),
      ...further[key],
    };
    return Object.entries(trials).map(([role, trial]) => ({ title: `${role} ${key}`, role, object, trial }));
  });
}

/** The users of the world that `who-can` lists, without the prefix. */
async function listedBy(runner, { prefix }: World, role: string, { type, id }): Promise<string[]> {
  const { users } = await whoCan(runner, role, type, { id });
  return users.flatMap(({ username }) => (username.startsWith(prefix) ? username.slice(prefix.length) : [])).sort();
}

/** By role and object, the users whom the server lets do it, and those that `who-can` lists. */
async function compareRights(server, world: World, only = /./) {
  const logins = [];
  for (const [name, { username }] of Object.entries<{ username: string }>(world.users)) {
    const { body } = await apiOn(server.url, `Basic ${btoa(`${username}:${PASSWORD}`)}`)('POST', 'tokens/', {});
    logins.push({ name, api: apiOn(server.url, `Bearer ${body.token}`) });
  }
  const runner = runnerOn(server);
  const [allowed, listed] = [{}, {}];
  try {
    for (const { title, role, object, trial } of await trialsIn(world)) {
      if (!only.test(title)) continue;
      allowed[title] = [];
      for (const { name, api } of logins) if (await trial(api)) allowed[title].push(name);
      allowed[title].sort();
      listed[title] = await listedBy(runner, world, role, object);
    }
  } finally {
    await runner.close();
  }
  return { allowed, listed };
}

const SAMPLE = [
  'execute template',
  'admin template',
  'approval workflow',
  'use inventory',
  'update project',
  'use teamCredential',
  'read credential',
  'member ops',
  'admin notifier',
  'read environment',
  'use group',
  'inventory_admin acme',
];

/** Declares the tests that `who-can` agrees with what each user may do on a server. */
export function testRights(serverOf, prefix: string, timeout: number): void {
  let world: World;
  beforeAll(async () => {
    world = await buildRights(serverOf(), prefix);
  }, timeout);
  afterAll(async () => {
    const { must, until, clear } = world.builder;
    await until(
      async () => !(await must('GET', `unified_jobs/?name__startswith=${prefix}&finished__isnull=true`)).count,
    );
    await clear();
  }, timeout);

  test(
    'who-can lists exactly the users whom the server lets do each thing',
    async () => {
      const { allowed, listed } = await compareRights(serverOf(), world);
      expect(listed).toEqual(allowed);
      expect(allowed['execute template']).toEqual(
        'admin-of-each assigned-member in-bosses in-inner in-innermost in-ops ops-admin org-admin org-execute org-job_template_admin runner superuser'.split(
          ' ',
        ),
      );
      expect(allowed['admin template']).toEqual(expect.arrayContaining(['custom-on-object', 'custom-in-team']));
      expect(allowed['update project']).toContain('other-admin');
      expect(allowed['use personal']).toEqual(['owner', 'superuser']);
    },
    timeout,
  );

  test(
    'on a server without role definitions, who-can finds the same users in the hierarchy of roles',
    async () => {
      const proxy = await startScriptedProxy(serverOf().url, ({ line }) =>
        /^GET role_/.test(line)
          ? { status: 404, headers: { 'content-type': 'application/json' }, body: '{"detail": "Not found."}' }
          : undefined,
      );
      const runners = [runnerOn(serverOf()), runnerOn({ ...serverOf(), url: proxy.url })];
      const [newer, older] = [{}, {}];
      // These users have assignments that differ from their older roles. The admin of Other is in the team Editors.
      const isAlike = (name: string) => !/^(custom|assigned|stale|other-admin)/.test(name);
      try {
        for (const question of SAMPLE) {
          const [role, key] = question.split(' ');
          const lists = await Promise.all(runners.map((runner) => listedBy(runner, world, role, world.objects[key])));
          [newer[question], older[question]] = lists.map((names) => names.filter(isAlike));
        }
      } finally {
        await Promise.all(runners.map((runner) => runner.close()));
        await proxy.close();
      }
      expect(older).toEqual(newer);
    },
    timeout,
  );

  test(
    'a system auditor gets the answer that a superuser gets, and a lesser login a warning and no false user',
    async () => {
      const askedBy = (name: string) => {
        const runner = runnerOn({ ...serverOf(), username: `${prefix}${name}`, password: PASSWORD });
        return whoCan(runner, 'execute', 'job_template', `${prefix}Deploy`).finally(() => runner.close());
      };
      const whole = await askedBy('superuser');
      expect(await askedBy('system-auditor')).toEqual(whole);
      const namesIn = ({ users }) => users.map(({ username }) => username);
      for (const name of ['org-admin', 'runner', 'in-innermost']) {
        const answer = await askedBy(name);
        expect(answer).toMatchObject({ partial: true, warnings: [expect.stringContaining('cannot see')] });
        expect(namesIn(whole)).toEqual(expect.arrayContaining(namesIn(answer)));
        expect(namesIn(answer)).toContain(`${prefix}${name}`);
      }
    },
    timeout,
  );

  test(
    'who-can follows the settings that take rights to teams away',
    async () => {
      const { must } = world.builder;
      const { MANAGE_ORGANIZATION_AUTH, ORG_ADMINS_CAN_SEE_ALL_USERS } = await must('GET', 'settings/all/');
      await must('PATCH', 'settings/all/', { MANAGE_ORGANIZATION_AUTH: false, ORG_ADMINS_CAN_SEE_ALL_USERS: false });
      try {
        const { allowed, listed } = await compareRights(serverOf(), world, /^(read|admin) ops/);
        expect(listed).toEqual(allowed);
        expect(allowed['admin ops']).toEqual(['superuser']);
        expect(allowed['read ops']).not.toContain('other-admin');
      } finally {
        await must('PATCH', 'settings/all/', { MANAGE_ORGANIZATION_AUTH, ORG_ADMINS_CAN_SEE_ALL_USERS });
      }
    },
    timeout,
  );
}
