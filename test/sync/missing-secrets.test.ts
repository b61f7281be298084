import { modules } from '../../modules/index.ts';
import { env } from '../../src/base/references.ts';
import { runnerOn } from '../support/harness.ts';
import { smallEstate, useSync } from './harness.ts';

const sync = useSync();

/** The variables that a failure names, in order and with any repeats. */
const namedBy = (failing: Promise<unknown>) =>
  failing.then(
    () => 'no failure',
    ({ message }) => message.match(/(?<=variable )\w+(?= is not set)/g)?.sort(),
  );

const login = (inputs, more = {}) => ({
  name: 'Login',
  organization: 'Default',
  credential_type: 'Machine',
  inputs,
  ...more,
});
const pin = (variable, secret) => ({
  variable,
  question_name: 'Pin',
  type: 'password',
  required: false,
  default: secret,
});

describe.each([true, false])('with update_secrets %s', (update_secrets) => {
  test('a task names all its missing secrets, and sends nothing', async () => {
    const runner = runnerOn(sync.sandbox);
    const template = {
      ...{ name: 'Deploy', project: 'Demo Project', playbook: 'hello_world.yml', inventory: 'Demo Inventory' },
      extra_vars: { db_password: env('A'), api_token: env('B') },
      host_config_key: env('C'),
      survey_spec: { spec: [pin('one', env('D')), pin('two', env('E'))] },
      update_secrets,
    };
    for (const check of [true, false])
      expect(await namedBy(runner.run(modules.job_template, template, { check }))).toEqual([...'ABCDE']);
    await runner.close();
    expect(sync.writes()).toEqual([]);
  });

  test('a plan names those of all items, however they depend on each other', async () => {
    const all = smallEstate();
    Object.assign(all.controller_credentials[0], {
      inputs: { password: env('A'), become_password: env('B') },
      update_secrets,
    });
    Object.assign(all.controller_templates[0], {
      survey: { spec: [pin('pin', env('C'))] },
      survey_enabled: true,
      update_secrets,
    });
    Object.assign(all.controller_schedules[0], { extra_data: { pin: env('D') }, update_secrets: false });
    const nodes = ['E', 'F'].map((name) => ({
      identifier: name,
      unified_job_template: 'Acme deploy',
      extra_data: { pin: env(name) },
    }));
    Object.assign(all.controller_workflows[0], { simplified_workflow_nodes: nodes, update_secrets: false });
    const { message } = await sync.apply(all).catch((error) => error);
    expect(await namedBy(Promise.reject({ message }))).toEqual([...'ABCDEF']);
    expect(message.split('\n')).toHaveLength(6);
    expect(sync.writes()).toEqual([]);
  });

  test('a plan names those of a new object that has another mistake, or whose parent has', async () => {
    const planning = sync.plan({
      controller_organizations: [{ name: 'Acme', default_environment: 'Nowhere' }],
      controller_credentials: [
        login({ password: env('A') }, { organization: 'Acme', update_secrets }),
        login({ password: env('B'), colour: 'red' }, { update_secrets }),
      ],
    });
    expect(await namedBy(planning)).toEqual(['A', 'B']);
  });

  test('a whole map may be missing', async () => {
    const planning = sync.plan({ controller_credentials: [login(env('A'), { update_secrets })] });
    await expect(planning).rejects.toThrow(
      /^controller_credentials\[0\]\.inputs: the environment variable A is not set\.$/,
    );
  });
});

test('a secret that the server keeps is not named', async () => {
  await sync.apply({ controller_credentials: [login({ password: 'example-Passw0rd' })] });
  const inputs = { password: env('KEPT'), become_password: env('NEW') };
  const plan = (more) =>
    namedBy(sync.plan({ controller_credentials: [login({ ...inputs, ...more }, { update_secrets: false })] }));
  expect(await plan({})).toEqual(['NEW']);
  expect(await plan({ colour: 'red' })).toBeUndefined();
});

test('a missing name of a node is reported like any other', async () => {
  const workflow = { name: 'Rollout', workflow_nodes: [{ identifier: env('A'), unified_job_template: env('B') }] };
  expect(await namedBy(sync.plan({ controller_workflows: [workflow] }))).toEqual(['A', 'B']);
});

test('the options of a connection are named together', async () => {
  const runner = runnerOn(sync.sandbox);
  const args = { name: 'Acme', controller_username: env('A'), controller_password: env('B') };
  expect(await namedBy(runner.run(modules.organization, args))).toEqual(['A', 'B']);
  await runner.close();
});
