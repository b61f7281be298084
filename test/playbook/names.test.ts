import { findNamed, serviceOfGroup, suggestName } from '../../src/playbook/names.ts';
import { startSandbox } from '../../src/sandbox/index.ts';
import { usePlaybooks } from './harness.ts';

const { cli, run, pass } = usePlaybooks();
const named = (...names: string[]) => Object.fromEntries(names.map((name) => [name, name]));
const OURS = named(
  'project',
  'settings',
  'team',
  'gateway_team',
  'gateway_settings',
  'gateway_api',
  'eda_project',
  'eda_rulebook_activation',
);

test.each([
  ['ansible.platform.settings', [], 'gateway_settings'],
  ['ansible.platform.team', [], 'gateway_team'],
  ['ansible.platform.gateway_api', [], 'gateway_api'],
  ['ansible.platform.project', [], undefined],
  ['ansible.eda.project', [], 'eda_project'],
  ['ansible.eda.activation', [], 'eda_rulebook_activation'],
  ['ansible.eda.debug', [], undefined],
  ['project', ['ansible.eda', 'awx.awx'], 'eda_project'],
  ['project', ['awx.awx', 'ansible.eda'], 'project'],
  ['project', ['ansible.platform', 'community.general'], 'project'],
  ['awx.awx.project', ['ansible.eda'], 'project'],
  ['debug', ['ansible.eda'], 'debug'],
])('%s under the collections %j is %s', (name, collections, meant) => {
  expect(findNamed(name, named('debug'), OURS, collections)).toBe(meant);
});

test.each([
  ['ansible.eda.projet', 'ansible.eda.project'],
  ['ansible.platfrom.settings', 'ansible.platform.settings'],
])('%s is taken for %s', (name, meant) => {
  expect(suggestName(name, [], Object.keys(OURS))).toContain(`"${meant}"`);
});

test.each([
  ['group/ansible.platform.gateway', 'gateway'],
  ['group/ansible.eda.eda', 'eda'],
  ['group/tower', 'controller'],
  ['group/ansible.eda.gateway', undefined],
])('%s holds the modules of %s', (name, service) => {
  expect(serviceOfGroup(name)).toBe(service);
});

test('an action group gives its defaults to the tasks of its own collection only', async () => {
  const { said } = await pass(`
    - hosts: localhost
      module_defaults:
        group/ansible.platform.gateway: {description: gateway, gateway_hostname: "${cli().sandbox.url}"}
        group/awx.awx.controller: {description: controller}
      tasks:
        - ansible.platform.organization: {name: A}
        - awx.awx.organization: {name: B}
        - {organization: {name: C}, collections: [ansible.platform]}
        - debug:
            msg: "{{ query('controller_api', 'organizations') | map(attribute='description') | select }}"
  `);
  expect(said).toEqual([['gateway', 'controller', 'gateway']]);
});

test('only tasks for the gateway read the GATEWAY_ variables', async () => {
  const env = { GATEWAY_PASSWORD: 'not the password' };
  await pass('- awx.awx.organization: {name: A}', '', { env });
  expect((await run('- ansible.platform.organization: {name: A}', '', { env })).all).toMatch(/401|login|log in/i);
});

test.each([
  '- ansible.hub.ah_namespace: {name: x}',
  '- infra.ah_configuration.collection_remote: {name: x}',
  '- {ah_namespace: {name: x}, collections: [ansible.hub]}',
])('%s is refused by name', async (text) => {
  const { code, stderr } = await run(text);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/site.yml:1: ".*" is a module for the automation hub/)]);
});

test('on a platform, short names reach the gateway, and gateway_api reads it', async () => {
  const platform = await startSandbox({ platform: true });
  const text = `
    - hosts: localhost
      collections: [ansible.platform]
      tasks:
        - settings: {settings: {custom_login_info: Welcome}}
        - awx.awx.settings: {name: SUBSCRIPTIONS_CLIENT_ID, value: robot}
        - organization: {name: Acme}
        - debug:
            msg:
              - "{{ lookup('ansible.platform.gateway_api', 'settings/all').custom_login_info }}"
              - "{{ lookup('controller_api', 'settings/system').SUBSCRIPTIONS_CLIENT_ID }}"
              - "{{ lookup('gateway_api', 'organizations', query_params={'name': 'Acme'}, expect_one=true).url }}"
  `;
  const { said } = await pass(text, '', { env: { CONTROLLER_HOST: platform.url } }).finally(platform.close);
  expect(said).toEqual([['Welcome', 'robot', expect.stringMatching(/^\/api\/gateway\/v1\/organizations\//)]]);
  expect((await run(`- debug: {msg: "{{ query('gateway_api', 'users') }}"}`)).all).toContain('has no gateway service');
});

describe('a module of another collection', () => {
  test.each([
    ['- {ansible.hub.ah_token: {}, when: token is not defined}', '-e token=abc'],
    ['- {block: [{kubernetes.core.k8s_info: {kind: Secret}}], when: token is not defined}', '-e token=abc'],
    ['- {ansible.hub.ah_namespace: {name: x}, tags: hub}', '--skip-tags hub'],
  ])('is a warning where it may be left out, and fails if it is not: %s', async (task, flags) => {
    const text = `${task}\n- debug: {msg: done}`;
    const { said, stderr } = await pass(text, flags);
    expect([said, stderr]).toEqual([['done'], expect.stringContaining('The task will fail if it runs.')]);
    const reached = await run(text);
    expect([reached.code === 0, reached.said]).toEqual([false, []]);
  });

  test.each(['awx.awx.teem', 'awx.axw.team', 'ansible.builtin.dbug', 'dbug'])('is not what %s is', async (name) => {
    const { code, stderr } = await run(`- {${name}: {}, when: false}`);
    expect([code, stderr]).toEqual([1, expect.stringContaining('Error: ')]);
  });
});
