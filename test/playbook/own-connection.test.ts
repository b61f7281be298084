import { setTimeout } from 'node:timers/promises';
import { startSandbox } from '../../src/sandbox/index.ts';
import { startScriptedProxy } from '../support/scripted-proxy.ts';
import { usePlaybooks } from './harness.ts';

const { cli, pass } = usePlaybooks();

test.each([
  ['option', 'organization: {name: Default, state: exists, request_timeout: .001}'],
  ['environment', 'organization: {name: Default, state: exists}, environment: {CONTROLLER_REQUEST_TIMEOUT: "0.001"}'],
])("a task's timeout from its %s holds, although an earlier task has read the same object", async (_, task) => {
  // Both timers are in this process, so the shorter one always ends first.
  const proxy = await startScriptedProxy(cli().sandbox.url, () => setTimeout(20));
  const playbook = `
    - organization: {name: Default}
    - {${task}, register: hasty, ignore_errors: true}
    - {organization: {name: Default}, register: patient}
    - debug: {msg: "{{ [hasty is failed, 'timed out' in hasty.msg, patient is failed] }}"}
  `;
  const { said } = await pass(playbook, '', { env: { CONTROLLER_HOST: proxy.url } }).finally(proxy.close);
  expect(said).toEqual([[true, true, false]]);
});

test.each(['controller_password: wrong', 'controller_oauthtoken: wrong'])(
  'a task with %s is not answered from what another login has read',
  async (login) => {
    const { said } = await pass(`
      - organization: {name: Default}
      - {organization: {name: Default, ${login}}, register: refused, ignore_errors: true}
      - debug: {msg: "{{ refused is failed }}"}
    `);
    expect(said).toEqual([true]);
  },
);

test('a !lookup asks the server of its own task', async () => {
  const other = await startSandbox();
  const team = 'name: Ops, organization: Default, description: !lookup [organizations, {name: Default}, description]';
  const playbook = `
    - organization: {name: Default, description: first}
    - organization: {name: Default, description: second, controller_host: "${other.url}"}
    - team: {${team}}
    - team: {${team}, controller_host: "${other.url}"}
    - debug: {msg: "{{ lookup('controller_api', 'teams', host='${other.url}').description }}"}
  `;
  expect((await pass(playbook).finally(other.close)).said).toEqual(['second']);
});

test('in check mode, a task with its own settings sees what was planned on the same server', async () => {
  const playbook = `
    - organization: {name: Acme}
    - team: {name: Ops, organization: Acme, request_timeout: 60}
    - team: {name: Ops, organization: Acme}
  `;
  expect((await pass(playbook, '--check')).stdout).toMatch(/ok=3 +changed=2 /);
  expect(cli().writes()).toEqual([]);
});
