import type { Cli } from '../support/cli.ts';
import { SAMPLES } from '../sync/harness.ts';

/** An organization that uses each field and choice that only Ascender 25.5.1 has, and that towerkit can set. */
export function ascenderFiles(organization: string, cloudCredential: object) {
  const at = (name: string) => ({ name: `${organization}-${name}`, organization });
  const [project, inventory, template] = ['site', 'hosts', 'deploy'].map((name) => at(name).name);
  const user = `${organization}-ann`;
  return {
    controller_organizations: [{ name: organization }],
    controller_user_accounts: [
      { user, organization, password: 'x-Passw0rd', update_secrets: false, preferred_language: 'fr' },
    ],
    controller_projects: [
      {
        ...at('site'),
        scm_type: 'git',
        scm_url: SAMPLES,
        webhook_service: 'github',
        webhook_ref_filter: 'refs/tags/*',
      },
    ],
    controller_inventories: [at('hosts'), { ...at('all'), kind: 'federated', input_inventories: [inventory] }],
    controller_credentials: [{ ...at('cloud'), ...cloudCredential }],
    controller_inventory_sources: [{ name: 'Other', inventory, source: 'ascender', credential: at('cloud').name }],
    controller_templates: [
      { ...at('deploy'), project, inventory, playbook: 'hello_world.yml', job_slice_pinned_hosts: 'localhost' },
    ],
    controller_workflows: [
      {
        ...at('rollout'),
        workflow_nodes: [
          { identifier: 'run', unified_job_template: template, max_retries: 2 },
          { identifier: 'ask', unified_job_template: { name: 'Go?', type: 'workflow_approval' } },
        ],
      },
    ],
  };
}

const DUMPED = [
  'preferred_language: fr',
  'webhook_service: github',
  'webhook_ref_filter: refs/tags/*',
  'kind: federated',
  'input_inventories:',
  'source: ascender',
  'job_slice_pinned_hosts: localhost',
  'max_retries: 2',
];

/**
 * Holds that a dump carries Ascender's fields, warns of the rest, and plans clean. `addRest` gives the node `run` a
 * conditional edge to `ask`, and makes `ask` need two approvals.
 */
export async function expectAscenderCarried(
  cli: Cli,
  files: ReturnType<typeof ascenderFiles>,
  addRest: () => Promise<unknown>,
) {
  const json = async (words: string) => {
    const result = await cli.run(`${words} --json`);
    expect(result.code ? result.stdout + result.stderr : '').toBe('');
    return result.json;
  };
  cli.write('ascender.yml', JSON.stringify(files));
  expect((await json('apply ascender.yml --yes')).unchecked.filter(({ what }) => what === 'field')).toEqual([]);
  await addRest();
  expect((await json('plan ascender.yml')).changes).toEqual([]);

  const { yaml, warnings } = await json(`dump --organization ${files.controller_organizations[0].name}`);
  expect(DUMPED.filter((line) => !yaml.includes(line))).toEqual([]);
  const uncarried = warnings.flatMap((text) => /leaves out (\w+), which towerkit cannot set/.exec(text)?.[1] ?? []);
  expect(uncarried.sort()).toEqual(['condition_edges', 'condition_nodes', 'required_approvals']);
  cli.write('dump.yml', yaml);
  expect((await json('plan dump.yml')).changes).toEqual([]);
}
