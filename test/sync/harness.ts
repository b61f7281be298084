import { modules } from '../../modules/index.ts';
import { startSandbox } from '../../src/sandbox/index.ts';
import { type ApplyOptions, converge } from '../../src/sdk/config.ts';
import { runnerOn } from '../support/harness.ts';

/** Plan and apply on a server, each as a run of its own. */
export function syncOn(server, runnerOptions = {}) {
  const apply = async (source, options: ApplyOptions = {}, more = {}) => {
    const runner = runnerOn(server, {}, { modules, ...runnerOptions, ...more });
    return converge(runner, source, options).finally(() => runner.close());
  };
  const authorization = `Basic ${btoa(`${server.username}:${server.password}`)}`;
  const api = async (path: string, method = 'GET', body = undefined) => {
    const headers = { authorization, accept: 'application/json', 'content-type': 'application/json' };
    const reply = await fetch(`${server.url}/api/v2/${path}`, { method, headers, body: JSON.stringify(body) });
    return JSON.parse((await reply.text()) || 'null');
  };
  return {
    apply,
    plan: (source, options: ApplyOptions = {}) => apply(source, { ...options, confirm: () => false }),
    api,
    one: async (endpoint: string, name: string) =>
      (await api(`${endpoint}/?name=${encodeURIComponent(name)}`)).results[0],
    names: async (path: string) =>
      (await api(path)).results.map((row) => row.name ?? row.username ?? row.identifier).sort(),
  };
}

export async function openSync() {
  const sandbox = await startSandbox();
  const writes = () =>
    sandbox.requests.filter(({ method, path }) => !['GET', 'OPTIONS'].includes(method) && !path.includes('/tokens/'));
  return { sandbox, writes, ...syncOn(sandbox) };
}

/** Call at the top of a test file: gives an object that holds the fresh sandbox of the current test. */
export function useSync() {
  const current = {} as Awaited<ReturnType<typeof openSync>>;
  beforeEach(async () => Object.assign(current, await openSync()));
  afterEach(() => current.sandbox.close());
  return current;
}

/** Each change as one line, such as `update team Ops description`. */
export function linesOf({ changes }): string[] {
  return changes.flatMap(({ action, type, name, fields }) => {
    const head = `${action} ${type} ${name}`;
    if (action === 'update') return fields.map(({ path }) => `${head} ${path}`);
    return action.endsWith('associate')
      ? fields.map((field) => `${head} ${field.path} ${field.after ?? field.before}`)
      : head;
  });
}

export const SAMPLES = 'https://github.com/ansible/ansible-tower-samples';

/** One of most things, all in one organization. */
export function smallEstate(organization = 'Acme') {
  const inventory = `${organization} servers`;
  const [project, template] = [`${organization} playbooks`, `${organization} deploy`];
  return {
    controller_organizations: [{ name: organization }],
    controller_user_accounts: [{ user: `${organization}-ann`, password: 'ann-Passw0rd', update_secrets: false }],
    controller_teams: [{ name: `${organization} ops`, organization }],
    controller_credentials: [
      { name: `${organization} login`, organization, credential_type: 'Machine', inputs: { username: 'ops' } },
    ],
    controller_projects: [{ name: project, organization, scm_type: 'git', scm_url: SAMPLES }],
    controller_inventories: [{ name: inventory, organization }],
    controller_hosts: ['web1', 'web2', 'db1'].map((name) => ({ name, inventory })),
    controller_groups: [{ name: 'web', inventory, hosts: ['web1', 'web2'] }],
    controller_templates: [
      {
        ...{ name: template, project, inventory, playbook: 'hello_world.yml', credentials: [`${organization} login`] },
        survey: { spec: [{ variable: 'stage', question_name: 'Stage', type: 'text', required: false }] },
      },
    ],
    controller_workflows: [
      {
        name: `${organization} rollout`,
        organization,
        simplified_workflow_nodes: [
          { identifier: 'ask', approval_node: { name: 'Go?' }, success_nodes: ['run'] },
          { identifier: 'run', unified_job_template: template },
        ],
      },
    ],
    controller_schedules: [
      {
        name: 'Nightly',
        unified_job_template: template,
        enabled: false,
        rrule: 'DTSTART:20400101T030000Z RRULE:FREQ=DAILY;INTERVAL=1',
      },
    ],
    controller_roles: [
      { team: `${organization} ops`, job_template: template, roles: ['execute', 'read'] },
      { user: `${organization}-ann`, organization, role: 'member' },
    ],
  };
}
